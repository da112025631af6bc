package contest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const course = `name: course
engines: [{builtin: greedy}]
contest:
  entry: {python: bot.py}
  closes: 2040-05-01T12:00:00Z
`

var closes = time.Date(2040, 5, 1, 12, 0, 0, 0, time.UTC)

// fixture is a contest, with a clock and the events that it has been through.
type fixture struct {
	*Contest
	t       *testing.T
	now     time.Time
	events  []Event
	secrets int
}

func open(t *testing.T, names ...string) *fixture {
	f := &fixture{Contest: New(), t: t, now: closes.Add(-100 * time.Hour)}
	f.do(f.Configure(wire.Caller{}, f.config(), f.draw))
	f.do(f.Invite(rows(names...), f.draw))
	return f
}

func (f *fixture) config(sets ...string) spec.Tournament {
	c, err := config.Load("-", strings.NewReader(course), sets)
	check.NoError(f.t, err)
	return c.Spec
}

func rows(names ...string) (list []wire.Invitee) {
	for _, name := range names {
		list = append(list, wire.Invitee{Name: name})
	}
	return list
}

func (f *fixture) draw() string {
	f.secrets++
	return "secret" + strconv.Itoa(f.secrets)
}

// do applies events as the log gives them back.
func (f *fixture) do(events []Event, err error) {
	f.t.Helper()
	check.NoError(f.t, err)
	for _, e := range events {
		var stored Event
		check.NoError(f.t, json.Unmarshal([]byte(check.JSON(e)), &stored))
		check.NoError(f.t, f.Apply(stored))
		f.events = append(f.events, stored)
	}
}

func (f *fixture) refused(want string) func([]Event, error) {
	return func(_ []Event, err error) {
		f.t.Helper()
		check.Contains(f.t, fmt.Sprint(err), want)
	}
}

func (f *fixture) unchanged(events []Event, err error) {
	f.t.Helper()
	if len(events) > 0 || err != nil {
		f.t.Errorf("got %s, %v", check.JSON(events), err)
	}
}

func (f *fixture) entrant(name string) *Entrant {
	e, err := f.find(name)
	check.NoError(f.t, err)
	return e
}

func (f *fixture) handIn(name, content string) ([]Event, error) {
	files := bundle.Hash([]byte(content))
	return f.Enter(f.entrant(name), wire.Upload{ID: content, Files: files}, Playable{files, f.settings}, f.now)
}

func (f *fixture) pass(name string, version int) {
	f.do([]Event{{Checked: &Checked{Ref: Ref{name, version}}}}, nil)
}

func (f *fixture) live(table Table) Live {
	return Live{f.now, table, func(*Entry) (report.EntryCheck, report.EntryState) { return report.EntryCheck{}, report.EntryWaiting }}
}

// tableOf ranks the engines that are to play in the order of names, where "=" before one is a tie.
func (f *fixture) tableOf(run int, names ...string) Table {
	r := &report.Report{Progress: report.Progress{Name: "course", Run: run}}
	for i, name := range names {
		s := report.Standing{Rank: i + 1, Name: strings.TrimPrefix(name, "="), Record: report.Record{Games: 2}}
		if s.Name != name {
			s.Rank = r.Standings[i-1].Rank
		}
		r.Standings = append(r.Standings, s)
	}
	return NewTable(f.Config, r, f.Tournaments()[0].Engines)
}

