package scoring

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// crashed stands among margins for a game that the second engine forfeits, and -crashed for one that the first does.
const crashed = 64

func match(games int64, names ...string) *spec.Tournament {
	t := coordtest.Config(games, names...)
	t.Format = spec.Match
	return t
}

// pairWith returns a pair in which the pairing's earlier engine in the config has these margins. No two games have the same moves.
func pairWith(s *Score, pairing int, rep int64, margins [2]int) *referee.Pair {
	at := s.Plan().Pairings[pairing]
	p := &referee.Pair{Key: at.Key, Rep: rep}
	for i, margin := range margins {
		p.Games[i] = referee.Game{Plies: 3, Squares: [64]board.Square{board.Square(i), board.Square(rep % 64), board.Square(rep / 64 % 64)}, Margin: margin}
		if at.Engines[i] > at.Engines[1-i] {
			p.Games[i].Margin = -margin
		}
		if margin == crashed || margin == -crashed {
			p.Games[i].Termination, p.Games[i].Cause = referee.Crash, "it exited"
		}
	}
	return p
}

func reportOf(t *testing.T, s *Score) *report.Report {
	t.Helper()
	r, err := throughSnapshot(t, s).Reporter().Report(ReportOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAVerdictSaysWhetherForfeitsCouldHaveDecidedIt(t *testing.T) {
	level, ahead := [][2]int{{8, -8}, {8, 8}, {-8, -8}, {-8, 8}}, [][2]int{{8, -8}, {8, 8}, {-8, -8}, {8, 8}, {-8, 8}}
	for name, c := range map[string]struct {
		usual   [][2]int
		every   int64 // pairs from one forfeit to the next
		forfeit int
		verdict string
		doubted string
	}{
		"the baseline always crashes":        {[][2]int{{0, crashed}}, 1, crashed, sprt.H1, "the second"},
		"the baseline often crashes":         {level, 3, crashed, sprt.H1, "the second"},
		"the tested engine often crashes":    {ahead[:2], 1, -crashed, sprt.H0, "the first"},
		"the baseline crashes once":          {ahead, 1 << 20, crashed, sprt.H1, ""},
		"the winner wins in spite of itself": {[][2]int{{20, 20}}, 5, -crashed, sprt.H1, ""},
	} {
		for model, bound := range map[string]float64{sprt.Normalized: 20, sprt.Logistic: 20, sprt.Discs: 0.5} {
			// Which engine has Black first depends on the names.
			for _, names := range [][]string{{"a", "b"}, {"b", "a"}} {
				cfg := match(0, names...)
				cfg.SPRT = &sprt.Test{Model: model, Bounds: [2]float64{0, bound}, Alpha: 0.05, Beta: 0.05}
				s := New(coordtest.Apply(t, nil, tournament.Event{Started: cfg}).Latest())
				for rep := int64(0); !s.Complete(); rep++ {
					margins := c.usual[rep%int64(len(c.usual))]
					if rep%c.every == 0 {
						margins[0] = c.forfeit
					}
					s.Add(pairWith(s, 0, rep, margins), Origin{})
				}
				r, doubted := reportOf(t, s), map[string]string{"the first": names[0], "the second": names[1]}[c.doubted]
				said := strings.Contains(r.Text(), "But the forfeits of "+doubted+" could have decided that.")
				if r.SPRT.Verdict != c.verdict || r.SPRT.ForfeitsCouldDecide != (doubted != "") || said != (doubted != "") {
					t.Errorf("%s: %s", name, r.Text())
				}
			}
		}
	}
}

func TestVoidedForfeitsStayVoidInLaterRuns(t *testing.T) {
	// The pairings are a-b, a-c and b-c. In the first both engines forfeit, in the second c does, and in the third nobody.
	margins := [][2]int{{crashed, -crashed}, {crashed, crashed}, {2, -2}}
	for engine, want := range map[string][3]bool{"": {false, false, true}, "a": {false, true, true}, "b": {false, true, true}, "c": {true, false, true}} {
		h := coordtest.Apply(t, nil, tournament.Event{Started: coordtest.Config(2, "a", "b", "c")}, tournament.Event{Ended: &tournament.Ended{State: report.Finished}},
			tournament.Event{VoidedForfeits: &tournament.VoidedForfeits{Engine: engine}})
		if state := h.Latest().State; state != report.Running {
			t.Errorf("the run is %s", state)
		}
		for _, run := range coordtest.Apply(t, h, tournament.Event{Started: coordtest.Config(4, "a", "b", "c")}) {
			s := New(run)
			for pairing, counts := range want {
				pair := pairWith(s, pairing, 0, margins[pairing])
				if before, after := s.Add(pair, Origin{Position: 8}), s.Add(pair, Origin{Position: 10}); before != counts || after == counts {
					t.Errorf("with %q voided, pairing %d of run %d counts %v before and %v after", engine, pairing, run.Number, before, after)
				}
			}
			s = throughSnapshot(t, s)
			if got := [4]int64{s.ForfeitedPairs, s.Engines[0].ForfeitedPairs, s.Engines[1].ForfeitedPairs, s.Engines[2].ForfeitedPairs}; got != [4]int64{2, 1, 1, 1} {
				t.Errorf("the forfeited pairs are %v", got)
			}
		}
	}
}

func TestMostlyForfeitsLookLikeAMismatch(t *testing.T) {
	cfg := coordtest.Config(4, "a", "b")
	cfg.Engines[1] = spec.Engine{Name: "b", Use: "b", Build: spec.Build{Hash: "b"}}
	s := New(coordtest.Apply(t, nil, tournament.Event{Started: cfg}, tournament.Event{Warned: []string{"a worker's"}}).Latest())
	s.Add(pairWith(s, 0, 0, [2]int{crashed, 2}), Origin{})
	if r := reportOf(t, s); r.SuspectEngines != nil || strings.Contains(r.Text(), "mismatch") {
		t.Errorf("half is not most: %s", r.Text())
	}
	s.Add(pairWith(s, 0, 1, [2]int{crashed, crashed}), Origin{})
	r := reportOf(t, s)
	before, after, _ := strings.Cut(r.Text(), "#  Engine")
	if strings.Join(r.SuspectEngines, ",") != "b" || !strings.HasPrefix(r.Warnings[0], "this looks like a mismatch") ||
		!strings.Contains(before, `"outflank engine check"`) || strings.Contains(after, "mismatch") || !strings.Contains(after, "Warning: a worker's") {
		t.Error(r.Text())
	}
}

func TestForfeitsOnTimeGetAdviceAboutTime(t *testing.T) {
	for termination, want := range map[referee.Termination]string{referee.Time: "such as a limit", referee.IllegalMove: "such as another start"} {
		cfg := coordtest.Config(4, "a", "b")
		cfg.Engines[1] = spec.Engine{Name: "b", Use: "b", Build: spec.Build{Hash: "b"}}
		s := New(coordtest.Apply(t, nil, tournament.Event{Started: cfg}).Latest())
		pair := pairWith(s, 0, 0, [2]int{crashed, crashed})
		pair.Games[0].Termination, pair.Games[1].Termination = termination, termination
		s.Add(pair, Origin{})
		if warning := reportOf(t, s).Warnings[0]; !strings.Contains(warning, want) {
			t.Errorf("after forfeits by %v: %s", termination, warning)
		}
	}
}

func TestAModelsForfeitsAreNoMismatch(t *testing.T) {
	cfg := coordtest.Config(4, "a", "b")
	cfg.Engines[1] = spec.Engine{Name: "b", URL: "http://127.0.0.1/v1", Model: spec.Model{Name: "b", Tries: 3}}
	s := New(coordtest.Apply(t, nil, tournament.Event{Started: cfg}).Latest())
	s.Add(pairWith(s, 0, 0, [2]int{crashed, crashed}), Origin{})
	if r := reportOf(t, s); len(r.SuspectEngines) != 1 || !strings.Contains(r.Warnings[0], "more tries") || strings.Contains(r.Text(), "mismatch") {
		t.Error(r.Text())
	}
}
