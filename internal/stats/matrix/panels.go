package matrix

import "slices"

// panels holds a few rows of a matrix in the order in which addTile reads them: the first
// tileColumns columns of every row, then the next tileColumns, and so on.
type panels struct {
	rows int
	data []float64
}

// reset makes p that large, and all zeros.
func (p *panels) reset(rows, columns int) {
	p.rows, p.data = rows, slices.Grow(p.data[:0], rows*columns)[:rows*columns]
	clear(p.data)
}

// from returns the data that starts at a row and a column.
func (p *panels) from(row, column int) []float64 {
	return p.data[(column/tileColumns*p.rows+row)*tileColumns+column%tileColumns:]
}

// copyRows sets p to so many rows of m.
func (p *panels) copyRows(m *Square, first, rows int) {
	p.reset(rows, m.stride)
	for row := range rows {
		for j := 0; j < m.stride; j += tileColumns {
			copy(p.from(row, j)[:tileColumns], m.data[(first+row)*m.stride+j:])
		}
	}
}
