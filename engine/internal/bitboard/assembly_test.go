package bitboard

import (
	"math/bits"
	"math/rand/v2"
	"testing"
)

// scattered returns a random board with the given number of empty squares, and any
// share of the discs for each side. Lopsided boards have the longest runs and the
// most passes.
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

// checkSame fails the test unless f returns the same with and without the
// assembly.
func checkSame[T comparable](t *testing.T, name string, mover, other uint64, f func() T) {
	t.Helper()
	var portable T
	WithoutAssembly(t, func() { portable = f() })
	if fast := f(); fast != portable {
		t.Fatalf("%s of %#x, %#x: %v in assembly, %v in Go", name, mover, other, fast, portable)
	}
}

func TestAssemblyAndGoMoveAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		mover, other := scattered(rng, i%61)
		checkSame(t, "Moves", mover, other, func() uint64 { return Moves(mover, other) })
		checkSame(t, "CountReplies", mover, other, func() uint64 { return CountReplies(mover, other, Moves(mover, other)) })
		checkSame(t, "Flips", mover, other, func() (all [64]uint64) {
			for s := range all {
				all[s] = Flips(mover, other, s)
			}
			return all
		})
	}
}

func TestAssemblyAndGoSolveAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 10_000 {
		mover, other := scattered(rng, i%61)
		empty := ^(mover | other)
		checkSame(t, "Stable", mover, other, func() uint64 { return Stable(mover, empty) })
		checkSame(t, "Expand", mover, other, func() (children Children) {
			children[63].Rank = int32(Expand(mover, other, Moves(mover, other), OddQuadrants(empty), &children))
			return children
		})
		mover, other = scattered(rng, LastEmpties)
		threshold := 2*rng.IntN(64) - 63
		checkSame(t, "SolveLast", mover, other, func() [2]int64 {
			score, nodes := SolveLast(mover, other, OddQuadrants(^(mover | other)), threshold)
			return [2]int64{int64(score), nodes}
		})
	}
}

func TestStableDiscsAreNeverFlipped(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	found := 0
	for i := range 5000 {
		mover, other := scattered(rng, 1+i%24)
		stable := Stable(other, ^(mover | other))
		found += bits.OnesCount64(stable)
		// Either side may play on any square, which allows more than the rules do.
		for _, s := range rng.Perm(64) {
			switch bit := uint64(1) << s; {
			case bit&(mover|other) != 0:
			case rng.IntN(3) == 0:
				flips := Flips(other, mover, s)
				mover, other = mover^flips, other|flips|bit
			default:
				flips := Flips(mover, other, s)
				mover, other = mover|flips|bit, other^flips
			}
			if stable&^other != 0 {
				t.Fatalf("board %d: the discs %#x were flipped", i, stable&^other)
			}
		}
	}
	if found < 5000*5 {
		t.Errorf("only %d stable discs on 5000 boards", found)
	}
}
