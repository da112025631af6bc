package system

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// Each example is cut down, run once in peace, and once with a kill every so often.
func TestEveryFormatRunsFromItsExampleAndSurvivesKills(t *testing.T) {
	for name, c := range map[string]struct{ settings, want string }{
		"gauntlet": {"games=40", "1  search 3"},
		"sprt":     {"engines.new.limit.nodes=120 engines.old.limit.nodes=100", "H1 is accepted"},
		"swiss":    {"games=40", "Buchholz"},
		"knockout": {"games=40", "(bye)"},
		"ladder":   {"games=40", "1  search 3"},
		"adaptive": {"adaptive.precision=60", "1,000  1000 nodes"},
		"tune":     {"games=4000", "    params: {discs: "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config, err := os.ReadFile(filepath.Join(testenv.Root(t), "configs", name+".yaml"))
			must(t, err)
			calm, began := deskWith(t, string(config)), time.Now()
			_, wantReport, want := calm.play(sets(c.settings + " name=t")...)
			took, rng := time.Since(began), rand.New(rand.NewPCG(1, 1))
			contains(t, calm.run(0, "status", "t").stdout.String(), c.want)
			d := deskWith(t, string(config))
			for slots := range 5 {
				p := d.start(append(sets(c.settings+" name=t"), "run", "t.yaml", "--slots", fmt.Sprint(1+slots))...)
				time.Sleep(time.Duration(rng.Int64N(int64(took / 2))))
				p.kill()
			}
			_, r, games := d.play(sets(c.settings + " name=t")...)
			equal(t, "games", games, want)
			equal(t, "report", r, wantReport)
		})
	}
}

func TestAContestStartsAnewAndGoesOnWithoutABrokenEngine(t *testing.T) {
	d := deskWith(t, fmt.Sprintf("format: knockout\ngames: 4\nengines: [{name: top, command: ['%s', dies-at-start]}, {builtin: search}, {builtin: positional}, {builtin: greedy}]", testBot(t)))
	_, r, _ := d.play()
	if len(r.Withdrawn) != 1 || r.Rounds[0].Matches[0].Winner != "greedy" || r.Standings[0].Name != "search" {
		t.Error(r.Text())
	}
	p, _, _ := d.play()
	p.said("nothing to play")
	p, _, _ = d.play("--set", "games=6")
	p.said("t@2: 18 games to play\n")
}

// The bot is the better the nearer its argument is to 7.
func TestATuneOfAProgramFindsItsOptimum(t *testing.T) {
	t.Parallel()
	d := deskWith(t, fmt.Sprintf(`format: tune
games: 1200
tune: {params: {x: {min: 0, max: 20, step: 2}}}
engines: [{name: bot, command: ['%s', aims, "{x}"], params: {x: 15}}]`, testBot(t)))
	_, r, _ := d.play()
	if p := r.Tune.Params[0]; math.Abs(p.Value-7) > 1 || p.Path[0] != 15 || len(p.Path) != len(r.Tune.Games) {
		t.Errorf("got %s", asJSON(r.Tune))
	}
}

func TestAddPutsAnEngineIntoAStandingPool(t *testing.T) {
	c := newCluster(deskWith(t, `format: adaptive
adaptive: {precision: 80}
limit: {nodes: 10}
engines: [{builtin: positional}, {name: a, builtin: search, step: 1}, {name: b, builtin: search, limit: {nodes: 100}, step: 2}]`), false)
	c.worker("one")
	c.write("new.yaml", "name: t\nengines: [{name: c, builtin: search, step: 3}]")
	add := func(args ...string) *process {
		return c.as("admin", append([]string{"submit", "new.yaml", "--add", "--wait", "--json", "--out", "games.jsonl"}, args...)...)
	}
	add().wait(2).said(`no tournament is named "t"`)
	_, _, before := c.finish(c.submitAndWait())
	add().wait(2).said("its engines play under a limit, and this config has none")
	_, r, after := c.finish(add("--set", "limit.nodes=300"))
	if r.Run != 2 || r.Format != "adaptive" || r.Standings[0].Name != "c" || *r.Standings[0].Step != 3 {
		t.Error(r.Text())
	}
	for _, g := range before {
		if !slices.ContainsFunc(after, func(kept game) bool { return kept.ID == g.ID }) {
			t.Fatalf("%s was not kept", g.ID)
		}
	}
	equal(t, "adding it again", add("--set", "limit.nodes=300").wait(0).said("nothing to play").report().Run, 2)
}

// In the second, White has to pass first.
const setUpPositions = `--------------------X------XX-----OOX------O-------------------- X;
--------X-------OX------O--XX---X--XX----------------------XO--- O;
-------------------XO------XOO-----OOX-------------------------- O; f6:+2;
`

func TestGamesStartFromThePositionsOfABook(t *testing.T) {
	const book = "games: 6\nopenings: {file: book.obf}\n"
	var want []string
	for _, protocol := range []string{"gtp", "nboard", "codingame"} {
		d := deskWith(t, strings.Replace(botConfigOver(t, protocol, "ok"), "games: 4\n", book, 1))
		d.setUp = true
		if d.write("book.obf", setUpPositions); protocol == "gtp" {
			d.run(2, "run", "t.yaml").said("a GTP engine cannot start from the set-up positions")
			continue
		}
		_, r, games := d.play()
		allEnd(t, games, "normal")
		for _, g := range games {
			contains(t, setUpPositions, g.Start+";")
		}
		if equal(t, "warnings", r.Warnings, []string{}); want == nil {
			want = transcripts(games)
		}
		equal(t, protocol, transcripts(games), want)
	}
}

func TestTheBalancedBookIsTheDefault(t *testing.T) {
	d := deskWith(t, three)
	contains(t, d.run(0, "validate", "t.yaml").stdout.String(), "100,000 from the balanced book, version 2")
	_, _, games := d.play()
	p, _, _ := d.play("--set", "openings=balanced")
	p.said("nothing to play")
	equal(t, "plies", games[0].OpeningPlies, 12)
	d.run(0, "engine", "openings", "--count", "10", "--depth", "6", "--out", "own.txt")
	_, r, _ := d.play("--set", "openings.file=own.txt")
	equal(t, "state", r.State, report.Finished)
}
