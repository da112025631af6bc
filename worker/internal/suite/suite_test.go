package suite

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// ending has 12 empty squares, and g1 is best at -14.
const ending = "OOOOO--OOOOOOOXX-OXXOXXXXXOXXXXOXXXOXXOOXX--OXOOX--OXO----OOOOO- X"

func parse(t *testing.T, line string) *record.Game {
	t.Helper()
	for g, err := range record.ReadOBF(strings.NewReader(line)) {
		check.NoError(t, err)
		return g
	}
	return nil
}

func TestAMovesLossIsTheSameHoweverTheFileScoresIt(t *testing.T) {
	all := engine.Judge(t.Context(), parse(t, ending).Start, engine.Limit{Depth: judge.SolveEmpties})
	full := &record.Game{Start: parse(t, ending).Start}
	for _, v := range all {
		full.Scores = append(full.Scores, record.Score{Move: v.Move, Lead: int(v.Discs)})
	}
	for _, line := range []string{ending, ending + " -14", ending + "; G1:-14", string(record.AppendOBF(nil, full))} {
		for _, s := range append(full.Scores, record.Score{Move: noMove, Lead: -64}) {
			var r Result
			check.NoError(t, r.score(t.Context(), parse(t, line), s.Move, 12))
			if r.DiscsLost != -14-s.Lead || r.Best != (s.Lead == -14) || r.BestScore != -14 || !r.Exact || r.BeatsFile {
				t.Errorf("%s: move %d, worth %d, gives %+v", line, s.Move, s.Lead, r)
			}
		}
	}
}

func TestOpinionsAreMarked(t *testing.T) {
	start := board.Othello.Start().String()
	d3, _ := board.ParseSquare("d3")
	for line, want := range map[string]Result{
		start:                     {Best: true},
		start + " +0":             {Best: true},
		start + "; F5:+40":        {Best: true}, // not a loss of 40, which would compare two judges
		start + "; F5:+2; D3:-1;": {DiscsLost: 3, Exact: true},
		start + "; F5:+2; D3:-1; % outflank scores=estimated": {DiscsLost: 3},
	} {
		var r Result
		check.NoError(t, r.score(t.Context(), parse(t, line), d3, 24))
		check.Equal(t, line, Result{Best: r.Best, DiscsLost: r.DiscsLost, Exact: r.Exact}, want)
	}
}

func TestAMoveThatBeatsTheFileLosesNothing(t *testing.T) {
	g1, _ := board.ParseSquare("g1")
	var r Result
	check.NoError(t, r.score(t.Context(), parse(t, ending+" -20"), g1, 12))
	check.Equal(t, "result", r, Result{Best: true, BestMove: "g1", BestScore: -14, Exact: true, BeatsFile: true})
}

func TestExpectations(t *testing.T) {
	r := &Report{Positions: 10, Best: 7, DiscsLost: 12, Seconds: 2, SlowestSeconds: 0.5}
	for text, want := range map[string]string{
		"best=7 best>=70% discs-lost<=12 time=2s slowest=500ms": "",
		"best=8":        "best is 7, and should be at least 8",
		"best=70.5%":    "best is 7 of 10, and should be at least 70.5%",
		"discs_lost=11": "discs_lost is 12, and should be at most 11",
		"time=1.5s":     "time is 2s, and should be at most 1.5s",
		"slowest=0.4s":  "slowest is 0.5s, and should be at most 0.4s",
	} {
		e, err := ParseExpectations(strings.Fields(text))
		check.NoError(t, err)
		check.Equal(t, text, strings.Join(e.Unmet(r), "; "), want)
	}
	r.Forfeits, r.Skipped = 1, 2
	for text, want := range map[string]int{"": 0, "best=1": 2, "forfeits=1": 1, "forfeits=10% skipped=2": 0} {
		e, _ := ParseExpectations(strings.Fields(text))
		check.Equal(t, "unmet of "+text, len(e.Unmet(r)), want)
	}
	for _, text := range []string{"h1", "best", "best<=3", "time>=1s", "best=-1", "best=101%", "best=NaN%", "time=5", "discs_lost=5%", "elo=3"} {
		if _, err := ParseExpectations([]string{text}); !input.IsError(err) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
