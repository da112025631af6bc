package system

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

const twoOpenings = "f5d6c3\n" + openingToPass + "\n"

// playAgainstGreedy gives the transcripts of four games between an engine and greedy.
func playAgainstGreedy(d *harness.Dir, engine string) []string {
	d.Helper()
	d.Write("book.txt", twoOpenings)
	d.Write("t.yaml", "games: 4\ntimeouts: {start: 3m}\nopenings: {file: book.txt}\nengines: [{builtin: greedy}, {name: it, "+engine+"}]")
	_, _, games := d.Play()
	harness.CheckTerminations(d, games, "normal")
	return transcripts(games)
}

func TestServedEnginesPlayAlikeInEveryProtocol(t *testing.T) {
	harness.Parallel(t)
	builtin := playAgainstGreedy(harness.NewDir(t), "builtin: search, limit: {depth: 3}")
	own := playAgainstGreedy(harness.NewDir(t), fmt.Sprintf("command: ['%s']", programs.Bot(t)))
	playServed := func(t *testing.T, protocol string) {
		if protocol == "uci" || protocol == "ugi" {
			protocol += ", limit: {clock: 10m}" // in place of their default time, which a busy machine can overrun
		}
		served := fmt.Sprintf("protocol: %s, command: ['%s', engine, serve, search, --depth, 3]", protocol, programs.Outflank(t))
		check.Equal(t, "engine serve", playAgainstGreedy(harness.NewDir(t), served), builtin)
		check.Equal(t, "engine.Serve", playAgainstGreedy(harness.NewDir(t), fmt.Sprintf("protocol: %s, command: ['%s']", protocol, programs.ServedBot(t))), own)
	}
	for _, protocol := range []string{"gtp", "nboard", "codingame", "uci", "ugi", "jsonl"} {
		t.Run(protocol, func(t *testing.T) { t.Parallel(); playServed(t, protocol) })
	}
}

// The three starter bots are translations of each other.
func TestStarterBotsPlayAlike(t *testing.T) {
	harness.Parallel(t)
	testenv.Program(t, "python3", "python3")
	testenv.Program(t, "javac", "default-jdk-headless")
	var want []string
	for _, language := range []string{"python", "java", "go"} {
		d := harness.NewDir(t)
		d.Run(0, "init", "t.yaml", "--bot", language)
		d.Run(2, "init", "other.yaml", "--bot", language).StderrHas("already exists")
		d.Write("book.txt", openingToPass)
		p, _, games := d.Play("--set", "games=2", "--set", "openings.file=book.txt", "--set", "timeouts.start=3m")
		harness.CheckTerminations(t, games, "normal")
		check.Equal(t, "warnings", strings.Contains(p.Stderr.String(), "warning"), false)
		if want == nil {
			want = transcripts(games)
		}
		check.Equal(t, language, transcripts(games), want)
	}
}

// compileModule makes a WebAssembly module from C, which speaks CodinGame's protocol. A
// worker loads it in a moment, where programs.WasmBot takes seconds to compile.
func compileModule(d *harness.Dir, name string) {
	d.Helper()
	clang := testenv.Program(d, "clang", "clang")
	testenv.Program(d, "wasm-ld", "lld, with wasi-libc and libclang-rt-dev-wasm32")
	source := filepath.Join(testenv.Root(d), "test", "system", "testdata", "first.c")
	d.Command(clang, "--target=wasm32-wasi", "-O2", "-o", name, source).Start().Wait(0)
}

func TestAModuleFromC(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	compileModule(d, "bot.wasm")
	check.Equal(t, "games", playAgainstGreedy(d, "protocol: codingame, wasm: bot.wasm"), playAgainstGreedy(d, fmt.Sprintf("command: ['%s']", programs.Bot(t))))
}

func TestCheckPassesASoundEngine(t *testing.T) {
	harness.Parallel(t)
	eachProtocol(t, func(t *testing.T, protocol string) {
		out := harness.NewDir(t).Run(0, "engine", "check", "--protocol", protocol, programs.Bot(t)).Stdout.String()
		check.Contains(t, out, "ok    starts", "ok    takes over after an opening", "ok    moves again after it has had to pass", "ok    plays a whole game as White", "Fit to play.")
	})
}

