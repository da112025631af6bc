// Package explanation works out what "outflank explain" prints, for the pages and the report file.
package explanation

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report/explain"
)

// Any reader may ask for an explanation, so these bound what readers can cost.
const (
	maxWaiting, maxCached = 4, 64
	// After a burst of work, the explainer works for one part in restRatio of the time.
	burst, restRatio = 5 * time.Minute, 4
	// maxWork ends a task that workers leave waiting. What they have judged is kept for the next try.
	maxWork = 15 * time.Minute
)

const (
	// A request after visitGap without any is a new visit, which gets a new result if the last is older than maxAge.
	// The count of games alone does not show a void, or a tournament that was deleted and played again.
	visitGap, maxAge = time.Minute, 10 * time.Minute
	retryAfter       = 15 * time.Second
)

// ErrBusy means that too many explanations are waiting.
var ErrBusy = errors.New("too many engines are waiting to be explained; try again in a few minutes")

// Games visits the games of run NAME@N, or only those of an engine if one is named.
type Games func(ctx context.Context, run, engine string, visit func(*gamefile.Game) error) error

// Explainer explains one engine at a time in the background, and caches the results.
type Explainer struct {
	games   Games
	judge   judge.Func
	waiting chan *task

	mu    sync.Mutex
	tasks *lru.Cache[subject, *task]
}

type subject struct{ run, engine string }

// task is the explanation of one subject. Its other fields are guarded by Explainer.mu.
type task struct {
	subject
	api.Explanation
	err          error
	runGames     int64 // as of the latest request
	asked, ended time.Time
}

// Start makes an explainer that works until ctx ends.
func Start(ctx context.Context, games Games, judge judge.Func) *Explainer {
	tasks, _ := lru.New[subject, *task](maxCached) // fails only for a size below 1
	e := &Explainer{games: games, judge: judge, waiting: make(chan *task, maxWaiting), tasks: tasks}
	go e.serve(ctx)
	return e
}

// Explain returns what there is so far, and queues the work if that is missing or out of date. Callers ask again
// until the state is done.
func (e *Explainer) Explain(run *api.Summary, engine string) (api.Explanation, error) {
	if !slices.Contains(run.Names, engine) {
		return api.Explanation{}, api.NotFound("tournament %q has no engine %.70q", run.Name, engine)
	} else if board.Rules(run.Rules) == board.AntiOthello {
		return api.Explanation{}, input.Errorf("games of anti-othello cannot be explained, as the judge plays to have the most discs")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	about := subject{spec.RunName(run.Name, run.Run), engine}
	t, known := e.tasks.Get(about)
	if !known {
		t = &task{subject: about}
	}
	if !known || t.outOfDate(run) {
		select {
		case e.waiting <- t:
			t.State, t.Judged, t.Total, t.err = api.ExplanationQueued, 0, 0, nil
			e.tasks.Add(about, t)
		default:
			if t.Result == nil {
				return api.Explanation{}, ErrBusy
			}
		}
	}
	t.asked, t.runGames = time.Now(), run.Games
	return t.Explanation, t.err
}

// outOfDate reports whether a task should be done again. A page that stays open on a growing run causes that only
// as often as the games double.
func (t *task) outOfDate(run *api.Summary) bool {
	changed, newVisit := run.Games != t.RunGames, time.Since(t.asked) > visitGap
	switch {
	case t.State != api.ExplanationDone:
		return false
	case t.err != nil:
		return time.Since(t.ended) > retryAfter
	case changed:
		return newVisit || run.Phase == api.Finished || run.Games >= 2*t.RunGames
	}
	return newVisit && time.Since(t.ended) > maxAge
}

func (e *Explainer) serve(ctx context.Context) {
	// debt grows with work and shrinks with time. The explainer rests while it is more than a burst's worth.
	var debt time.Duration
	for lastEnd := time.Now(); ; lastEnd = time.Now() {
		select {
		case t := <-e.waiting:
			debt = max(0, debt-time.Since(lastEnd))
			rest := max(0, debt-burst*(restRatio-1))
			if rest > 0 {
				e.update(func() { t.Note = "Much has been judged lately, so this waits a few minutes to leave time for games." })
			}
			if retry.Sleep(ctx, rest) != nil {
				return
			}
			began := time.Now()
			e.work(ctx, t)
			debt += time.Since(began)*(restRatio-1) - rest
		case <-ctx.Done():
			return
		}
	}
}

func (e *Explainer) update(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

func (e *Explainer) work(ctx context.Context, t *task) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxWork, errors.New("the games could not be judged in time; the workers may be busy"))
	defer cancel()
	var runGames int64
	e.update(func() { t.State, t.Note, runGames = api.ExplanationRunning, "", t.runGames })
	result, err := e.explain(ctx, t)
	if ctx.Err() != nil && err != nil {
		err = context.Cause(ctx)
	}
	e.update(func() {
		t.State, t.Note, t.ended = api.ExplanationDone, "", time.Now()
		t.Result, t.RunGames, t.err = result, runGames, err
	})
}

func (e *Explainer) explain(ctx context.Context, t *task) (*explain.Result, error) {
	sampler := explain.NewSampler(t.engine, explain.DefaultGames)
	if err := e.games(ctx, t.run, t.engine, sampler.Add); err != nil {
		return nil, err
	}
	sample := sampler.Sample()
	e.update(func() { t.Total = len(sample.Games) })
	judgements, err := e.judge(ctx, sample.Games, func(p judge.Progress) { e.update(func() { t.Judged, t.Note = p.Done, p.Note }) })
	if err != nil {
		return nil, err
	}
	result := explain.Explain(sample, judgements)
	result.Link("", t.run)
	return result, nil
}
