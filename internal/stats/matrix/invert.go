package matrix

import "gonum.org/v1/gonum/mat"

// Invert replaces a symmetric, positive definite matrix by its inverse. It reports the
// share that is done to progress.
func (m *Square) Invert(progress func(share float64)) {
	if m.n <= BlockRows {
		m.invertSmall()
		return
	}
	for i := m.n; i < m.stride; i++ {
		m.data[i*m.stride+i] = 1
	}
	var e elimination
	for first := 0; first < m.stride; first += BlockRows {
		rows := min(BlockRows, m.stride-first)
		e.sweep(m, first, rows)
		progress(float64(first+rows) / float64(m.stride))
	}
	// The sweeps leave the negated inverse in the lower triangle. Columns are copied a
	// strip at a time, so that each cache line is fetched once.
	EachRow(m.stride/tileColumns, func(strip int) {
		top := strip * tileColumns
		for j := range top + tileColumns {
			for i := max(top, j); i < top+tileColumns; i++ {
				value := -m.data[i*m.stride+j]
				m.data[i*m.stride+j], m.data[j*m.stride+i] = value, value
			}
		}
	})
}

func (m *Square) invertSmall() {
	var factors mat.Cholesky
	var inverse mat.SymDense
	factors.Factorize(m.Sym())
	_ = factors.InverseTo(&inverse) // only warns of poor conditioning
	m.Dense().Copy(&inverse)
}

// elimination holds the buffers of Gauss-Jordan elimination by blocks of rows.
type elimination struct {
	rows   panels // the block's rows
	pivot  panels // the negated inverse of their part on the diagonal
	scaled panels // pivot times rows
}

// sweep eliminates a block of rows from the others. It reads and writes only the lower
// triangle, which halves the work.
func (e *elimination) sweep(m *Square, first, rows int) {
	lower := func(i, j int) *float64 { return &m.data[max(i, j)*m.stride+min(i, j)] }
	e.rows.reset(rows, m.stride)
	e.scaled.reset(rows, m.stride)
	pivot := New(rows)
	for i := range rows {
		for j := range rows {
			pivot.Row(i)[j] = *lower(first+i, first+j)
		}
	}
	pivot.invertSmall()
	for i := range pivot.data {
		pivot.data[i] = -pivot.data[i]
	}
	e.pivot.copyRows(pivot, 0, rows)
	strips := m.stride / tileColumns
	EachRow(strips, func(strip int) {
		left := strip * tileColumns
		for i := range rows {
			values := e.rows.from(i, left)
			for j := range tileColumns {
				values[j] = *lower(first+i, left+j)
			}
		}
		for i := 0; i < rows; i += tileRows {
			addTile(e.scaled.from(i, left), tileColumns, e.pivot.from(0, i), e.rows.from(0, left), rows)
		}
	})
	EachRow(strips, func(strip int) {
		top := (strips - 1 - strip) * tileColumns // the longest first, so that the cores finish together
		m.addStrip(&e.scaled, &e.rows, top, top+tileColumns)
	})
	EachRow(strips, func(strip int) {
		left := strip * tileColumns
		for i := range rows {
			values := e.scaled.from(i, left)
			for j := left; j < left+tileColumns; j++ {
				if j < first || j >= first+rows {
					*lower(first+i, j) = -values[j-left]
				} else if j <= first+i {
					*lower(first+i, j) = pivot.At(i, j-first)
				}
			}
		}
	})
}
