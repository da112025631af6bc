package judge

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Progress says how far the judging of several games is.
type Progress struct {
	// Done counts the games that have judgements. Cached of them were judged earlier.
	Done, Cached, Total int
	// Note is empty, or a sentence for the user, such as why no worker is judging.
	Note string
}

// Func gets games judged, wherever that is done. It returns the result of Game.Judge
// for each game, in order. It calls progress, unless that is nil, one call at a time.
type Func func(ctx context.Context, games []Game, progress func(Progress)) ([][]Judgement, error)

// Locally is the Func that uses this machine's cores, and keeps nothing.
func Locally(ctx context.Context, games []Game, progress func(Progress)) ([][]Judgement, error) {
	all := make([][]Judgement, len(games))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	now := Progress{Total: len(games)}
	for i, g := range games {
		group.Go(func() (err error) {
			all[i], err = g.Judge(ctx)
			if err == nil && progress != nil {
				mu.Lock()
				defer mu.Unlock()
				now.Done++
				progress(now)
			}
			return err
		})
	}
	return all, group.Wait()
}
