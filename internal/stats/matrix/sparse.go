package matrix

import "runtime"

// Entry is a value in a row of a sparse matrix.
type Entry struct {
	Column int
	Value  float64
}

// stripRows is how many rows of a sparse product are worked out together. Their sums fit in registers.
const stripRows = 32

// stripColumn is one column of so many rows.
type stripColumn [stripRows]float64

// SparseProduct returns a times the transpose of b, which is given as the entries of its rows. It reports the share
// that is done to progress.
func SparseProduct(a *Square, b [][]Entry, progress func(share float64)) *Square {
	for _, entries := range b {
		for _, e := range entries {
			_ = a.Row(0)[e.Column] // the assembly checks no bounds
		}
	}
	product, strips := New(a.n), make([][]stripColumn, runtime.GOMAXPROCS(0))
	for first := 0; first < a.n; first += len(strips) * stripRows {
		end := min(first+len(strips)*stripRows, a.n)
		EachRow((end-first+stripRows-1)/stripRows, func(strip int) {
			if strips[strip] == nil {
				strips[strip] = make([]stripColumn, a.n)
			}
			top := first + strip*stripRows
			product.setStrip(a, b, top, min(stripRows, end-top), strips[strip])
		})
		progress(float64(end) / float64(a.n))
	}
	return product
}

// setStrip sets so many rows of a sparse product. It first copies those rows of a to columns, so that an entry of b
// finds its values side by side.
func (m *Square) setStrip(a *Square, b [][]Entry, top, rows int, columns []stripColumn) {
	for j := range columns {
		for i := range rows {
			columns[j][i] = a.data[(top+i)*a.stride+j]
		}
	}
	var sum stripColumn
	for j, entries := range b {
		weightedSum(&sum, columns, entries)
		for i, value := range sum[:rows] {
			m.data[(top+i)*m.stride+j] = value
		}
	}
}

// weightedSumPortable adds up the columns that the entries name, each times its entry's value. It rounds as the
// assembly does.
func weightedSumPortable(sum *stripColumn, columns []stripColumn, entries []Entry) {
	for i := 0; i < stripRows; i += 8 {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for _, e := range entries {
			a, b := e.Value, (*[8]float64)(columns[e.Column][i:])
			s0, s1, s2, s3 = s0+float64(a*b[0]), s1+float64(a*b[1]), s2+float64(a*b[2]), s3+float64(a*b[3])
			s4, s5, s6, s7 = s4+float64(a*b[4]), s5+float64(a*b[5]), s6+float64(a*b[6]), s7+float64(a*b[7])
		}
		*(*[8]float64)(sum[i:]) = [...]float64{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}
