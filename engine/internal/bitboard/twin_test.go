package bitboard

import (
	"math/bits"
	"math/rand/v2"
	"testing"
)

// scattered gives a board with so many empty squares, and any share of the
// discs for each side. Lopsided boards have the longest runs and most passes.
func scattered(rng *rand.Rand, empties int) (mover, other uint64) {
	var empty uint64
	for bits.OnesCount64(empty) < empties {
		empty |= 1 << rng.IntN(64)
	}
	mover = rng.Uint64()
	for range rng.IntN(4) {
		mover &= rng.Uint64()
	}
	if rng.IntN(2) == 0 {
		mover = ^mover
	}
	return mover &^ empty, ^mover &^ empty
}

// twins fails unless f gives the same with the assembly and without.
func twins[T comparable](t *testing.T, name string, mover, other uint64, f func() T) {
	t.Helper()
	if !vector {
		t.Skip("this build or CPU runs no assembly")
	}
	fast := f()
	vector = false
	portable := f()
	vector = true
	if fast != portable {
		t.Fatalf("%s of %#x, %#x: %v in assembly, %v in Go", name, mover, other, fast, portable)
	}
}

func TestTwinsMoveAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		mover, other := scattered(rng, i%61)
		twins(t, "Moves", mover, other, func() uint64 { return Moves(mover, other) })
		twins(t, "Leaves", mover, other, func() uint64 { return Leaves(mover, other, Moves(mover, other)) })
		twins(t, "Flips", mover, other, func() (all [64]uint64) {
			for s := range all {
				all[s] = Flips(mover, other, s)
			}
			return all
		})
	}
}
