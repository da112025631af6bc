// Package matrix inverts and multiplies the large symmetric matrices of a rating fit. It
// exists because gonum, which it uses for small ones, has no kernel that keeps a tile of
// the product in registers, and so is several times slower on a thousand rows.
package matrix

import (
	"runtime"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"
)

const (
	// BlockRows is how many rows are eliminated or multiplied in one pass over a matrix.
	// A matrix with no more rows than this is left to gonum.
	BlockRows = 64
	// A tile is the part of a product that addTile works out in one call.
	tileRows, tileColumns = 4, 8
)

// Square is a square matrix, padded with zeros to a whole number of tiles.
type Square struct {
	n, stride int
	data      []float64
}

// New returns an n by n matrix of zeros.
func New(n int) *Square {
	stride := n
	if n > BlockRows {
		stride = (n + tileColumns - 1) / tileColumns * tileColumns
	}
	return &Square{n, stride, make([]float64, stride*stride)}
}

// Row returns row i, which shares its memory with the matrix.
func (m *Square) Row(i int) []float64 { return m.data[i*m.stride:][:m.n] }

// At returns the value in row i and column j.
func (m *Square) At(i, j int) float64 { return m.Row(i)[j] }

// Dense returns a view of the matrix.
func (m *Square) Dense() *mat.Dense {
	return mat.NewDense(m.stride, m.stride, m.data).Slice(0, m.n, 0, m.n).(*mat.Dense)
}

// Sym returns a view of a symmetric matrix.
func (m *Square) Sym() *mat.SymDense {
	return mat.NewSymDense(m.stride, m.data).SliceSym(0, m.n).(*mat.SymDense)
}

// EachRow calls do with each number from 0 to rows-1, on all cores.
func EachRow(rows int, do func(row int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(rows, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for row := int(next.Add(1)) - 1; row < rows; row = int(next.Add(1)) - 1 {
				do(row)
			}
		})
	}
	workers.Wait()
}

// Product returns a times b. a must be symmetric. It reports the share that is done to
// progress.
func Product(a, b *Square, progress func(share float64)) *Square {
	product := New(a.n)
	if a.n <= BlockRows {
		product.Dense().Mul(a.Dense(), b.Dense())
		return product
	}
	var x, y panels
	for first := 0; first < a.stride; first += BlockRows {
		rows := min(BlockRows, a.stride-first)
		x.copyRows(a, first, rows)
		y.copyRows(b, first, rows)
		EachRow(a.stride/tileColumns, func(strip int) { product.addStrip(&x, &y, strip*tileColumns, a.stride) })
		progress(float64(first+rows) / float64(a.stride))
	}
	return product
}

// addStrip adds the transpose of x, times y, to tileColumns rows from top, as far as the
// column end.
func (m *Square) addStrip(x, y *panels, top, end int) {
	for j := 0; j < end; j += tileColumns {
		for i := top; i < top+tileColumns; i += tileRows {
			addTile(m.data[i*m.stride+j:], m.stride, x.from(0, i), y.from(0, j), x.rows)
		}
	}
}
