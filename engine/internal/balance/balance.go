// Package balance makes Othello openings that favour neither side.
package balance

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// MaxPlies is the length of the longest opening.
const MaxPlies = 20

// Patience is how many random lines in a row may give no new opening before
// the supply counts as used up.
const Patience = 1_000_000

const (
	linesPerThread = 1024
	// Remembering the positions tried only saves time, so it may stop.
	maxRemembered = 1 << 20
)

// Options says which openings to make.
type Options struct {
	Count   int
	Plies   int // from 1 to MaxPlies
	Depth   int // of the search that judges an opening
	Window  int // how far its score may be from level, in sevenths of a disc
	Seed    uint64
	Threads int // at least 1; changes only the speed
}

// Generate gives openings that lead to different positions, even under
// symmetry: Count of them, or fewer if the supply is used up. A smaller Count
// gives the first of the same openings. Progress is told how many there are so far.
func Generate(ctx context.Context, o Options, progress func(found int)) ([][]board.Square, error) {
	var openings [][]board.Square
	random := rand.NewPCG(o.Seed, 0)
	taken, tried := map[board.Position]bool{}, map[board.Position]bool{}
	var batch []candidate
	// A batch never runs past giveUp, so its size cannot change the result.
	for walked, giveUp := 0, Patience; walked < giveUp && len(openings) < o.Count; {
		batch = batch[:0]
		for stop := min(giveUp, walked+linesPerThread*o.Threads); walked < stop; walked++ {
			if l, ok := walk(random, o.Plies); ok && !tried[l.end] && !taken[l.end] {
				batch = append(batch, candidate{line: l, number: walked + 1})
				if len(tried) < maxRemembered {
					tried[l.end] = true
				}
			}
		}
		judge(ctx, batch, o)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for _, c := range batch {
			if c.balanced && !taken[c.end] && len(openings) < o.Count {
				taken[c.end], giveUp = true, c.number+Patience
				openings = append(openings, slices.Clone(c.moves[:o.Plies]))
			}
		}
		progress(len(openings))
	}
	return openings, nil
}

type candidate struct {
	line
	number   int // among all the random lines
	balanced bool
}

func judge(ctx context.Context, batch []candidate, o Options) {
	var next atomic.Int64
	var threads sync.WaitGroup
	for range o.Threads {
		threads.Go(func() {
			s := search.New(search.Limit{Depth: o.Depth})
			for i := next.Add(1) - 1; i < int64(len(batch)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				batch[i].balanced = isBalanced(s.Scores(ctx, batch[i].end), o.Depth, o.Window)
			}
		})
	}
	threads.Wait()
}
