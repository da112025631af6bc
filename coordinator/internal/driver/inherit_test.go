package driver

import (
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

func TestAPairInPlayOutlastsNewRunsAndIsPlayedOnce(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(2, "y", "z"))
	inPlay := l.play("w")
	// The pair comes last in these runs, whose engines have other indexes.
	l.submit(coordtest.Config(2, "a", "y", "z"))
	l.submit(coordtest.Config(2, "a", "b", "y", "z"))
	if got := l.view().Assignment.Inherited; !slices.Equal(got, []uint64{inPlay.Job}) {
		t.Fatalf("the third run inherited the jobs %v, want %d", got, inPlay.Job)
	}
	for range 5 {
		l.send(l.play("w"), wire.ResultSettled)
	}
	if v := l.view(); v.OutstandingJobs != 1 {
		t.Errorf("%d jobs are out for the one pair that is in play", v.OutstandingJobs)
	}
	l.send(inPlay, wire.ResultSettled)
	l.expect(report.Finished, 12)
}

func TestAnInheritedPairCountsAheadOfItsTurn(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(2, "y", "z"))
	inPlay := l.play("w")
	l.submit(coordtest.Config(2, "a", "b", "c", "y", "z"))
	l.send(inPlay, wire.ResultSettled)
	l.expect(report.Running, 2)
}

func TestAnAdaptiveContestPlansThePairsInPlay(t *testing.T) {
	pool := func(engines ...string) *spec.Tournament {
		config := coordtest.Config(0, engines...)
		config.Format, config.Watched, config.OfContest, config.Adaptive = spec.Adaptive, true, "t", &spec.AdaptiveSettings{Budget: 8, Block: 2}
		return config
	}
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(pool("w", "x", "y", "z"))
	inPlay := l.play("w")
	l.view()
	l.submit(pool("a", "b", "c", "d", "e", "f", "w", "x", "y", "z"))
	l.send(inPlay, wire.ResultSettled)
	l.expect(report.Running, 2)
	l.finish("w")
}

func TestAnInheritedJobThatIsHandedBackGoesOutAgain(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(2, "y", "z"))
	handedBack := l.play("w")
	l.submit(coordtest.Config(2, "a", "b", "y", "z"))
	handedBack.Pairs = nil
	l.send(handedBack, wire.ResultSettled)
	l.finish("w")
	l.expect(report.Finished, 12)
}

func TestARunInheritsNoJobThatItCannotUse(t *testing.T) {
	patient := coordtest.Config(2, "a", "y", "z")
	patient.Timeouts.Move *= 2
	for what, next := range map[string]*spec.Tournament{"a replaced engine": coordtest.Config(2, "y", "z2"), "a longer watchdog": patient} {
		l := lead(t, brokertest.Connect(t), Config{})
		l.submit(coordtest.Config(2, "y", "z"))
		l.play("w")
		l.submit(next)
		if got := l.view().Assignment.Inherited; got != nil {
			t.Errorf("a run with %s inherited the jobs %v", what, got)
		}
	}
}

func TestOnlyASandboxedEngineKeepsItsGraceFromRunToRun(t *testing.T) {
	for _, sandboxed := range []bool{false, true} {
		jobs := &dispatcher{run: &tournament.Run{Spec: spec.Tournament{Engines: []spec.Engine{{Sandbox: sandboxed}}}}, unstartableSince: map[string]time.Time{}}
		note := func(after time.Duration, unstartable map[int]string) bool {
			jobs.assessment.Unstartable = unstartable
			return jobs.noteUnstartable([]string{"e"}, time.Unix(1, 0).Add(after))
		}
		first := note(0, map[int]string{0: "broken"})
		note(time.Second, nil) // a new run awaits its offers
		if second := note(2*withdrawalGrace, map[int]string{0: "broken"}); first || second != sandboxed {
			t.Errorf("with sandbox %v, the grace was over: %v in the first run, %v in the second", sandboxed, first, second)
		}
	}
}
