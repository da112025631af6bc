package system

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestQuickstart(t *testing.T) {
	t.Parallel() // a smoke test, which -short runs too
	p := harness.NewDir(t).Run(0, "run", filepath.Join(testenv.Root(t), "configs", "quickstart.yaml"), "--set", "games=10")
	check.Contains(t, p.Stdout.String(), "quickstart: finished, 100 of 100 games", "1  search", "95% interval", "Points against")
	if strings.ContainsAny(p.Stderr.String(), "\r\x1b") {
		t.Errorf("terminal codes in a pipe: %q", p.Stderr.String())
	}
}

func TestInitValidateRun(t *testing.T) {
	t.Parallel() // a smoke test, which -short runs too
	d := harness.NewDir(t)
	d.Run(0, "init")
	d.Run(2, "init").StderrHas("tournament.yaml already exists")
	p := d.Run(0, "validate", "tournament.yaml")
	check.Contains(t, p.Stdout.String(), "round-robin of 3 engines", "300 (3 pairings of 100 games", "search 2: built-in search, depth 2")
	check.Equal(t, "warnings", p.Stderr.String(), "")
	check.Equal(t, "validate stored something", d.Exists("outflank-data"), false)
	d.Run(0, "run", "tournament.yaml")
	check.Contains(t, d.Run(0, "status").Stdout.String(), "tournament  finished    300")
}

func TestReportHasThePromisedNames(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	p, _, _ := d.Play("--standings", "table.csv", "--set", "engines.1.builtin=mcts") // a perfect score would add a note
	var top map[string]any
	check.NoError(t, json.Unmarshal([]byte(p.Stdout.String()), &top))
	keys := func(m any) string { return strings.Join(slices.Sorted(maps.Keys(m.(map[string]any))), " ") }
	check.Equal(t, "report", keys(top), "distinct_games distinct_games_estimated format games name pairings planned_games rules run standings state warnings withdrawn")
	check.Equal(t, "standing", keys(top["standings"].([]any)[0]), "above_next draws elo elo_high elo_low forfeits games losses mean_margin name points rank wins")
	check.Equal(t, "pairing", keys(top["pairings"].([]any)[0]), "draws elo elo_high elo_low engine forfeits games los losses mean_margin opponent pentanomial points wins")
	check.Contains(t, d.Read("table.csv"), "rank,name,games,", ",'=1+1,40,")
}

func TestGamesDependOnlyOnTheConfig(t *testing.T) {
	harness.Parallel(t)
	for _, rules := range []string{"rules=othello", "rules=reversi"} {
		_, r1, one := harness.DirWithConfig(t, harness.ThreeEngines).Play("--slots", "1", "--set", rules)
		_, r2, five := harness.DirWithConfig(t, harness.ThreeEngines).Play("--slots", "5", "--set", rules)
		check.Equal(t, "games", five, one)
		check.Equal(t, "report", r2, r1)
		check.Equal(t, "distinct games", r1.DistinctGames, 60)
		if _, _, other := harness.DirWithConfig(t, harness.ThreeEngines).Play("--set", rules, "--set", "seed=2"); other[0].Moves == one[0].Moves {
			t.Error("another seed gave the same game")
		}
	}
}

func TestNothingIsPlayedTwice(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	_, first, games := d.Play()
	p, again, _ := d.Play()
	p.StderrHas("t: nothing to play, 60 already stored")
	check.Equal(t, "the report again", again, first)

	d.Write("t.yaml", strings.Replace(harness.ThreeEngines, "engines:\n", "engines:\n  - builtin: greedy\n", 1))
	p, _, more := d.Play()
	p.StderrHas("t@2: 60 games to play, 60 already stored")
	check.Equal(t, "the old pairings", slices.DeleteFunc(more, func(g harness.Game) bool { return g.Black == "greedy" || g.White == "greedy" }), games)

	p, _, _ = d.Play("--set", "games=30")
	p.StderrHas("t@3: 60 games to play, 120 already stored")
	p, _, _ = d.Play("--set", "games=4")
	p.StderrHas("t@4: nothing to play, 24 already stored")
	p, _, _ = d.Play("--set", "engines.no.limit.nodes=9")
	p.StderrHas("t@5: 60 games to play, 60 already stored")

	check.Equal(t, "the first run", d.Run(0, "status", "t@1", "--json").Report(), first)
	d.Run(0, "export", "t@1", "--out", "first.jsonl")
	check.Equal(t, "the first run's games", d.Games("first.jsonl"), games)
	d.Run(0, "export", "t", "--engine", "greedy", "--out", "greedy.jsonl").StderrHas("Wrote 60 games")
	d.Run(2, "status", "t@6").StderrHas("has no run 6")
	d.Run(2, "export", "x", "--out", "x.jsonl").StderrHas(`no tournament is named "x"; the names are "t"`)
	d.Run(2, "export", "t", "--engine", "x", "--out", "x.jsonl").StderrHas(`has no engine "x"`)
	check.Equal(t, "a failed export left a file", d.Exists("x.jsonl"), false)
}

