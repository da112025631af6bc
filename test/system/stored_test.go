package system

import (
	"archive/zip"
	"net/http"
	"os"
	"strings"
	"testing"
)

// Each testdata/formatN.zip is a data directory in which this config was run with
// each of the settings below. Never make one again: it stands for what users have.
const storedConfig = "name: t\ngames: 6\nengines: [{builtin: random}, {builtin: greedy}]\n"

var storedRuns = map[string][]string{
	"format1": {"name=default", "name=book openings.file=book.txt", "name=walk openings.random=20 rules=reversi"},
	"format2": {
		"name=sprt openings.random=8 format=match games=1000 sprt.bounds=[0,100]", "name=swiss openings.random=8 format=swiss rounds=2",
		"name=pool openings.random=8 format=adaptive adaptive.budget=80", "name=solved adjudicate.empties=8 openings.file=book.obf",
	},
}

func storedDesk(t *testing.T) *desk {
	d := deskWith(t, storedConfig)
	d.write("book.txt", "f5d6\nf5f6\nf5f4\n")
	d.write("book.obf", setUpPositions)
	d.setUp = true
	return d
}

func (d *desk) withStore(name string) *desk {
	d.Helper()
	archive, err := zip.OpenReader("testdata/" + name + ".zip")
	must(d, err)
	defer archive.Close()
	must(d, os.CopyFS(d.path("outflank-data"), archive))
	return d
}

func sets(settings string) (args []string) {
	for setting := range strings.FieldsSeq(settings) {
		args = append(args, "--set", setting)
	}
	return args
}

// testdata/format3.zip has a coordinator's club, and a schedule that was stopped after its second run.
func TestAStoredClub(t *testing.T) {
	c := newCluster(newDesk(t).withStore("format3"), false)
	s := c.coordinator.site()
	equal(t, "the ladder", s.ladder(), []string{"Bob", "Ann"})
	contains(t, s.text("/ladder/claims"), `"by":"Ann"`, `"disputed":true`)
	contains(t, s.text("/daily"), `"winner":"Bob"`, `"entrants":["Ann"]`)
	finished, check := fetch[game](s, "/ladder/export"), s.checker()
	equal(t, "the finished game", finished.Moves, "d3c3b3b2")
	for route, op := range s.operations() {
		if path, ok := strings.CutPrefix(route, "GET "); ok && (strings.HasPrefix(path, "/ladder") || path == "/rooms" || path == "/daily") {
			text, header := s.expect(http.StatusOK, http.MethodGet, "/api/v1"+strings.NewReplacer("{id}", finished.ID, "player", "player?player=Ann").Replace(path), "")
			check(op, "200", text, header)
		}
	}
	ann := s.field(s.post(http.StatusOK, "/members/sign-in", `{"name": "Ann", "password": "correct horse"}`, ""), "token")
	for _, room := range fetch[page[struct{ ID, Title string }]](s, "/rooms").Items {
		if room.Title == "Ann’s room" {
			a, guest := s.visit(room.ID, asMember(ann)), s.visit(room.ID, guestNamed("guest"))
			equal(t, "the game in progress", a.Table.Moves, "d3c3b3")
			playUpTo(4, a, guest)
			ann = ""
		}
	}
	equal(t, "the room was found", ann, "")
	status := c.status().Tournaments[0]
	equal(t, "the schedule", []any{status.Run, status.Games, status.NextRun.IsZero()}, []any{2, int64(4), true})
	contains(t, s.text("/tournaments/t/config.yaml"), "seed: 1\n", "level: 1", "time_zone: Asia/Tokyo")
}

func TestStoredFormat(t *testing.T) {
	for format, runs := range storedRuns {
		old, fresh := storedDesk(t).withStore(format), storedDesk(t)
		for _, run := range runs {
			p, storedReport, stored := old.play(sets(run)...)
			p.said(": nothing to play, ")
			// A run keeps the default openings of its day.
			_, r, games := fresh.play(sets(strings.Replace(run, "=default", "=default openings.random=8", 1))...)
			equal(t, "games", stored, games)
			equal(t, "report", storedReport, r)
			if !strings.Contains(run, "format=") {
				_, _, more := old.play(sets(run + " games=8")...)
				equal(t, "the first of more games", more[:6], stored)
			}
		}
	}
}

// testdata/search1.zip has runs of version 1 of search: this config, and "cut", which was interrupted.
func TestRunsOfAnEarlierBuiltinStayApart(t *testing.T) {
	d := deskWith(t, "name: t\ngames: 6\nopenings: {random: 8}\nengines: [{builtin: search, limit: {depth: 2}}, {builtin: greedy}]\n").withStore("search1")
	p, r, fresh := d.play()
	p.said("t@2: 6 games to play")
	equal(t, "the run", r.Run, 2)
	d.run(0, "export", "t@1", "--out", "old.jsonl")
	var margins []int
	for i, g := range d.games("old.jsonl") {
		if margins = append(margins, g.Margin); g.ID == fresh[i].ID {
			t.Errorf("both versions have a game %s", g.ID)
		}
	}
	equal(t, "the stored margins", margins, []int{56, -42, 50, -52, 30, -44})

	c := newCluster(d, false)
	c.worker("w")
	c.awaitReason("needs version 1 of the built-in search; run the same Outflank everywhere, and submit the config again")
	_, r, _ = d.finish(c.submitAndWait("--set", "name=cut"))
	equal(t, "the run that follows it", r.Run, 2)
	equal(t, "the interrupted run's games", c.as("admin", "status", "cut@1", "--json").wait(0).report().Games, 2)
}
