// Package analysis finds the mistakes in games with our own engine, under a bound on CPU.
package analysis

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// Counting nodes, not time, gives everyone the same analysis.
	midgameNodes, endgameNodes = 400_000, 20_000_000
	endgameEmpties             = 18
	maxWaiting, maxKept        = 8, 256
	// An estimate must show so many discs lost to be marked; an exact loss always is.
	mistake, blunder = 4, 10
)

// ErrBusy means that too many games are waiting.
var ErrBusy = errors.New("too many games are waiting to be analysed; try again in a minute")

// Analyst works on one game at a time, for at most half of the time.
type Analyst struct {
	waiting chan *task

	mu    sync.Mutex
	tasks *lru.Cache[game, *task]
}

type game struct {
	start, moves string
	opening      int
}

type task struct {
	// before has the position, after any pass, in which each of moves was played.
	before  []board.Position
	moves   []board.Square
	opening int
	result  api.Analysis // under the analyst's lock
}

// Start makes an analyst that works until ctx ends.
func Start(ctx context.Context) *Analyst {
	tasks, _ := lru.New[game, *task](maxKept) // fails only for a size below 1
	a := &Analyst{waiting: make(chan *task, maxWaiting), tasks: tasks}
	go func() {
		for {
			select {
			case t := <-a.waiting:
				a.work(ctx, t)
			case <-ctx.Done():
				return
			}
		}
	}()
	return a
}

// Of gives what is known of a game so far, and has the rest worked out.
func (a *Analyst) Of(g *api.Game) (api.Analysis, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := game{g.Start, g.Moves, g.OpeningPlies}
	if t, ok := a.tasks.Get(key); ok {
		return t.result, nil
	}
	t, err := newTask(key)
	if err != nil {
		return api.Analysis{}, err
	}
	select {
	case a.waiting <- t:
	default:
		return api.Analysis{}, ErrBusy
	}
	a.tasks.Add(key, t)
	return t.result, nil
}

func newTask(g game) (*task, error) {
	p, err := record.ParsePosition(g.start)
	if err != nil {
		return nil, err
	}
	// The first four discs of reversi capture nothing, and are not judged.
	t := &task{opening: max(g.opening, p.Empties()-60)}
	if t.moves, _, err = record.ParseTranscript(p, g.moves); err != nil {
		return nil, err
	}
	for _, move := range t.moves {
		t.before = append(t.before, referee.ToMove(p))
		p, _ = p.Follow(move)
	}
	t.result = api.Analysis{State: "queued", Total: max(0, len(t.moves)-t.opening), Moves: []api.Verdict{}}
	return t, nil
}

// work goes backwards, as the last moves are quick and certain.
func (a *Analyst) work(ctx context.Context, t *task) {
	for ply := len(t.moves) - 1; ply >= t.opening; ply-- {
		began := time.Now()
		verdict := judge(ctx, t.before[ply], t.moves[ply])
		verdict.Ply = ply + 1
		a.mu.Lock()
		t.result.State, t.result.Moves = "running", slices.Concat([]api.Verdict{verdict}, t.result.Moves)
		a.mu.Unlock()
		if retry.Sleep(ctx, time.Since(began)) != nil {
			return
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	t.result.State = "done"
}

func judge(ctx context.Context, p board.Position, played board.Square) api.Verdict {
	limit := engine.Limit{Nodes: midgameNodes}
	if p.Empties() <= endgameEmpties {
		limit.Nodes = endgameNodes
	}
	all := engine.Judge(ctx, p, limit)
	at := slices.IndexFunc(all, func(j engine.Judgement) bool { return j.Move == played })
	if at < 0 {
		return api.Verdict{} // cut short by ctx
	}
	best, own := all[0], all[at]
	if own.Discs == best.Discs {
		best = own
	}
	round := func(discs float64) float64 { return math.Round(10*discs)/10 + 0 }
	v := api.Verdict{
		Played: played.String(), Best: best.Move.String(), Exact: best.Exact && own.Exact,
		Lead: round(own.Discs * float64(1-2*int(p.Turn))), Loss: round(best.Discs - own.Discs),
	}
	switch {
	case v.Loss >= blunder, v.Exact && best.Discs > 0 && own.Discs <= 0, v.Exact && best.Discs == 0 && own.Discs < 0:
		v.Mark = "blunder"
	case v.Loss >= mistake, v.Exact && v.Loss > 0:
		v.Mark = "mistake"
	}
	return v
}
