package system

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

var printedEngines = regexp.MustCompile(`(?m)^engines:\n(  .*\n)+`)

// detectAndPlay checks a bot with no protocol, and plays the YAML that is printed for it.
func detectAndPlay(d *harness.Dir, args ...string) (yaml string) {
	d.Helper()
	yaml = printedEngines.FindString(d.Run(0, append([]string{"engine", "check", "--timeout", "1m"}, args...)...).Stdout.String())
	d.Write("t.yaml", "games: 2\nlimit: {move_time: 30s}\n"+yaml+"  - builtin: greedy\n")
	_, _, games := d.Play()
	harness.CheckTerminations(d, games, "normal")
	return yaml
}

func writeScript(d *harness.Dir, name, body string) {
	d.Helper()
	testenv.Unix(d)
	d.Write(name, "#!/bin/sh\n"+body+"\n")
	check.NoError(d, os.Chmod(d.Path(name), 0o755))
}

func TestCheckFindsEachFamily(t *testing.T) {
	harness.ParallelWaiting(t)
	for _, family := range []string{"caltech", "columbia", "toronto", "umea", "nthu", "botzone", "aothello"} {
		t.Run(family, func(t *testing.T) {
			t.Parallel()
			out := harness.NewDir(t).Run(0, "engine", "check", "--timeout", "1m", programs.FamilyBot(t), family).Stdout.String()
			check.Contains(t, printedEngines.FindString(out), "protocol: "+family+"\n")
		})
	}
}

func TestCheckFindsEachProtocol(t *testing.T) {
	harness.ParallelWaiting(t)
	for _, protocol := range []string{"gtp", "nboard", "codingame", "jsonl", "uci", "ugi"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			check.Contains(t, detectAndPlay(harness.NewDir(t), programs.Outflank(t), "engine", "serve", "greedy", "--protocol", protocol), "protocol: "+protocol+"\n")
		})
	}
}

func TestCheckFindsAViewAndPasses(t *testing.T) {
	harness.Parallel(t)
	for env, want := range map[string]string{
		"{BOT_PASSES: sent}":                 "protocol: gtp\n    passes: sent\n",
		"{BOT_START: XOX}":                   "protocol: gtp\n    view: mirrored\n",
		"{BOT_START: XOO, BOT_PASSES: sent}": "protocol: gtp\n    view: swapped\n    passes: sent\n",
		"{BOT_START: OXO}":                   "protocol: gtp\n    view: mirrored-swapped\n",
	} {
		d := harness.NewDir(t)
		check.Contains(t, detectAndPlay(d, "--set", "env="+env, programs.Bot(t)), want)
		told := d.Run(1, "engine", "check", "--protocol", "gtp", "--set", "env="+env, programs.Bot(t)).Stdout.String()
		if strings.Contains(env, "START") {
			check.Contains(t, told, "set view")
		} else {
			check.Contains(t, told, "set passes: sent")
		}
	}
}

// The program has a function of the name that the Python host looks for.
const (
	pythonFunction = "def move(turn):\n    return turn['legal'][0]\n"
	pythonProgram  = `import json, sys
def move(legal):
    return legal[0]
if __name__ == "__main__":
    for line in sys.stdin:
        turn = json.loads(line)
        print(json.dumps({"id": turn["id"], "move": move(turn["legal"])}))
`
)

func TestCheckFindsWhatAPythonFileIs(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Program(t, "python3", "python3")
	d := harness.NewDir(t)
	d.Write("function.py", pythonFunction)
	d.Write("my program.py", pythonProgram)
	check.Equal(t, "a function", detectAndPlay(d, "function.py"), "engines:\n  - python: function.py\n")
	check.Equal(t, "a program", detectAndPlay(d, "my program.py"), "engines:\n  - command: [python3, my program.py]\n    protocol: jsonl\n")
	gauged := d.Run(0, "engine", "gauge", "--games", "2", "--json", "my program.py").StderrHas("protocol: jsonl")
	check.Contains(t, fmt.Sprint(harness.DecodeStdout[map[string]any](gauged)), "nearest_level")
}

func TestTryingABotLeavesItsFolderAlone(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.NewDir(t)
	d.Write("greeting", "who goes there\n")
	d.Write("bots/table", "precious\n")
	writeScript(d, "bots/bot", `echo ruined > table; touch "made $1"; cat ../greeting; while read -r line; do echo "what is this"; done; sleep 600`)
	out := d.Run(1, "engine", "check", "--timeout", "2s", "--set", "dir=bots", "./bot").StderrHas("not fit to play").Stdout.String()
	check.Contains(t, out, "It plays in no protocol", "  aothello ", "There is no nearest match", "< who goes there", "< what is this")
	left, err := os.ReadDir(d.Path("bots"))
	check.NoError(t, err)
	check.Equal(t, "files", len(left), 2)
	check.Equal(t, "its table", d.Read("bots/table"), "precious\n")
}