func TestARosterIsTakenWholeOrNotAtAll(t *testing.T) {
	f := open(t, "Ann Lee")
	for want, names := range map[string][]string{
		`both "Bob" and "ＢＯＢ"`:    {"Bob", "ＢＯＢ"},
		`house's engine "greedy"`: {"Bob", "Greedy"},
		"entrant 2":               {"Bob", " "},
		"cannot be seen":          {"Bo\u200bb"},
		"limit of 64 characters":  {strings.Repeat("x", 65)},
		"another entrant's alias": {f.entrant("ann lee").Alias},
		"more than 1000 engines":  make([]string, 1001),
	} {
		f.refused(want)(f.Invite(rows(names...), f.draw))
	}
	f.refused("limit of 8 KiB")(f.Invite([]wire.Invitee{{Name: "Bob", Columns: []wire.Column{{Value: strings.Repeat("x", 9000)}}}}, f.draw))
	f.unchanged(f.Invite(rows(" ann  LEE"), f.draw))
	f.do(f.Invite(rows("O'Neil"), f.draw))
	f.unchanged(f.Invite(rows("O’Neil"), f.draw))
	f.refused(`house's engine "ann lee"`)(f.Configure(wire.Caller{}, f.config("engines=[{builtin: greedy, name: ann lee}]"), f.draw))
}

func TestStudentsWhoseNamesLookAlikeAreTwoEntrants(t *testing.T) {
	check.Equal(t, "the entrants", len(open(t, "Ian", "Lan", "lan 0", "Ian O").roster()), 4)
}

func TestAFullContestHasNoAliasTwice(t *testing.T) {
	f := open(t)
	names := make([]string, f.Config.MaxEntrants())
	for i := range names {
		names[i] = "student " + strconv.Itoa(i)
	}
	f.do(f.Invite(rows(names...), f.draw))
	aliases := map[string]bool{}
	for _, e := range f.roster() {
		aliases[e.Alias] = true
	}
	check.Equal(t, "the aliases", len(aliases), len(names))
	f.refused("more than the limit")(f.Invite(rows("one more"), f.draw))
}

func TestALinkEndsWhenItIsReplacedOrItsEntrantIsRemoved(t *testing.T) {
	f := open(t, "ann")
	opens := func(secret string) bool {
		_, err := f.BySecret(secret)
		return err == nil
	}
	f.do(f.handIn("ann", "a"))
	f.pass("ann", 1)
	first := f.entrant("ann").Secret
	f.do(f.ReplaceLink("ann", f.draw))
	second := f.entrant("ann").Secret
	check.Equal(t, "the links that open", []bool{opens(""), opens(first), opens(second)}, []bool{false, false, true})
	f.refused(`did you mean "ann"`)(f.Remove("anne"))
	f.do(f.Remove("ann"))
	f.unchanged(f.Remove("ann"))
	check.Equal(t, "the entries in play", len(f.InPlay()), 0)
	f.do(f.Invite(rows("ann"), f.draw))
	check.Equal(t, "the links that open", []bool{opens(second), opens(f.entrant("ann").Secret)}, []bool{false, true})
	check.Equal(t, "the entries in play", len(f.InPlay()), 1)
}

func TestTheLastGoodEntryPlaysAndEachKeepsItsLastStanding(t *testing.T) {
	f := open(t, "ann")
	f.do(f.handIn("ann", "a"))
	f.unchanged(f.handIn("ann", "a"))
	f.pass("ann", 1)
	table := f.tableOf(7, "greedy", "ann")
	f.do(f.handIn("ann", "b"))
	f.do([]Event{Fail(Ref{"ann", 2}, report.CheckFailure{Cause: "it crashed"})}, nil)
	f.unchanged(f.Replace(table), nil)
	host := f.HostView("http://x/", f.live(table)).Entrants[0]
	check.Equal(t, "the host's line", fmt.Sprint(host.InPlay, " ", host.Problem, " ", host.Link), "1 version 2 failed: it crashed http://x/contests/course/entrants/secret2")

	f.do(f.handIn("ann", "c"))
	f.do(f.handIn("ann", "d"))
	f.pass("ann", 4)
	f.pass("ann", 3)
	f.do(f.Replace(table), nil)
	f.unchanged(f.Replace(table), nil)
	var history []string
	for _, e := range f.EntrantView(f.entrant("ann"), f.live(f.tableOf(8, "ann", "greedy"))).Entries {
		history = append(history, fmt.Sprint(e.State, " ", e.InPlay, " ", e.Run))
	}
	check.Equal(t, "the history", history, []string{"passed true 8", "passed false 0", "failed false 0", "passed false 7"})
}

