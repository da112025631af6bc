package query

import (
	"fmt"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestSearchingTheTestLog(t *testing.T) {
	s := &store{t: t}
	s.Service = New(Sources{Tournaments: s})
	for _, run := range []report.LoggedRun{
		{Name: "match", Run: 12, Author: "Ann", Note: "Späte Züge", Verdict: "h1", Commits: []report.EngineCommit{{Commit: spec.Commit{Hash: "add1234bad", Subject: "Prune more"}}}},
		{Name: "match", Run: 1, Author: "bob", Note: "planning", Verdict: "h0"},
		{Name: "league", Run: 3, State: report.Failed},
	} {
		s.lines = append(s.lines, &journal.RunLine{Logged: scoring.Logged{LoggedRun: run}})
	}
	for search, want := range map[string]string{
		"": "12 1 3 ", "MATCH": "12 1 ", "match@1": "1 ", "ann": "12 1 ", "author:ann": "12 ", "h0": "1 ", "verdict:h1 prune": "12 ", "h1 bob": "",
		"ZU\u0308GE": "12 ", "ADD12": "12 ", "add": "", "1234": "", "failed": "3 ", ".*": "",
		"not:match": "3 ", "match not:author:ann": "1 ",
	} {
		got := ""
		for _, run := range ask[api.Page[report.LoggedRun]](s, api.Query{Topic: api.OfTestLog, Search: search, Window: api.Window{Limit: 5}}).Items {
			got += fmt.Sprint(run.Run, " ")
		}
		check.Equal(t, "the runs for "+search, got, want)
	}
}

// measure returns the line of a match in which the commit of a day wins so many of its pairs, and loses the rest.
func measure(t *testing.T, day int, won, pairs int64, change func(c *spec.Tournament, main, opponent *spec.Engine)) *journal.RunLine {
	c := coordtest.Config(2*pairs, "fixed", "main")
	c.Format, c.Engines[1].Files = spec.Match, fmt.Sprint(day)
	c.Engines[1].Commit = &spec.Commit{Hash: fmt.Sprint("hash", day), Date: time.Unix(int64(day)*86400, 0), OnMain: true}
	if change != nil {
		change(c, &c.Engines[1], &c.Engines[0])
	}
	score := scoring.New(coordtest.Apply(t, nil, tournament.Event{Started: c}).Latest())
	pairing := score.Plan().Pairings[0]
	for rep := range pairs {
		margin := map[bool]int{true: 10, false: -10}[(rep < won) == (pairing.Engines[0] == 1)]
		pair := coordtest.Play(t, c, pairing.Key, rep)
		pair.Games[0].Margin, pair.Games[1].Margin = margin, -margin
		pair.Games[0].Termination, pair.Games[1].Termination = referee.Normal, referee.Normal
		score.Add(pair, scoring.Origin{Position: 10})
	}
	return &journal.RunLine{Logged: score.Logged()}
}

func TestThePlotOfTheMainBranchComparesOnlyLikeWithLike(t *testing.T) {
	lines := []*journal.RunLine{
		measure(t, 2, 1, 2, nil), // a shorter run of the next commit
		measure(t, 2, 6, 8, nil),
		measure(t, 1, 2, 8, func(c *spec.Tournament, _, opponent *spec.Engine) { c.Seed, opponent.Name = 7, "renamed" }),
		measure(t, 3, 4, 8, func(_ *spec.Tournament, main, _ *spec.Engine) { main.Limit.Depth = 9 }),
		measure(t, 4, 4, 8, func(_ *spec.Tournament, _, opponent *spec.Engine) { opponent.Builtin = "greedy" }),
		measure(t, 5, 4, 8, func(_ *spec.Tournament, main, _ *spec.Engine) { main.Commit.OnMain = false }),
		measure(t, 6, 4, 8, func(_ *spec.Tournament, main, _ *spec.Engine) { main.Commit.Modified = true }),
		measure(t, 7, 4, 8, func(_ *spec.Tournament, _, opponent *spec.Engine) {
			opponent.Files, opponent.Commit = "patch", &spec.Commit{}
		}),
	}
	plotted := func(m api.MainBranch) (points []string) {
		for _, c := range m.Commits {
			points = append(points, fmt.Sprintf("%s %.0f in %d", c.Commit.Hash, *c.Elo+0, c.Games))
		}
		return points
	}
	m := mainBranchOf(lines, "")
	check.Equal(t, "the first plot", plotted(m), []string{"hash1 -191 in 16", "hash2 191 in 16"})
	check.Equal(t, "the opponents", len(m.Opponents), 3)
	check.Equal(t, "the second's conditions", m.Opponents[1].About, "depth 9")
	check.Equal(t, "the third's commit", mainBranchOf(lines, m.Opponents[2].ID).Commits[0].Commit.Hash, "hash4")
	check.Equal(t, "a long history", spread([]int{0, 1, 2, 3, 4, 5, 6}, 3), []int{0, 3, 6})
}
