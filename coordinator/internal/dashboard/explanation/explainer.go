// Package explanation works out what "outflank explain" prints, for the pages and the report file.
package explanation

import (
	"context"
	"errors"
	"net/http"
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

// Limits bounds what those who ask for explanations can cost.
type Limits struct {
	waiting, cached int
	// games is the size of a sample.
	games int
	// After a burst of work, the explainer works for one part in restRatio of the time.
	burst time.Duration
}

// The limits for any reader, and for a contest's entrants, of whom a whole class may ask at once.
var (
	ForRuns    = Limits{waiting: 4, cached: 64, games: explain.DefaultGames, burst: 5 * time.Minute}
	ForEntries = Limits{waiting: 512, cached: 1024, games: 40, burst: 30 * time.Second}
)

const (
	restRatio = 4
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
var ErrBusy = &api.Refusal{Status: http.StatusServiceUnavailable, Message: "too many engines are waiting to be explained; try again in a few minutes"}

// Games visits the games of run NAME@N, or only those of an engine if one is named.
type Games func(ctx context.Context, run, engine string, visit func(*gamefile.Game) error) error

// Explainer explains one engine at a time in the background, and caches the results.
type Explainer struct {
	limits  Limits
	games   Games
	judge   judge.Func
	waiting chan *task

	mu    sync.Mutex
	tasks *lru.Cache[subject, *task]
}

// subject is an engine of run NAME@N, or an entry with some files in whichever run of tournament NAME has it.
type subject struct{ name, engine, files string }

// task is the explanation of one subject. Its other fields are guarded by Explainer.mu.
type task struct {
	subject
	api.Explanation
	err error
	// run and runGames are as of the latest request.
	run          string
	runGames     int64
	asked, ended time.Time
}

// Start makes an explainer that works until ctx ends.
func Start(ctx context.Context, limits Limits, games Games, judge judge.Func) *Explainer {
	tasks, _ := lru.New[subject, *task](limits.cached) // fails only for a size below 1
	e := &Explainer{limits: limits, games: games, judge: judge, waiting: make(chan *task, limits.waiting), tasks: tasks}
	go e.serve(ctx)
	return e
}

// Explain returns what there is so far, and queues the work if that is missing or out of date. Callers ask again
// until the state is done.
func (e *Explainer) Explain(run *api.Summary, engine string) (api.Explanation, error) {
	name := spec.RunName(run.Name, run.Run)
	return e.ask(run, name, subject{name: name, engine: engine})
}

// ExplainEntry is Explain for a version of a contest's entry, whose games are read from run NAME or NAME@N. The
// result outlasts the new runs that other entries cause.
func (e *Explainer) ExplainEntry(run *api.EntrantSummary, from, entrant string) (api.Explanation, error) {
	return e.ask(&run.Summary, from, subject{run.Name, entrant, run.Files})
}

func (e *Explainer) ask(run *api.Summary, from string, about subject) (api.Explanation, error) {
	if !slices.Contains(run.Names, about.engine) {
		return api.Explanation{}, api.NotFound("tournament %q has no engine %.70q", run.Name, about.engine)
	} else if board.Rules(run.Rules) == board.AntiOthello {
		return api.Explanation{}, input.Errorf("games of anti-othello cannot be explained, as the judge plays to have the most discs")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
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
	t.asked, t.run, t.runGames = time.Now(), from, run.Games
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
			rest := max(0, debt-e.limits.burst*(restRatio-1))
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
	var run string
	var runGames int64
	e.update(func() { t.State, t.Note, run, runGames = api.ExplanationRunning, "", t.run, t.runGames })
	result, err := e.explain(ctx, t, run)
	if ctx.Err() != nil && err != nil {
		err = context.Cause(ctx)
	}
	e.update(func() {
		t.State, t.Note, t.ended = api.ExplanationDone, "", time.Now()
		t.Result, t.RunGames, t.err = result, runGames, err
	})
}

func (e *Explainer) explain(ctx context.Context, t *task, run string) (*explain.Result, error) {
	sampler := explain.NewSampler(t.engine, e.limits.games)
	if err := e.games(ctx, run, t.engine, sampler.Add); err != nil {
		return nil, err
	}
	sample := sampler.Sample()
	e.update(func() { t.Total = len(sample.Games) })
	judgements, err := e.judge(ctx, sample.Games, func(p judge.Progress) { e.update(func() { t.Judged, t.Note = p.Done, p.Note }) })
	if err != nil {
		return nil, err
	}
	result := explain.Explain(sample, judgements)
	result.Link("", run)
	return result, nil
}
