package coordinator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAContestIsPlayedFixedAndDeleted(t *testing.T) {
	c := openCourse(t, Options{PublicURL: "https://example.org"}, "ann", "bob", "cy")
	c.enter("ann", "same")
	c.enter("bob", "same")
	c.playStandings(6)
	c.enter("ann", "better")
	c.workUntil("ann's second version has played", func() bool {
		entries := c.entrant("ann").Entries
		return entries[0].Standing != nil && entries[0].Standing.Games == 4 && entries[1].Standing.Games == 4
	})
	c.playFinal()
	results := c.results()
	check.Contains(t, check.JSON(results), `"state":"over"`, " drawn, ", `["cy","","0"`)
	check.Equal(t, "the final's games and the marks'", c.host().Contest.Games, 6+8)
	refusedFor(t, "results are fixed")(c.void(wire.Caller{}, wire.VoidRequest{Run: "course.final", Worker: "w"}))
	lines, err := c.drivers.TestLog(t.Context())
	must(t, err)
	check.Equal(t, "the test log's lines", len(lines), 0)

	before := logLength(t, c.conn)
	for _, options := range []Options{{Offline: true}, {ReadOnly: true}, {Alone: true}, {}} {
		c.restart(options)
		check.Equal(t, "the results", c.results(), results)
		check.Contains(t, c.host().Entrants[0].Link, "https://example.org/contests/course/entrants/"+c.secrets["ann"])
	}
	must(t, c.open(wire.Caller{}))
	check.Equal(t, "the log's length", logLength(t, c.conn), before)

	preview := func(name string) (report.Removal, error) {
		return broker.Call[report.Removal](t.Context(), c.conn, wire.RemovalPreviewSubject, wire.RemovalPreviewRequest{Tournament: name})
	}
	refusedFor(t, `a part of contest "course"`)(preview("course.final"))
	if pruned, err := preview(""); err != nil || len(pruned.Tournaments) > 0 {
		t.Errorf("prune would remove %+v, %v", pruned, err)
	}
	plan, err := preview("course")
	must(t, err)
	check.Contains(t, plan.Text(), "a contest (over) with 3 entrants")
	call[[]string](t, c.conn, wire.RemoveSubject, plan)
	check.Equal(t, "the log's length", logLength(t, c.conn), 0)
	must(t, c.open(wire.Caller{}))
	check.Equal(t, "the entrants of its namesake", c.host().Contest.Entrants, 0)
}

func TestAContestsNamesAndGamesAreItsHosts(t *testing.T) {
	c := openCourse(t, Options{}, "ann")
	admin, eve := wire.Caller{}, wire.Caller{Role: wire.Author, Name: "eve"}
	refusedFor(t, "no standings until")(c.report(admin, wire.ReportRequest{Run: "course"}))
	c.enter("ann", "a")
	c.playStandings(2)
	for _, name := range []string{"course", "course.final", "course.greedy.marks"} {
		match := *coordtest.Config(2, "a", "b")
		match.Name, match.OfContest = name, "course"
		refusedFor(t, `belongs to contest "course"`)(c.submit(admin, match))
	}
	more := *coordtest.Config(2, "a", "b")
	more.Name = "course"
	refusedFor(t, "cannot add")(c.drivers.Add(admin, more))
	more.Name = "other.final"
	call[report.Progress](t, c.conn, wire.SubmitSubject, more)
	refusedFor(t, `"other.final", which a tournament has`)(nil, c.open(admin, "name=other"))
	refusedFor(t, `which contest "course" has`)(nil, c.open(admin, "name=course.final"))

	refusedFor(t, "somebody else's contest")(nil, c.open(eve))
	refusedFor(t, "only the host")(c.contests.Handle(eve, wire.ContestRequest{Action: wire.ContestHostView, Contest: "course"}))
	refusedFor(t, "only an admin")(c.contests.Handle(eve, wire.ContestRequest{Action: wire.ContestViewerOf, Contest: "course"}))
	refusedFor(t, "only the host")(c.setState(eve, wire.StateRequest{Run: "course", State: "paused"}))
	refusedFor(t, "only its host")(c.report(eve, wire.ReportRequest{Run: "course"}))
	refusedFor(t, "only its host")(c.progress(eve, "course@1"))
	must(t, c.open(eve, "name=hers"))
	status, err := c.status(eve, struct{}{})
	must(t, err)
	check.Equal(t, "the tournaments and contests that eve sees", []int{len(status.Tournaments), len(status.Contests)}, []int{1, 2})
}

func TestAnEntryThatNoLongerStartsGivesWayToTheLastGoodOne(t *testing.T) {
	c := openCourse(t, Options{Alone: true}, "ann")
	c.enter("ann", "good")
	c.playStandings(2)
	c.unstartable[c.enter("ann", "flaky")] = true
	c.playFinal()
	entries := c.entrant("ann").Entries
	check.Contains(t, check.JSON(entries[0]), `"state":"failed"`, "it exited")
	check.Equal(t, "version 1 plays", entries[1].InPlay, true)
	check.Equal(t, "ann's rank", c.results().Rows[0][1], "1")
}