func TestBadInputExitsWithTwoAndStoresNothing(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Write("bad.yaml", "games: 4.5\nengines:\n  - builtin: gredy\n  - builtin: mcts\n")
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
		check.Equal(t, "stdout", d.Run(2, strings.Fields(args)...).StderrHas(want).Stdout.String(), "")
	}
	check.Equal(t, "something was stored", d.Exists("outflank-data"), false)
}

func TestFlagsComeFromTheEnvironmentAndConfigsFromStdin(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_DATA=elsewhere", "OUTFLANK_JSON=true", "OUTFLANK_SET=games=2", "OUTFLANK_SLOTS=many")
	d.Run(2, "run", "-").StderrHas("OUTFLANK_SLOTS")
	p := d.Command(programs.Outflank(t), "run", "-", "--slots", "1")
	p.Cmd.Stdin = strings.NewReader(harness.ThreeEngines)
	check.Equal(t, "games", p.Start().Wait(0).Report().Games, 6)
	check.Equal(t, "the data went elsewhere", d.Exists("elsewhere"), true)
}

func TestSmallCommands(t *testing.T) {
	t.Parallel() // a smoke test, which -short runs too
	d := harness.NewDir(t)
	for args, want := range map[string]string{
		"version":                        "outflank ",
		"engine perft 8":                 "390216 ",
		"engine perft 8 --rules reversi": "6624 ",
		"completion bash":                "# bash completion",
	} {
		if got := d.Run(0, strings.Fields(args)...).Stdout.String(); !strings.HasPrefix(got, want) {
			t.Errorf("%s printed %.80q", args, got)
		}
	}
	for _, command := range strings.Fields("init validate run coordinator worker submit status void export rate sprt") {
		check.Contains(t, d.Run(0, command, "--help").Stdout.String(), "Examples:\n  outflank "+command)
	}
}

func TestAReportKeepsToItsAnchorAndSamplesEveryPairing(t *testing.T) {
	harness.Parallel(t)
	var engines []string
	for i := range 24 {
		engines = append(engines, fmt.Sprintf("{name: e%d, builtin: random}", i))
	}
	d := harness.DirWithConfig(t, "games: 4\nengines: ["+strings.Join(engines, ", ")+"]")
	_, r, _ := d.Play("--report", "report.html", "--anchor", "e7")
	_, data, _ := strings.Cut(d.Read("report.html"), `id="data">`)
	var file struct {
		Games   []harness.Game
		History struct{ Engines []struct{ Elo []*float64 } }
		Engines []struct {
			Engine struct{ Standing report.Standing }
		}
	}
	check.NoError(t, json.NewDecoder(strings.NewReader(data)).Decode(&file))
	met := map[[2]string]bool{}
	for _, g := range file.Games {
		met[[2]string{min(g.Black, g.White), max(g.Black, g.White)}] = true
	}
	check.Equal(t, "games and pairings", []int{len(file.Games), len(met)}, []int{300, 24 * 23 / 2})
	check.Equal(t, "the leader's page", file.Engines[0].Engine.Standing, r.Standings[0])
	if plot := file.History.Engines[0].Elo; math.Abs(*plot[len(plot)-1]-*r.Standings[0].Elo) > 0.02 {
		t.Errorf("the leader's line ends at %v, but it is rated %v", *plot[len(plot)-1], *r.Standings[0].Elo)
	}
}

// search plays perfectly from ten empty squares on.
func TestAdjudicationGivesTheResultOfPerfectPlay(t *testing.T) {
	harness.Parallel(t)
	const config = "games: 6\nopenings: {file: book.txt}\nengines: [{name: a, builtin: search}, {name: b, builtin: search, limit: {depth: 5}}]\n"
	margins := func(args ...string) map[string]int {
		d := harness.DirWithConfig(t, config)
		d.Write("book.txt", "f5d6\nf5f6\nf5f4\n")
		_, _, games := d.Play(args...)
		byStart := map[string]int{}
		for _, g := range games {
			byStart[g.Moves[:100]] = g.Margin
			if args != nil && (g.Termination != "adjudicated" || len(g.Moves) != 100) {
				t.Errorf("got %+v", g)
			}
		}
		return byStart
	}
	check.Equal(t, "margins", margins("--set", "adjudicate.empties=10"), margins())
}
