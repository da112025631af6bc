package system

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// exploreArguments sets up a file, a port and a variable of the test's, and gives the arguments that
// have the bot look for them.
func exploreArguments(d *harness.Dir) (arguments string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check.NoError(d, err)
	d.Cleanup(func() { listener.Close() })
	d.Write("private.txt", "private")
	d.Env = append(d.Env, "BOT_PRIVATE=1")
	return fmt.Sprintf("explore, '%s', '%s'", d.Path("private.txt"), listener.Addr())
}

func TestAModuleIsIsolatedAndBounded(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	explore := exploreArguments(d)
	d.Write("t.yaml", fmt.Sprintf(`games: 2
timeouts: {start: 3m, move: 3s}
engines:
  - {name: native, command: ['%s', %s]}
  - builtin: greedy
`, programs.Bot(t), explore))
	_, _, games := d.Play()
	check.Contains(t, forfeitOf(t, games).Cause, "file=true network=true variable=true")
	for settings, want := range map[string]string{
		"args: [" + explore + "]":     "file=false network=false variable=false",
		"args: spin":                  "no move within timeouts.move of 3s",
		"args: hoard, memory: 64MiB":  "exit status 2",
		"args: hoard, memory: 200MiB": "",
	} {
		_, _, games := d.Play("--set", fmt.Sprintf("engines.0={wasm: '%s', %s}", programs.WasmBot(t), settings))
		if want == "" {
			harness.CheckTerminations(t, games, "normal")
		} else {
			check.Contains(t, forfeitOf(t, games).Cause, want)
		}
	}
	hurried := fmt.Sprintf("engines.0={wasm: '%s'}", programs.WasmBot(t))
	d.Run(1, "run", "t.yaml", "--set", hurried, "--set", "timeouts.start=1ms").StderrHas("allow more time to compile it")
	d.Write("junk.wasm", "not a module")
	d.Run(1, "run", "t.yaml", "--set", "engines.0={wasm: junk.wasm}").StderrHas("not a module that can be run")
}

func TestTheBubblewrapExampleLetsABotImportNumpy(t *testing.T) {
	harness.Parallel(t)
	testenv.Program(t, "bwrap", "bubblewrap")
	d := harness.NewDir(t)
	if python := testenv.Python(t, "numpy"); python != "/usr/bin/python3" {
		testenv.Missing(t, "needs Debian's python3-numpy")
	}
	example, err := os.ReadFile(filepath.Join(testenv.Root(t), "configs", "bubblewrap.yaml"))
	check.NoError(t, err)
	d.Write("t.yaml", strings.NewReplacer("protocol: codingame", "python: '{file}'", "command: /usr/bin/python3 -u {file}", "interpreter: /usr/bin/python3").Replace(string(example)))
	d.Write("bots/ann/bot.py", "import numpy\ndef move(turn):\n    return turn['legal'][0]\n")
	_, _, games := d.Play("--set", "games=2")
	check.Equal(t, "games", len(games), 2)
	harness.CheckTerminations(t, games, "normal")
}

func TestTheBubblewrapExampleIsolatesABot(t *testing.T) {
	harness.Parallel(t)
	testenv.Program(t, "bwrap", "bubblewrap")
	d := harness.NewDir(t)
	configs := filepath.Join(testenv.Root(t), "configs")
	check.NoError(t, os.CopyFS(d.Root, os.DirFS(configs)))
	check.NoError(t, os.Rename(d.Path("bubblewrap.yaml"), d.Path("t.yaml")))
	_, r, games := d.Play("--set", "games=2")
	harness.CheckTerminations(t, games, "normal")
	check.Equal(t, "withdrawn", r.Withdrawn, []report.Withdrawal{})

	bot, err := os.ReadFile(programs.Bot(t))
	check.NoError(t, err)
	d.Write("native/explorer/bot", string(bot))
	_, _, games = d.Play("--set", "games=2", "--set", "engines.0.glob=native/*/bot", "--set", "engines.0.command=['{file}', "+exploreArguments(d)+"]")
	check.Contains(t, forfeitOf(t, games).Cause, "file=false network=false variable=false")
}
