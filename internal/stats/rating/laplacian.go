package rating

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/outflank-reversi/outflank/internal/stats/matrix"
)

// laplacian is a symmetric matrix that is kept as its pairings, since in a large field most engines have not met.
// It is the Laplacian of a weighted graph, with constant added to every entry and ridge to the diagonal.
type laplacian struct {
	n               int
	edges           []edge
	constant, ridge float64
}

type edge struct {
	a, b   int32
	weight float64
}

// newLaplacian returns a laplacian with an edge of weight 0 for each result.
func newLaplacian(n int, results []Result, constant, ridge float64) *laplacian {
	l := &laplacian{n, make([]edge, len(results)), constant, ridge}
	for i := range results {
		l.edges[i] = edge{a: int32(results[i].A), b: int32(results[i].B)}
	}
	return l
}

func (l *laplacian) dense() *matrix.Square {
	m := matrix.New(l.n)
	for i := range l.n {
		floats.AddConst(l.constant, m.Row(i))
		m.Row(i)[i] += l.ridge
	}
	for _, e := range l.edges {
		a, b := m.Row(int(e.a)), m.Row(int(e.b))
		a[e.a] += e.weight
		b[e.b] += e.weight
		a[e.b] -= e.weight
		b[e.a] -= e.weight
	}
	return m
}

// apply sets product to l times x.
func (l *laplacian) apply(product, x []float64) {
	shared := l.constant * floats.Sum(x)
	for i := range product {
		product[i] = shared + l.ridge*x[i]
	}
	for _, e := range l.edges {
		flow := e.weight * (x[e.a] - x[e.b])
		product[e.a] += flow
		product[e.b] -= flow
	}
}

// sparseShare is the share of a matrix's entries up to which a product is quicker edge by edge.
const sparseShare = 0.1

// after returns the symmetric matrix m times l, whose constant must be 0.
func (l *laplacian) after(m *matrix.Square, progress func(share float64)) *matrix.Square {
	if l.n <= matrix.BlockRows || float64(len(l.edges)) > sparseShare*float64(l.n)*float64(l.n) {
		return matrix.Product(m, l.dense(), progress)
	}
	return matrix.SparseProduct(m, l.rows(), progress)
}

// rows returns the entries of each row, without the constant. The first is on the diagonal.
func (l *laplacian) rows() [][]matrix.Entry {
	degrees, rows := make([]int, l.n), make([][]matrix.Entry, l.n)
	for _, e := range l.edges {
		degrees[e.a]++
		degrees[e.b]++
	}
	for i := range rows {
		rows[i] = append(make([]matrix.Entry, 0, 1+degrees[i]), matrix.Entry{Column: i, Value: l.ridge})
	}
	for _, e := range l.edges {
		rows[e.a][0].Value += e.weight
		rows[e.b][0].Value += e.weight
		rows[e.a] = append(rows[e.a], matrix.Entry{Column: int(e.b), Value: -e.weight})
		rows[e.b] = append(rows[e.b], matrix.Entry{Column: int(e.a), Value: -e.weight})
	}
	return rows
}

// solve returns the x for which l times x is b. l must be positive definite.
func (l *laplacian) solve(b []float64) []float64 {
	if l.n > matrix.BlockRows {
		if x, ok := l.solveByConjugateGradients(b); ok {
			return x
		}
	}
	var factors mat.Cholesky
	factors.Factorize(l.dense().Sym())
	x := make([]float64, l.n)
	_ = factors.SolveVecTo(mat.NewVecDense(l.n, x), mat.NewVecDense(l.n, b)) // only warns of poor conditioning
	return x
}

// solveByConjugateGradients takes a dozen passes over the edges if the engines are well mixed, and about n if they
// form a chain. It gives up once factorising would have been about as quick.
func (l *laplacian) solveByConjugateGradients(b []float64) (x []float64, ok bool) {
	const tolerance = 1e-10 // of the residual, relative to b
	vector := func() []float64 { return make([]float64, l.n) }
	x, residual, scaled, direction, product, diagonal := vector(), vector(), vector(), vector(), vector(), vector()
	floats.AddConst(l.constant+l.ridge, diagonal)
	for _, e := range l.edges {
		diagonal[e.a] += e.weight
		diagonal[e.b] += e.weight
	}
	copy(residual, b)
	size := floats.Dot(residual, floats.DivTo(direction, residual, diagonal))
	goal, n := size*tolerance*tolerance, float64(l.n)
	for range 20 + int(n*n*n/20/(float64(len(l.edges))+2*n)) {
		if size <= goal {
			return x, true
		}
		l.apply(product, direction)
		step := size / floats.Dot(direction, product)
		floats.AddScaled(x, step, direction)
		floats.AddScaled(residual, -step, product)
		before := size
		size = floats.Dot(residual, floats.DivTo(scaled, residual, diagonal))
		floats.AddScaledTo(direction, scaled, size/before, direction)
	}
	return nil, false
}
