// Package analysis marks the mistakes in one game for its page, from the judgements.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	maxWaiting, maxCached = 8, 256
	// The discs that a move must lose, by estimate, to get each mark. An exact loss of any size is marked.
	mistake, blunder = 4, 10
)

// ErrBusy means that too many games are waiting.
var ErrBusy = errors.New("too many games are waiting to be analysed; try again in a minute")

// Analyser has one game at a time judged in the background, and caches the results.
type Analyser struct {
	waiting chan *task

	mu    sync.Mutex
	tasks *lru.Cache[string, *task] // by the game's key
}

// task is the analysis of one game, from when it is queued until it leaves the cache.
type task struct {
	game judge.Game
	// Analyser.mu guards these two.
	result api.Analysis
	err    error
}

// New makes an analyser that works until ctx ends.
func New(ctx context.Context, judgeGames judge.Func) *Analyser {
	tasks, _ := lru.New[string, *task](maxCached) // fails only for a size below 1
	a := &Analyser{waiting: make(chan *task, maxWaiting), tasks: tasks}
	go func() {
		for {
			select {
			case t := <-a.waiting:
				a.work(ctx, judgeGames, t)
			case <-ctx.Done():
				return
			}
		}
	}()
	return a
}

// Analyse returns a game's analysis, and queues the game if it is new. Callers ask again until the state is "done".
func (a *Analyser) Analyse(g *api.Game) (api.Analysis, error) {
	if board.Rules(g.Rules) == board.AntiOthello {
		return api.Analysis{}, input.Errorf("a game of anti-othello cannot be analysed, as the analysis plays to have the most discs")
	}
	game, err := judge.ParseGame(g.Start, g.Moves, g.OpeningPlies)
	if err != nil {
		return api.Analysis{}, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	key := game.Key()
	if t, ok := a.tasks.Get(key); ok {
		if t.err != nil {
			a.tasks.Remove(key) // the next call tries again
		}
		return t.result, t.err
	}
	t := &task{game: game, result: api.Analysis{State: "queued", Total: len(game.Moves) - game.FirstJudged(), Moves: []api.Verdict{}}}
	select {
	case a.waiting <- t:
	default:
		return api.Analysis{}, ErrBusy
	}
	a.tasks.Add(key, t)
	return t.result, nil
}

func (a *Analyser) work(ctx context.Context, judgeGames judge.Func, t *task) {
	a.mu.Lock()
	t.result.State = "running"
	a.mu.Unlock()
	all, err := judgeGames(ctx, []judge.Game{t.game}, nil)
	a.mu.Lock()
	defer a.mu.Unlock()
	if err != nil {
		t.err = err
		return
	}
	t.result.State = "done"
	for _, v := range all[0] {
		t.result.Moves = append(t.result.Moves, marked(v))
	}
	markDecisive(t.result.Moves)
}

// markDecisive marks the last move that changed the result, unless later estimates have drifted to another result.
func markDecisive(moves []api.Verdict) {
	for i, v := range slices.Backward(moves) {
		if v.After != "" {
			moves[i].Decisive = resultOf(v.Lead) == resultOf(moves[len(moves)-1].Lead)
			return
		}
	}
}

func resultOf(lead float64) string {
	return []string{api.Loss, api.Draw, api.Win}[1+cmp.Compare(lead, 0)]
}

func marked(v judge.Judgement) api.Verdict {
	round := func(discs float64) float64 { return math.Round(10*discs)/10 + 0 } // adding 0 turns -0 into 0
	shown := api.Verdict{
		Ply: v.Ply + 1, Played: v.Played.String(), Best: v.Best.String(), Exact: v.Exact,
		Lead: round(v.PlayedDiscs * float64(1-2*int(v.Before.Turn))), Loss: round(v.Loss()),
	}
	switch {
	case shown.Loss >= blunder, v.Exact && v.BestDiscs > 0 && v.PlayedDiscs <= 0, v.Exact && v.BestDiscs == 0 && v.PlayedDiscs < 0:
		shown.Mark = "blunder"
	case shown.Loss >= mistake, v.Exact && shown.Loss > 0:
		shown.Mark = "mistake"
	}
	if before, after := resultOf(round(v.BestDiscs)), resultOf(round(v.PlayedDiscs)); shown.Mark != "" && before != after {
		shown.Before, shown.After = before, after
	}
	return shown
}
