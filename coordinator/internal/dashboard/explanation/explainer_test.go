package explanation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// slowStore is a store without games, each judging of which takes a minute.
type slowStore struct {
	*Explainer
	calls   atomic.Int64
	failing atomic.Bool
}

func start(t *testing.T) *slowStore {
	s := new(slowStore)
	noGames := func(context.Context, string, string, func(*gamefile.Game) error) error {
		if s.failing.Load() {
			return errors.New("no store")
		}
		return nil
	}
	s.Explainer = Start(t.Context(), ForRuns, noGames, func(ctx context.Context, _ []judge.Game, progress func(judge.Progress)) ([][]judge.Judgement, error) {
		s.calls.Add(1)
		progress(judge.Progress{Done: 1, Note: "slow"})
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
		}
		return nil, ctx.Err()
	})
	return s
}

func runOf(name string, games int64) *api.Summary {
	run := &api.Summary{Names: []string{"a", "b"}}
	run.Name, run.Run, run.Games, run.Phase = name, 1, games, api.Running
	return run
}

// watch asks every second for two minutes, as an open page does.
func (s *slowStore) watch(t *testing.T, run *api.Summary) (last api.Explanation) {
	t.Helper()
	for range 120 {
		var err error
		last, err = s.Explain(run, "a")
		check.NoError(t, err)
		time.Sleep(time.Second)
	}
	return last
}

func TestAnExplanationShowsProgressAndIsRenewedSeldom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, run := start(t), runOf("t", 100)
		_, _ = s.Explain(run, "a")
		synctest.Wait()
		got, _ := s.Explain(run, "a")
		check.Equal(t, "progress", got, api.Explanation{State: api.ExplanationRunning, Judged: 1, Note: "slow"})
		got = s.watch(t, run)
		check.Equal(t, "state and games", fmt.Sprint(got.State, got.RunGames, len(got.Result.Summary)), "done100 3")
		_, err := json.Marshal(got)
		check.NoError(t, err)

		for _, step := range []struct {
			what   string
			change func()
			calls  int64
		}{
			{"a few more games", func() { run.Games = 199 }, 1},
			{"twice the games", func() { run.Games = 200 }, 2},
			{"a new visit", func() { time.Sleep(2 * visitGap) }, 2},
			{"a new visit, with more games", func() { run.Games++; time.Sleep(2 * visitGap) }, 3},
			{"the run's end", func() { run.Games, run.Phase = 202, api.Finished }, 4},
			{"a much later visit", func() { time.Sleep(maxAge) }, 5},
		} {
			step.change()
			s.watch(t, run)
			check.Equal(t, "judgings after "+step.what, s.calls.Load(), step.calls)
		}
	})
}

func TestVisitorsCannotKeepTheJudgeBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, refused := start(t), 0
		const minutes = 600
		for i := range minutes * 6 {
			if _, err := s.Explain(runOf(fmt.Sprint(i), 2), "a"); errors.Is(err, ErrBusy) {
				refused++
			}
			time.Sleep(10 * time.Second)
		}
		if worked := s.calls.Load(); refused == 0 || worked < minutes/restRatio || worked > minutes/restRatio+int64(ForRuns.burst.Minutes())+1 {
			t.Errorf("it worked for %d of %d minutes, and refused %d requests", worked, minutes, refused)
		}
	})
}

func TestAFailureIsShownAndThenTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, run := start(t), runOf("t", 2)
		s.failing.Store(true)
		_, _ = s.Explain(run, "a")
		synctest.Wait()
		s.failing.Store(false)
		_, err := s.Explain(run, "a")
		check.Equal(t, "error", fmt.Sprint(err), "no store")
		time.Sleep(2 * retryAfter)
		check.Equal(t, "state", s.watch(t, run).State, api.ExplanationDone)

		if _, err := s.Explain(run, "c"); !errors.As(err, new(api.Missing)) {
			t.Errorf("an unknown engine gives %v", err)
		}
		run.Rules = "anti-othello"
		if _, err := s.Explain(run, "a"); !input.IsError(err) {
			t.Errorf("anti-othello gives %v", err)
		}
	})
}

func TestAnEntrysExplanationOutlastsTheRunsOfOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, run := start(t), &api.EntrantSummary{Summary: *runOf("t", 10)}
		var last api.Explanation
		for run.Run = 1; run.Run < 120; run.Run++ {
			var err error
			last, err = s.ExplainEntry(run, "t", "a")
			check.NoError(t, err)
			time.Sleep(time.Second)
		}
		check.Equal(t, "the state", last.State, api.ExplanationDone)
		check.Equal(t, "judgings", s.calls.Load(), 1)
		run.Files = "others"
		next, err := s.ExplainEntry(run, "t", "a")
		check.NoError(t, err)
		check.Equal(t, "a new version has a result", next.Result != nil, false)
	})
}