func TestTheNearestMatchIsTheOneThatGotAnAnswer(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.NewDir(t)
	writeScript(d, "bot", `echo name; read -r colour; case $colour in *,*) ;; *) exit 1;; esac; read -r score; read -r board; echo 0 0; sleep 1`)
	check.Contains(t, d.Run(1, "engine", "check", "--timeout", "5s", "./bot").Stdout.String(), "The nearest match is toronto", `answered "0 0"`)
}

func TestAProgramThatOnlyTalksHasNoNearestMatch(t *testing.T) {
	harness.ParallelWaiting(t)
	for name, script := range map[string]string{
		"chatty": `while read -r line; do echo "what is this"; done`,
		"echo":   `exec cat`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := harness.NewDir(t)
			writeScript(d, "bot", script)
			out := d.Run(1, "engine", "check", "--timeout", "1s", "./bot").Stdout.String()
			check.Contains(t, out, "There is no nearest match")
			told := d.Run(1, "engine", "check", "--protocol", "codingame", "./bot").Stdout.String()
			check.Contains(t, told, "which is not a move")
			check.Equal(t, "advice about view", strings.Contains(out+told, "set view"), false)
		})
	}
}

func TestAJSONReplyWithoutAMoveIsNearestToJSONLines(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.NewDir(t)
	writeScript(d, "bot", `read -r line; echo '{"id": 1, "square": "d3"}'`)
	check.Contains(t, d.Run(1, "engine", "check", "./bot").Stdout.String(), "The nearest match is jsonl", `has no "move"`)
}

func TestInitWritesAConfigForAFolder(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Program(t, "python3", "python3")
	d := harness.NewDir(t)
	d.Write("class/ann.py", pythonFunction)
	d.Write("class/bob lee/project/helper.py", "DEPTH = 3\n")
	d.Write("class/bob lee/project/solution.py", "import helper\n"+pythonProgram)
	writeScript(d, "class/cy", fmt.Sprintf(`exec '%s' toronto "$@"`, programs.FamilyBot(t)))
	writeScript(d, "class/dee/crash", "echo out of cheese >&2; exit 3")
	writeScript(d, "class/eve/install.sh", "touch "+d.Path("installed"))
	d.Write("class/fay/bot.cpp", "int main() {}\n")
	d.Write("class/notes.txt", "hello\n")
	d.Write("configs/taken.yaml", "mine\n")

	d.Run(2, "init", "class", "configs/taken.yaml").StderrHas("already exists")
	check.Equal(t, "an existing config", d.Read("configs/taken.yaml"), "mine\n")
	d.Run(0, "init", "--timeout", "1m", "class", "configs/class.yaml").StderrHas("Running the programs in class",
		"found    ann.py: python", "found    bob lee: jsonl, in solution.py", "found    cy: toronto", "skipped  dee: crash:", "out of cheese",
		"skipped  eve: install.sh: by its name", "skipped  fay: bot.cpp: it is source code", "skipped  notes.txt: it is no program")
	check.Equal(t, "the installer ran", d.Exists("installed"), false)
	check.Contains(t, d.Read("configs/class.yaml"), "dir: ../class/bob lee/project\n    files: [.]\n", "files: [cy]")
	r := d.Run(0, "run", "configs/class.yaml", "--json", "--set", "games=2").Report()
	check.Equal(t, "forfeits", harness.Forfeits(r), map[string]int64{"ann": 0, "bob lee": 0, "cy": 0})

	d.Run(1, "init", "class/fay").StderrHas("nothing was written")
	check.Equal(t, "a config without bots", d.Exists("tournament.yaml"), false)
}

func TestASlowBotIsNotSaidToSpeakNoProtocol(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.NewDir(t)
	writeScript(d, "bot", `echo name; read -r colour; case $colour in 1) ;; 2) exec sleep 600;; *) exit 1;; esac; read -r word score; [ "$word" = SCORE ] || exit 1; echo 3 2; sleep 600`)
	out := d.Run(1, "engine", "check", "--timeout", "3s", "./bot").Stdout.String()
	check.Contains(t, out, "It may speak columbia", "--protocol columbia --timeout 1m --set limit.move_time=50s")
}
