package system

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

const twoOpenings = "f5d6c3\n" + toPass + "\n"

// against gives the games of an engine and greedy.
func against(d *desk, engine string) []string {
	d.Helper()
	d.write("book.txt", twoOpenings)
	d.write("t.yaml", "games: 4\ntimeouts: {start: 3m}\nopenings: {file: book.txt}\nengines: [{builtin: greedy}, {name: it, "+engine+"}]")
	_, _, games := d.play()
	allEnd(d, games, "normal")
	return transcripts(games)
}

func TestServedEnginesPlayAlikeInEveryProtocol(t *testing.T) {
	builtin := against(newDesk(t), "builtin: search, limit: {depth: 3}")
	own := against(newDesk(t), fmt.Sprintf("command: ['%s']", testBot(t)))
	eachProtocol(t, func(t *testing.T, protocol string) {
		served := fmt.Sprintf("protocol: %s, command: ['%s', engine, serve, search, --depth, 3]", protocol, outflank(t))
		equal(t, "engine serve", against(newDesk(t), served), builtin)
		equal(t, "engine.Serve", against(newDesk(t), fmt.Sprintf("protocol: %s, command: ['%s']", protocol, servedBot(t))), own)
	})
}

// The three are translations of each other.
func TestStarterBotsPlayAlike(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3", "python3")
	testenv.Program(t, "javac", "default-jdk-headless")
	var want []string
	for _, language := range []string{"python", "java", "go"} {
		d := newDesk(t)
		d.run(0, "init", "t.yaml", "--bot", language)
		d.run(2, "init", "other.yaml", "--bot", language).said("already exists")
		d.write("book.txt", toPass)
		p, _, games := d.play("--set", "games=2", "--set", "openings.file=book.txt", "--set", "timeouts.start=3m")
		allEnd(t, games, "normal")
		if equal(t, "warnings", strings.Contains(p.stderr.String(), "warning"), false); want == nil {
			want = transcripts(games)
		}
		equal(t, language, transcripts(games), want)
	}
}

func TestAModuleFromC(t *testing.T) {
	t.Parallel()
	clang := testenv.Program(t, "clang", "clang")
	testenv.Program(t, "wasm-ld", "lld, with wasi-libc and libclang-rt-dev-wasm32")
	d := newDesk(t)
	build := exec.Command(clang, "--target=wasm32-wasi", "-O2", "-o", d.path("bot.wasm"), filepath.Join("testdata", "first.c"))
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	equal(t, "games", against(d, "protocol: codingame, wasm: bot.wasm"), against(d, fmt.Sprintf("command: ['%s']", testBot(t))))
}

func TestCheckPassesASoundEngine(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		out := newDesk(t).run(0, "engine", "check", "--protocol", protocol, testBot(t)).stdout.String()
		contains(t, out, "ok    starts", "ok    takes over after an opening", "ok    moves again after it has had to pass", "ok    plays a whole game as White", "Fit to play.")
	})
}

func TestCheckPassesRhino(t *testing.T) {
	newDesk(t).run(0, "engine", "check", testenv.Program(t, "gtp-rhino", "grhino"), "-l", "1")
}

func TestCheckSaysWhatIsWrong(t *testing.T) {
	for mode, want := range map[string][]string{
		"dies-at-start": {"FAIL  starts", "exit status 3", "cannot open weights.bin"},
		"silent":        {"FAIL  starts", "check that it speaks GTP and flushes its output", "> boardsize 8"},
		"illegal":       {"ok    takes over", "FAIL  plays a whole game as Black", "which is illegal", "a b c d e f g h", "> genmove black", "< = d4"},
		"will-not-pass": {"ok    answers as White", "FAIL  moves again after it has had to pass", "never asked to move when it must pass"},
		"hang":          {"FAIL  plays a whole game as Black", "not flushing its output?"},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			contains(t, newDesk(t).run(1, "engine", "check", "--timeout", "2s", testBot(t), mode).said("not fit to play").stdout.String(), want...)
		})
	}
	d := deskWith(t, botConfig(t, "ok"))
	contains(t, d.run(1, "engine", "check", "no-such-engine").stdout.String(), "not found in PATH")
	d.run(0, "engine", "check", "--config", "t.yaml", "-v", "bot").said("> clear_board")
	d.run(2, "engine", "check", "--config", "t.yaml", "nobody").said(`no command or module named "nobody"`)
}

func TestGaugePlacesAnEngine(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	d := newDesk(t)
	level2 := []string{outflank(t), "engine", "serve", "--level", "2"}
	contains(t, d.run(0, append([]string{"engine", "gauge", "--games", "20"}, level2...)...).stdout.String(), "95% interval", "The nearest level is 2,", "it throws away")
	contains(t, d.run(0, append([]string{"engine", "gauge", "--games", "2", "--json", "--protocol", "nboard"}, level2...)...).stdout.String(), `"nearest_level"`, `"discs_lost"`)
	contains(t, d.run(0, "engine", "gauge", "--games", "6", testBot(t), "illegal").stdout.String(), "It forfeited 3 games", "which is illegal")
	d.run(1, "engine", "gauge", "sh", "-c", `while read -r line; do printf '= d4\n\n'; done`).said("forfeited its first 4 games")
	d.run(1, "engine", "gauge", "no-such-engine").said("not found in PATH")
	d.run(2, "engine", "gauge", "--games", "3", testBot(t)).said("use an even number")
	d.run(2, "engine", "serve", "mcts", "--level", "2").said("--level is a fixed strength of search")
}

func TestALevelPlaysAndJudgesAlikeWhenServed(t *testing.T) {
	t.Parallel()
	told := func(engine string) (all []any) {
		d := deskWith(t, "games: 2\nopenings: {file: book.txt}\nengines: [{builtin: greedy}, {name: it, "+engine+"}]")
		d.write("book.txt", "f5d6\n")
		_, _, games := d.play()
		slices.SortFunc(games, func(a, b game) int { return strings.Compare(a.Black, b.Black) })
		for _, g := range games {
			if !slices.ContainsFunc(g.Depths, func(depth *int) bool { return depth != nil && *depth == 2 }) {
				t.Errorf("%s recorded no depth of 2", engine)
			}
			all = append(all, g.Moves, g.Depths)
		}
		return all
	}
	equal(t, "moves and depths", told(fmt.Sprintf("protocol: nboard, command: ['%s', engine, serve, --level, 5]", outflank(t))), told("builtin: search, level: 5"))
	equal(t, "a flag against a variable", told(fmt.Sprintf("protocol: nboard, env: {OUTFLANK_LEVEL: 1}, command: ['%s', engine, serve, --depth, 2]", outflank(t))), told("builtin: search, level: 5"))
}
