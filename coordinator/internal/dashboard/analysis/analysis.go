// Package analysis finds the mistakes in a game with the built-in engine, using at most half of one core.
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
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// Limits in nodes, not in time, give the same analysis on every machine.
	midgameNodes, endgameNodes = 400_000, 20_000_000
	endgameEmpties             = 18
	maxWaiting, maxCached      = 8, 256
	// The discs that a move must lose, by estimate, to get each mark. An exact loss of any size is marked.
	mistake, blunder = 4, 10
)

// ErrBusy means that too many games are waiting.
var ErrBusy = errors.New("too many games are waiting to be analysed; try again in a minute")

// Analyser analyses one game at a time in the background, and caches the results.
type Analyser struct {
	waiting chan *task

	mu    sync.Mutex
	tasks *lru.Cache[cacheKey, *task]
}

// cacheKey is the part of a game that decides its analysis, so games with the same moves share a result.
type cacheKey struct {
	start, moves string
	openingPlies int
}

// task is the analysis of one game, from when it is queued until it leaves the cache.
type task struct {
	// before[i] is the position, after any pass, in which moves[i] was played.
	before       []board.Position
	moves        []board.Square
	openingPlies int
	result       api.Analysis // guarded by Analyser.mu
}

// Start makes an analyser that works until ctx ends.
func Start(ctx context.Context) *Analyser {
	tasks, _ := lru.New[cacheKey, *task](maxCached) // fails only for a size below 1
	a := &Analyser{waiting: make(chan *task, maxWaiting), tasks: tasks}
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

// Analyse returns the verdicts so far, and queues the game if it is new. Callers ask again until the state is "done".
func (a *Analyser) Analyse(g *api.Game) (api.Analysis, error) {
	if board.Rules(g.Rules) == board.AntiOthello {
		return api.Analysis{}, input.Errorf("a game of anti-othello cannot be analysed, as the analysis plays to have the most discs")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	key := cacheKey{g.Start, g.Moves, g.OpeningPlies}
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

func newTask(g cacheKey) (*task, error) {
	p, err := record.ParsePosition(g.start)
	if err != nil {
		return nil, err
	}
	// The first four discs of reversi capture nothing, and are not judged.
	t := &task{openingPlies: max(g.openingPlies, p.Empties()-60)}
	t.moves, _, err = record.ParseTranscript(p, g.moves)
	if err != nil {
		return nil, err
	}
	for _, move := range t.moves {
		t.before = append(t.before, referee.ToMove(p))
		p, _ = p.Follow(move)
	}
	t.result = api.Analysis{State: "queued", Total: max(0, len(t.moves)-t.openingPlies), Moves: []api.Verdict{}}
	return t, nil
}

// work judges a game from its last move backwards, because the last moves are quick and exact.
// After each move it sleeps for as long as the move took.
func (a *Analyser) work(ctx context.Context, t *task) {
	for ply := len(t.moves) - 1; ply >= t.openingPlies; ply-- {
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
		return api.Verdict{} // ctx ended during the search
	}
	best, own := all[0], all[at]
	if own.Discs == best.Discs {
		best = own
	}
	round := func(discs float64) float64 { return math.Round(10*discs)/10 + 0 } // adding 0 turns -0 into 0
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