func TestCheckPassesRhino(t *testing.T) {
	harness.Parallel(t)
	harness.NewDir(t).Run(0, "engine", "check", testenv.Program(t, "gtp-rhino", "grhino"), "-l", "1")
}

func TestCheckSaysWhatIsWrong(t *testing.T) {
	harness.ParallelWaiting(t)
	for mode, want := range map[string][]string{
		"dies-at-start": {"FAIL  starts", "exit status 3", "cannot open weights.bin"},
		"silent":        {"FAIL  starts", "check that it speaks GTP and flushes its output", "> boardsize 8"},
		"illegal":       {"ok    takes over", "FAIL  plays a whole game as Black", "which is illegal", "a b c d e f g h", "> genmove black", "< = d4"},
		"will-not-pass": {"ok    answers as White", "FAIL  moves again after it has had to pass", "never asked to move when it must pass"},
		"hang":          {"FAIL  plays a whole game as Black", "not flushing its output?"},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			check.Contains(t, harness.NewDir(t).Run(1, "engine", "check", "--timeout", "2s", programs.Bot(t), mode).StderrHas("not fit to play").Stdout.String(), want...)
		})
	}
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
	check.Contains(t, d.Run(1, "engine", "check", "no-such-engine").Stdout.String(), "not found in PATH")
	d.Run(0, "engine", "check", "--config", "t.yaml", "-v", "bot").StderrHas("> clear_board")
	d.Run(2, "engine", "check", "--config", "t.yaml", "nobody").StderrHas(`no command or module named "nobody"`)
}

func TestGaugePlacesAnEngine(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.NewDir(t)
	level2 := []string{programs.Outflank(t), "engine", "serve", "--level", "2"}
	check.Contains(t, d.Run(0, append([]string{"engine", "gauge", "--games", "20"}, level2...)...).Stdout.String(), "95% interval", "The nearest level is 2,", "it throws away")
	check.Contains(t, d.Run(0, append([]string{"engine", "gauge", "--games", "2", "--json", "--protocol", "nboard"}, level2...)...).Stdout.String(), `"nearest_level"`, `"discs_lost"`)
	check.Contains(t, d.Run(0, "engine", "gauge", "--games", "6", programs.Bot(t), "illegal").Stdout.String(), "It forfeited 3 games", "which is illegal")
	d.Run(1, "engine", "gauge", "sh", "-c", `while read -r line; do printf '= d4\n\n'; done`).StderrHas("forfeited its first 4 games")
	d.Run(1, "engine", "gauge", "no-such-engine").StderrHas("not found in PATH")
	d.Run(2, "engine", "gauge", "--games", "3", programs.Bot(t)).StderrHas("use an even number")
	d.Run(2, "engine", "serve", "mcts", "--level", "2").StderrHas("--level is a fixed strength of search")
}

func TestALevelPlaysAndJudgesAlikeWhenServed(t *testing.T) {
	harness.Parallel(t)
	movesAndDepths := func(engine string) (all []any) {
		d := harness.DirWithConfig(t, "games: 2\nopenings: {file: book.txt}\nengines: [{builtin: greedy}, {name: it, "+engine+"}]")
		d.Write("book.txt", "f5d6\n")
		_, _, games := d.Play()
		slices.SortFunc(games, func(a, b harness.Game) int { return strings.Compare(a.Black, b.Black) })
		for _, g := range games {
			if !slices.ContainsFunc(g.Depths, func(depth *int) bool { return depth != nil && *depth == 2 }) {
				t.Errorf("%s recorded no depth of 2", engine)
			}
			all = append(all, g.Moves, g.Depths)
		}
		return all
	}
	check.Equal(t, "moves and depths", movesAndDepths(fmt.Sprintf("protocol: nboard, command: ['%s', engine, serve, --level, 5]", programs.Outflank(t))), movesAndDepths("builtin: search, level: 5"))
	check.Equal(t, "a flag against a variable", movesAndDepths(fmt.Sprintf("protocol: nboard, env: {OUTFLANK_LEVEL: 1}, command: ['%s', engine, serve, --depth, 2]", programs.Outflank(t))), movesAndDepths("builtin: search, limit: {depth: 2}"))
}