func TestEntriesAreLimitedInRateAndNumber(t *testing.T) {
	f := open(t, "ann", "bob")
	for i := range MaxEntries {
		if i > 0 && i%RateEntries == 0 {
			f.now = f.now.Add(RatePeriod - time.Second)
			f.refused("try again in 1 minute")(f.handIn("ann", "early"))
			f.now = f.now.Add(time.Second)
		}
		f.do(f.handIn("ann", strconv.Itoa(i)))
		f.do([]Event{Fail(Ref{"ann", i + 1}, report.CheckFailure{Cause: "no", Output: []string{"a traceback"}})}, nil)
	}
	f.refused("limit of 200 entries")(f.handIn("ann", "last"))
	f.do(f.handIn("bob", "a"))
	check.Equal(t, "the tracebacks in memory", strings.Count(check.JSON(f.EntrantView(f.entrant("ann"), f.live(Table{}))), "a traceback"), logsKept)
}

func TestTheFinalWaitsForLaterDeadlinesAndForChecks(t *testing.T) {
	f := open(t, "ann", "bob")
	f.refused("has passed")(f.Extend("bob", f.now, f.now))
	f.refused("before the contest closes")(f.Extend("bob", closes.Add(-time.Hour), f.now))
	f.do(f.Extend("bob", closes.Add(time.Hour), f.now))
	f.now = closes.Add(-time.Nanosecond)
	f.do(f.handIn("ann", "a"))
	f.now = closes
	f.refused("closed at 2040-05-01")(f.handIn("ann", "late"))
	f.unchanged(f.handIn("ann", "a"))
	f.do(f.Close(), nil)
	f.do(f.handIn("bob", "b"))
	f.pass("bob", 1)
	check.Contains(t, f.Awaited(f.now), `the deadline of "bob"`)
	f.now = closes.Add(time.Hour)
	f.refused("takes no more entries")(f.handIn("bob", "late"))
	check.Contains(t, f.Awaited(f.now), "1 check")
	f.pass("ann", 1)
	check.Equal(t, "the final is due", f.FinalDue(f.now), true)

	f.do([]Event{{FinalBegan: new(spec.Openings)}}, nil)
	f.now = closes.Add(-time.Hour) // a clock that was put back
	f.refused("takes no more entries")(f.handIn("ann", "late"))
	f.refused("has begun")(f.Invite(rows("cy"), f.draw))
	f.refused("has begun")(f.Extend("ann", closes.Add(time.Hour), f.now))
	f.refused("has begun")(f.Configure(wire.Caller{}, f.config("contest.closes=2041-01-01T00:00:00Z"), f.draw))
	check.Equal(t, "the final's engines", len(f.Tournaments()[0].Engines), 3)

	f.do(f.End(f.tableOf(1, "bob", "ann", "greedy"), nil), nil)
	f.refused("results are fixed")(f.Remove("ann"))
	f.refused("results are fixed")(f.Configure(wire.Caller{}, f.config("games=6"), f.draw))
	f.do(f.Configure(wire.Caller{}, f.config("contest.table=hidden"), f.draw))
}

func TestAMistypedDateEndsNoContest(t *testing.T) {
	f := open(t, "ann")
	f.now = closes.Add(time.Hour)
	check.Contains(t, f.Awaited(f.now), "nobody has handed in")
	f.do(f.Configure(wire.Caller{}, f.config("contest.closes=2041-01-01T00:00:00Z"), f.draw))
	f.do(f.handIn("ann", "a"))
}

