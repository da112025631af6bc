package system

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

const three = `games: 20
limit: {nodes: 50}
engines:
  - {name: "=1+1", builtin: random}
  - {name: "a.b > *", builtin: search}
  - {name: no, builtin: mcts}
`

func TestQuickstart(t *testing.T) {
	p := newDesk(t).run(0, "run", filepath.Join(testenv.Root(t), "configs", "quickstart.yaml"), "--set", "games=10")
	contains(t, p.stdout.String(), "quickstart: finished, 100 of 100 games", "1  search", "95% interval", "Points against")
	if strings.ContainsAny(p.stderr.String(), "\r\x1b") {
		t.Errorf("terminal codes in a pipe: %q", p.stderr.String())
	}
}

func TestInitValidateRun(t *testing.T) {
	d := newDesk(t)
	d.run(0, "init")
	d.run(2, "init").said("tournament.yaml already exists")
	p := d.run(0, "validate", "tournament.yaml")
	contains(t, p.stdout.String(), "round-robin of 3 engines", "300 (3 pairings of 100 games", "search 2: built-in search, depth 2")
	equal(t, "warnings", p.stderr.String(), "")
	equal(t, "validate stored something", d.exists("outflank-data"), false)
	d.run(0, "run", "tournament.yaml")
	contains(t, d.run(0, "status").stdout.String(), "tournament  finished    300")
}

func TestReportHasThePromisedNames(t *testing.T) {
	d := deskWith(t, three)
	p, _, _ := d.play("--standings", "table.csv", "--set", "engines.1.builtin=mcts") // a perfect score would add a note
	var top map[string]any
	must(t, json.Unmarshal([]byte(p.stdout.String()), &top))
	keys := func(m any) string { return strings.Join(slices.Sorted(maps.Keys(m.(map[string]any))), " ") }
	equal(t, "report", keys(top), "distinct_games distinct_games_estimated format games name pairings planned_games rules run standings state warnings withdrawn")
	equal(t, "standing", keys(top["standings"].([]any)[0]), "above_next draws elo elo_high elo_low forfeits games losses mean_margin name points rank wins")
	equal(t, "pairing", keys(top["pairings"].([]any)[0]), "draws elo elo_high elo_low engine forfeits games los losses mean_margin opponent pentanomial points wins")
	contains(t, d.read("table.csv"), "rank,name,games,", ",'=1+1,40,")
}

func TestGamesDependOnlyOnTheConfig(t *testing.T) {
	for _, rules := range []string{"rules=othello", "rules=reversi"} {
		_, r1, one := deskWith(t, three).play("--slots", "1", "--set", rules)
		_, r2, five := deskWith(t, three).play("--slots", "5", "--set", rules)
		equal(t, "games", five, one)
		equal(t, "report", r2, r1)
		equal(t, "distinct games", r1.DistinctGames, 60)
		if _, _, other := deskWith(t, three).play("--set", rules, "--set", "seed=2"); other[0].Moves == one[0].Moves {
			t.Error("another seed gave the same game")
		}
	}
}

func TestNothingIsPlayedTwice(t *testing.T) {
	d := deskWith(t, three)
	_, first, games := d.play()
	p, again, _ := d.play()
	p.said("t: nothing to play, 60 already stored")
	equal(t, "the report again", again, first)

	d.write("t.yaml", strings.Replace(three, "engines:\n", "engines:\n  - builtin: greedy\n", 1))
	p, _, more := d.play()
	p.said("t@2: 60 games to play, 60 already stored")
	equal(t, "the old pairings", slices.DeleteFunc(more, func(g game) bool { return g.Black == "greedy" || g.White == "greedy" }), games)

	p, _, _ = d.play("--set", "games=30")
	p.said("t@3: 60 games to play, 120 already stored")
	p, _, _ = d.play("--set", "games=4")
	p.said("t@4: nothing to play, 24 already stored")
	p, _, _ = d.play("--set", "engines.no.limit.nodes=9")
	p.said("t@5: 60 games to play, 60 already stored")

	equal(t, "the first run", d.run(0, "status", "t@1", "--json").report(), first)
	d.run(0, "export", "t@1", "--out", "first.jsonl")
	equal(t, "the first run's games", d.games("first.jsonl"), games)
	d.run(0, "export", "t", "--engine", "greedy", "--out", "greedy.jsonl").said("Wrote 60 games")
	d.run(2, "status", "t@6").said("has no run 6")
	d.run(2, "export", "x", "--out", "x.jsonl").said(`no tournament is named "x"; the names are "t"`)
	d.run(2, "export", "t", "--engine", "x", "--out", "x.jsonl").said(`has no engine "x"`)
	equal(t, "a failed export left a file", d.exists("x.jsonl"), false)
}

