package matrix

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// randomPositive returns a symmetric matrix whose diagonal makes it positive definite.
func randomPositive(rng *rand.Rand, n int) *Square {
	m := New(n)
	for i := range n {
		m.Row(i)[i] = float64(n)
		for j := range i {
			m.Row(i)[j] = 2*rng.Float64() - 1
			m.Row(j)[i] = m.At(i, j)
		}
	}
	return m
}

func TestInverseAndProductAgreeWithGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, 7, BlockRows, BlockRows + 1, 2 * BlockRows, 203} {
		a, b := randomPositive(rng, n), randomPositive(rng, n)
		var product, inverse mat.Dense
		product.Mul(a.Dense(), b.Dense())
		if !mat.EqualApprox(Product(a, b, func(float64) {}).Dense(), &product, 1e-12) {
			t.Errorf("the product of %d rows differs", n)
		}
		err := inverse.Inverse(a.Dense())
		a.Invert(func(float64) {})
		if err != nil || !mat.EqualApprox(a.Dense(), &inverse, 1e-14) {
			t.Errorf("the inverse of %d rows differs: %v", n, err)
		}
	}
}

func TestASparseProductAgreesWithGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, 7, BlockRows + 1, 2 * BlockRows, 203} {
		a, b, entries := randomPositive(rng, n), randomPositive(rng, n), make([][]Entry, n)
		for i := range n {
			for j, value := range b.Row(i) {
				if value > 0.5 {
					entries[i] = append(entries[i], Entry{j, value})
				} else {
					b.Row(i)[j] = 0
				}
			}
		}
		var want mat.Dense
		want.Mul(a.Dense(), b.Dense())
		if !mat.EqualApprox(SparseProduct(a, entries, func(float64) {}).Dense(), &want, 1e-12) {
			t.Errorf("the product of %d rows differs", n)
		}
	}
}

func TestTilesAreTheSameOnEveryCPU(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x, y, got := randomPositive(rng, 16).data, randomPositive(rng, 16).data, randomPositive(rng, 16).data
	want := slices.Clone(got)
	addTile(got[3:], 16, x[tileRows:], y, 24)
	addTilePortable(want[3:], 16, x[tileRows:], y, 24)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWeightedSumsAreTheSameOnEveryCPU(t *testing.T) {
	rng, columns := rand.New(rand.NewPCG(1, 1)), make([]stripColumn, 9)
	for i := range columns {
		copy(columns[i][:], randomPositive(rng, stripRows).data)
	}
	var entries []Entry
	var got, want stripColumn
	for range 20 {
		weightedSum(&got, columns, entries)
		weightedSumPortable(&want, columns, entries)
		if got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
		entries = append(entries, Entry{rng.IntN(len(columns)), rng.NormFloat64()})
	}
}
