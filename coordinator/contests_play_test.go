package coordinator

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAnEntryThatHasPlayedAndNoLongerBuildsLeavesNoGamesInTheFinal(t *testing.T) {
	c := openCourse(t, Options{Alone: true}, "ann", "bob")
	must(t, c.open(wire.Caller{}, "contest.marks=[works: 1]", "contest.final_games=20"))
	anns := c.enter("ann", "a")
	c.enter("bob", "b")
	ask[report.HostView](c, wire.ContestRequest{Action: wire.ContestClose})
	c.workUntil("ann has played in the final", func() bool {
		v := c.entrant("ann")
		return v.Contest.State == report.ContestFinal && v.Contest.PlannedGames == 60 && v.Standing != nil
	})
	c.unstartable[anns], c.failedStep = true, wire.StepBuild
	must(t, c.open(wire.Caller{}, "contest.marks=[works: 1]", "contest.final_games=22"))
	c.playFinal()
	check.Contains(t, check.JSON(c.results().Rows), `["ann","","0"`, "did not build", `["bob","1","1"`)
	check.Equal(t, "bob's games", c.entrant("bob").Standing.Games, 22)
}

func TestNoEntryFailsWhileNoneStarts(t *testing.T) {
	c := openCourse(t, Options{Alone: true}, "ann", "bob")
	c.unstartable[c.enter("ann", "a")], c.unstartable[c.enter("bob", "b")] = true, true
	ask[report.HostView](c, wire.ContestRequest{Action: wire.ContestClose})
	c.workUntil("the final has lost both three times", func() bool {
		v, _ := c.drivers.View(t.Context(), "course.final")
		return v != nil && v.History.Latest().Revision >= 7
	})
	clear(c.unstartable)
	c.playFinal()
	check.Equal(t, "the working entries", c.host().Contest.Playing, 2)
}

func TestAnAdaptiveContestRanksALateEntryToo(t *testing.T) {
	c := openCourse(t, Options{}, "ann", "bob")
	must(t, c.open(wire.Caller{}, "format=adaptive", "games=8", "contest.final_games=8"))
	for _, name := range []string{"ann", "bob"} {
		c.enter(name, name)
		c.workUntil(name+" is in the standings", func() bool { return c.entrant(name).Standing != nil })
	}
	c.playFinal()
	for _, row := range c.results().Rows {
		if row[1] == "" || !strings.Contains(row[4], " drawn, ") {
			t.Errorf("no rank or no evidence in %q", row)
		}
	}
}

func TestEntriesGetTheHostsNewFiles(t *testing.T) {
	c := openCourse(t, Options{}, "ann")
	c.enter("ann", "a")
	c.playStandings(2)
	config := c.config()
	config.Contest.Entry.Files = c.store("lib.py", "new")
	_, err := c.submit(wire.Caller{}, config)
	must(t, err)
	c.workUntil("ann plays with both files", func() bool {
		v, err := c.drivers.View(t.Context(), "course")
		must(t, err)
		list, err := c.conn.File(t.Context(), v.History.Latest().Spec.Engines[1].Files)
		must(t, err)
		files, err := bundle.Decode(list)
		must(t, err)
		return len(files) == 2 && v.Progress.Games == 2
	})
	check.Equal(t, "ann's versions", len(c.entrant("ann").Entries), 1)
}

func TestAFormerLeaderCannotAppendToAContest(t *testing.T) {
	c := openCourse(t, Options{Offline: true}, "ann")
	p, err := c.contests.Progress(wire.Caller{}, "course")
	must(t, err)
	successor := store.NewContest(t.Context(), c.journal, p.ID, "course", func() error { return nil })
	must(t, successor.Update(func(*contest.Contest) ([]contest.Event, error) { return []contest.Event{{Served: new("")}}, nil }))
	before := logLength(t, c.conn)
	if _, err := c.contests.Handle(wire.Caller{}, wire.ContestRequest{Action: wire.ContestClose, Contest: "course"}); err == nil {
		t.Error("the former leader closed the contest")
	}
	check.Equal(t, "the log's length", logLength(t, c.conn), before)
}

func TestAnOldVersionsGamesStayReadable(t *testing.T) {
	c := openCourse(t, Options{}, "ann")
	c.enter("ann", "a")
	c.playStandings(2)
	games := func() string {
		a, err := c.query(wire.Caller{}, api.Query{Topic: api.OfGames, Run: "course@1", Entrant: "ann", Window: api.Window{Limit: 10}})
		must(t, err)
		return string(a.Body)
	}
	before := games()
	check.Contains(t, before, `"ann"`)
	c.restart(Options{Alone: true})
	v, err := c.drivers.View(t.Context(), "course")
	must(t, err)
	for i := range tournament.ContestRunsKept {
		later := v.History[0].Spec
		later.Seed += int64(i + 1)
		_, err := c.drivers.SubmitForContest(later)
		must(t, err)
	}
	check.Equal(t, "the first run is trimmed", v.Driver.View().History[0].Trimmed(), true)
	check.Equal(t, "its games", games(), before)
	r, err := v.Driver.Report(t.Context(), 1, scoring.ReportOptions{})
	must(t, err)
	check.Equal(t, "the games in its report", r.Games, 2)
}

func TestAnUploadThatWasTakenIsKnownAfterTheClose(t *testing.T) {
	c := openCourse(t, Options{Offline: true}, "ann")
	request := wire.ContestRequest{Action: wire.ContestEnter, Secret: c.secrets["ann"], Upload: wire.Upload{ID: "once", Files: c.store("bot.py", "a")}}
	ask[report.Entry](c, request)
	ask[report.HostView](c, wire.ContestRequest{Action: wire.ContestClose})
	request.Action = wire.ContestMayEnter
	check.Equal(t, "its version", ask[report.Entry](c, request).Version, 1)
}