func TestRepeatedGamesAreNotEvidence(t *testing.T) {
	d := deskWith(t, "format: match\nopenings: none\nengines: [{name: a, builtin: greedy}, {name: b, builtin: greedy}]")
	p, many, _ := d.play()
	p.said("t.yaml:2:11: warning: with no openings")
	contains(t, fmt.Sprint(many.Warnings), "98% of the games repeat")
	_, one, _ := d.play("--set", "games=2")
	equal(t, "the interval", many.Pairings[0].Estimate, one.Pairings[0].Estimate)
}

func TestBadInputExitsWithTwoAndStoresNothing(t *testing.T) {
	d := deskWith(t, three)
	d.write("bad.yaml", "games: 4.5\nengines:\n  - builtin: gredy\n  - builtin: mcts\n")
	for args, want := range map[string]string{
		"run bad.yaml":                      "bad.yaml:1:8: games must be a whole number",
		"validate bad.yaml":                 `bad.yaml:3:14: unknown built-in "gredy"; did you mean "greedy"?`,
		"run missing.yaml":                  "missing.yaml: cannot read the config",
		"run":                               "CONFIG is missing",
		"run t.yaml extra":                  `unexpected argument "extra"`,
		"run t.yaml --slots 0":              "--slots is 0",
		"run t.yaml --slot 1":               "unknown flag",
		"run t.yaml --out games.doc":        "ending in .jsonl",
		"run t.yaml --out no/such.jsonl":    "cannot write no/such.jsonl",
		"run t.yaml --data t.yaml":          "cannot use the data directory",
		"run t.yaml --http nonsense":        "is not an address",
		"rnu":                               "Did you mean this?",
		"worker":                            `"nats" not set`,
		"status":                            "is not a data directory",
		"status --nats 127.0.0.1 --data .":  "give only one",
		"export t":                          `"out" not set`,
		"engine perft x":                    "DEPTH is",
		"completion nothing":                "unknown command",
		"engine nothing":                    "unknown command",
		"submit t.yaml --nats x --out a.gz": "need --wait",
	} {
		equal(t, "stdout", d.run(2, strings.Fields(args)...).said(want).stdout.String(), "")
	}
	equal(t, "something was stored", d.exists("outflank-data"), false)
}

func TestFlagsComeFromTheEnvironmentAndConfigsFromStdin(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, "OUTFLANK_DATA=elsewhere", "OUTFLANK_JSON=true", "OUTFLANK_SET=games=2", "OUTFLANK_SLOTS=many")
	d.run(2, "run", "-").said("OUTFLANK_SLOTS")
	p := d.command(outflank(t), "run", "-", "--slots", "1")
	p.cmd.Stdin = strings.NewReader(three)
	equal(t, "games", p.start().wait(0).report().Games, 6)
	equal(t, "the data went elsewhere", d.exists("elsewhere"), true)
}

func TestSmallCommands(t *testing.T) {
	d := newDesk(t)
	for args, want := range map[string]string{
		"version":                        "outflank ",
		"engine perft 8":                 "390216 ",
		"engine perft 8 --rules reversi": "6624 ",
		"completion bash":                "# bash completion",
	} {
		if got := d.run(0, strings.Fields(args)...).stdout.String(); !strings.HasPrefix(got, want) {
			t.Errorf("%s printed %.80q", args, got)
		}
	}
	for _, command := range strings.Fields("init validate run coordinator worker submit status void export rate sprt") {
		contains(t, d.run(0, command, "--help").stdout.String(), "Examples:\n  outflank "+command)
	}
}