func TestTheFinalWaitsForAHouseEngineThatDoesNotStart(t *testing.T) {
	c := openCourse(t, Options{Alone: true}, "ann")
	c.enter("ann", "a")
	c.unstartable[""] = true
	ask[report.HostView](c, wire.ContestRequest{Action: wire.ContestClose})
	c.workUntil("the host is told", func() bool { return strings.Contains(c.host().Reason, `engine "greedy" did not start`) })
	check.Equal(t, "the state", c.host().Contest.State, report.ContestFinal)
	clear(c.unstartable)
	c.playFinal()
	check.Equal(t, "the games", c.host().Contest.Games, 2+4)
}

func TestAContestWithoutEntriesEnds(t *testing.T) {
	c := openCourse(t, Options{}, "ann")
	c.playFinal()
	check.Contains(t, check.JSON(c.results().Rows), "has handed in nothing")
}

func TestAPauseOutlastsNewEntriesAndCoversTheFinal(t *testing.T) {
	c := openCourse(t, Options{}, "ann", "bob")
	c.enter("ann", "a")
	c.playStandings(2) // complete standings can be paused too
	setState := func(state report.State) {
		call[report.Progress](t, c.conn, wire.StateSubject, wire.StateRequest{Run: "course", State: string(state)})
	}
	setState(report.Paused)
	c.enter("bob", "b")
	c.workUntil("the pause is shown", func() bool {
		v := c.host()
		return v.Contest.Playing == 2 && strings.Contains(v.Reason, `"course" is paused`)
	})
	setState(report.Running)
	c.playStandings(6)

	ask[report.HostView](c, wire.ContestRequest{Action: wire.ContestClose})
	check.Eventually(t, "the final and its gauntlet begin", func() bool { return len(c.drivers.Assignments(wire.Heartbeat{})) == 2 })
	setState(report.Cancelled)
	c.restart(Options{})
	c.workUntil("the cancel is shown", func() bool { return strings.Contains(c.host().Reason, `"course.final" is cancelled`) })
	check.Equal(t, "the runs in play", len(c.drivers.Assignments(wire.Heartbeat{})), 0)
	setState(report.Running)
	c.playFinal()
}

func TestOnlyAContestThatIsSubmittedPlaysOnALoneCoordinator(t *testing.T) {
	c := openCourse(t, Options{Alone: true}, "ann", "bob")
	c.enter("ann", "a")
	c.workUntil("the standings begin", func() bool { return len(c.beat.Offers) > 0 })
	c.enter("bob", "a")
	for _, options := range []Options{{ReadOnly: true}, {Offline: true}, {Alone: true}} {
		c.restart(options)
		before, host := logLength(t, c.conn), c.host()
		c.work()
		check.Equal(t, fmt.Sprintf("with %+v, the reason, the work and the log's length", options),
			[]any{host.Reason, len(c.beat.Offers) + len(c.beat.Checked), logLength(t, c.conn)}, []any{report.Stopped, 0, before})
		check.Equal(t, "the planned games", host.Contest.PlannedGames, 2)
	}
	must(t, c.open(wire.Caller{}, "games=4"))
	c.playStandings(12)
	check.Eventually(t, "the identical files are flagged", func() bool { return len(c.host().Alike) > 0 })
	c.restart(Options{ReadOnly: true})
	refusedFor(t, "only being browsed")(c.contests.Handle(wire.Caller{}, wire.ContestRequest{Action: wire.ContestClose, Contest: "course"}))
}

func TestADamagedContestIsNamedAndRepaired(t *testing.T) {
	c := openCourse(t, Options{Offline: true}, "ann")
	c.enter("ann", "lost")
	lost := logLength(t, c.conn)
	c.enter("ann", "kept")
	stream, err := c.conn.JS.Stream(t.Context(), wire.LogStream)
	must(t, err)
	must(t, stream.DeleteMsg(t.Context(), lost))
	files, err := c.conn.JS.Stream(t.Context(), "OBJ_"+wire.FileBucket)
	must(t, err)
	bucket, err := c.conn.JS.ObjectStore(t.Context(), wire.FileBucket)
	must(t, err)
	info, err := bucket.GetInfo(t.Context(), bundle.Hash([]byte("kept")))
	must(t, err)
	must(t, files.Purge(t.Context(), jetstream.WithPurgeSubject("$O."+wire.FileBucket+".C."+info.NUID)))

	c.restart(Options{Offline: true})
	check.Contains(t, c.contests.List()[0].Error, `contest "course" is damaged`)
	refusedFor(t, "damaged")(nil, c.open(wire.Caller{}))
	c.Close()
	found, err := Verify(t.Context(), c.conn)
	must(t, err)
	check.Contains(t, found.Text(), `contest "course" is damaged`, `contest "course" needs an entry's file`)
	must(t, found.Repair(t.Context(), c.conn))
	found, err = Verify(t.Context(), c.conn)
	must(t, err)
	must(t, found.Err())
	check.Contains(t, found.Text(), "1 contest")
	c.restart(Options{})
	c.enter("ann", "kept")
	c.playStandings(2)
	check.Equal(t, "ann's versions", len(c.entrant("ann").Entries), 2)
}
