package schedule

import (
	"math/rand/v2"
	"testing"
)

func TestRepSetIsASet(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var done RepSet
		model := map[int64]bool{}
		for len(model) < 30 {
			rep := rng.Int64N(30)
			if done.Add(rep) == model[rep] {
				t.Fatalf("adding %d to %v", rep, done)
			}
			model[rep] = true
			for rep := range int64(32) {
				if done.Has(rep) != model[rep] {
					t.Fatalf("%v is wrong about %d", done, rep)
				}
			}
		}
		if done.Contiguous != 30 || len(done.Ranges) != 0 {
			t.Fatalf("a full set is %v", done)
		}
	}
}
