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

// MaxFailedLines is how many random lines in a row may give no new opening before
// Generate gives up.
const MaxFailedLines = 1_000_000

const (
	linesPerThread = 1024
	// maxRemembered bounds the set of positions already tried. The set only saves
	// time, so the bound does not change the result.
	maxRemembered = 1 << 20
)

// Options says which openings to make.
type Options struct {
	Count   int // how many openings to make
	Plies   int // from 1 to MaxPlies
	Depth   int // depth of the search that scores an opening
	Window  int // greatest distance of the score from 0, in sevenths of a disc
	Seed    uint64
	Threads int // at least 1; changes only the speed
}

// Generate returns o.Count openings that lead to different positions, even under
// symmetry, or fewer if MaxFailedLines is reached. A smaller Count gives a prefix
// of the same list. progress is called after each batch with the number found so
// far.
func Generate(ctx context.Context, o Options, progress func(found int)) ([][]board.Square, error) {
	var openings [][]board.Square
	random := rand.NewPCG(o.Seed, 0)
	taken, tried := map[board.Position]bool{}, map[board.Position]bool{}
	var batch []candidate
	// A batch never runs past giveUpAt, so its size cannot change the result.
	for generated, giveUpAt := 0, MaxFailedLines; generated < giveUpAt && len(openings) < o.Count; {
		batch = batch[:0]
		for stop := min(giveUpAt, generated+linesPerThread*o.Threads); generated < stop; generated++ {
			if l, ok := randomLine(random, o.Plies); ok && !tried[l.end] && !taken[l.end] {
				batch = append(batch, candidate{line: l, number: generated + 1})
				if len(tried) < maxRemembered {
					tried[l.end] = true
				}
			}
		}
		markBalanced(ctx, batch, o)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for _, c := range batch {
			if c.balanced && !taken[c.end] && len(openings) < o.Count {
				taken[c.end], giveUpAt = true, c.number+MaxFailedLines
				openings = append(openings, slices.Clone(c.moves[:o.Plies]))
			}
		}
		progress(len(openings))
	}
	return openings, nil
}

type candidate struct {
	line
	number   int // counts all the random lines generated, from 1
	balanced bool
}

// markBalanced searches the candidates on o.Threads threads, and sets their
// balanced field.
func markBalanced(ctx context.Context, batch []candidate, o Options) {
	var next atomic.Int64
	var threads sync.WaitGroup
	for range o.Threads {
		threads.Go(func() {
			s := search.New(search.Limit{Depth: o.Depth})
			for i := next.Add(1) - 1; i < int64(len(batch)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				batch[i].balanced = isBalanced(s.ScoreByDepth(ctx, batch[i].end), o.Depth, o.Window)
			}
		})
	}
	threads.Wait()
}