func TestOnlyTheHostSeesWhoIsBehindAnAlias(t *testing.T) {
	f := open(t, "ann", "bob", "cyd")
	for _, name := range f.names() {
		f.do(f.handIn(name, name))
		f.pass(name, 1)
	}
	live, ann, bob := f.live(f.tableOf(1, "greedy", "bob", "=cyd", "ann")), f.entrant("ann"), f.entrant("bob")
	for _, table := range []string{spec.TableAliases, spec.TableHidden} {
		f.do(f.Configure(wire.Caller{}, f.config("contest.table="+table), f.draw))
		own := f.EntrantView(ann, live)
		if text := check.JSON([]any{own, f.PublicView(nil, live)}); strings.Contains(text, "bob") || strings.Contains(text, "secret") {
			t.Errorf("%s: ann sees %s", table, text)
		}
		check.Equal(t, "ann's rank", own.Standing.Rank, 3)
		check.Equal(t, "bob's name in games", f.Viewer(ann).Names["bob"], bob.Alias)
		_, _, err := f.Opponent(ann, "bob")
		f.refused("has no bot")(nil, err)
		key, _, _ := f.Opponent(ann, bob.Alias)
		check.Equal(t, table+": bob can be played", key == "bob", table == spec.TableAliases)
		check.Equal(t, table+": the table is shown", len(own.Contest.Standings) == 4, table == spec.TableAliases)
	}
	var ranks []string
	for _, line := range f.HostView("", live).Contest.Standings {
		ranks = append(ranks, fmt.Sprint(line.Name, line.Rank))
	}
	check.Equal(t, "the host's table", ranks, []string{"greedy0", "bob1", "cyd1", "ann3"})
}

func TestAnEntrantSeesTheirMarksButNotTheRostersColumns(t *testing.T) {
	f := open(t)
	f.do(f.Invite([]wire.Invitee{{Name: "ann", Columns: []wire.Column{{Heading: "rank", Value: "private"}}}}, f.draw))
	f.do(f.End(Table{}, nil), nil)
	check.Contains(t, check.JSON(f.Results(nil, f.now)), "private")
	if marks := check.JSON(f.EntrantView(f.entrant("ann"), f.live(Table{})).Marks); strings.Contains(marks, "private") || !strings.Contains(marks, "total") {
		t.Error(marks)
	}
}

func TestAnyOneEventCanBeLostToDamage(t *testing.T) {
	whole := open(t, "ann", "bob")
	whole.do(whole.handIn("ann", "a"))
	whole.pass("ann", 1)
	whole.do(whole.handIn("ann", "b"))
	whole.pass("ann", 2)
	for lost := range whole.events {
		f := &fixture{Contest: New(), t: t, now: whole.now, secrets: 100}
		f.do(whole.events[:lost], nil)
		f.do(whole.events[lost+1:], nil)
		f.do(f.Configure(wire.Caller{}, f.config(), f.draw))
		f.do(f.Invite(rows("ann", "bob"), f.draw))
		host := f.HostView("", f.live(Table{}))
		if ann := host.Entrants[0]; len(host.Entrants) != 2 || ann.InPlay == 0 || ann.Link == "" || ann.Alias == "" {
			t.Errorf("without event %d, the host sees %s", lost, check.JSON(host.Entrants))
		}
	}
}

func TestTheOrderOfTiedAliasesSaysNothingOfTheirNames(t *testing.T) {
	f := open(t, "ann", "bob", "cyd")
	f.do(f.Configure(wire.Caller{}, f.config("contest.table=aliases"), f.draw))
	f.do(f.handIn("ann", "a"))
	f.pass("ann", 1)
	shown := func(names ...string) report.ContestView { return f.PublicView(nil, f.live(f.tableOf(1, names...))) }
	check.Equal(t, "the table", shown("greedy", "ann", "=bob", "=cyd"), shown("greedy", "cyd", "=bob", "=ann"))
}

func TestTimesAreShownInAZoneThatIsAnOffset(t *testing.T) {
	f := open(t, "ann")
	f.do(f.Configure(wire.Caller{}, f.config(`contest.time_zone="+01:00"`), f.draw))
	f.now = closes
	f.refused("closed at 2040-05-01 13:00 +01:00")(f.handIn("ann", "late"))
	v := f.Summary(f.live(Table{}))
	check.Equal(t, "closes", v.TimeText(v.Closes), "2040-05-01 13:00 +01:00")
}
