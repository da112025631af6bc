package process

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestTheErrorIsFoundAmongWhatARuntimePrints(t *testing.T) {
	const goFrames = "\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:5 +0x1d"
	const rustNote = "\nnote: run with `RUST_BACKTRACE=1` environment variable to display a backtrace"
	for _, c := range [][2]string{
		{"loading\nno such file", "no such file"},
		{"Error: retrying\nloading\n  no such file", "  no such file"},
		{"panic: not really\nno such file", "no such file"},
		{"Exception: no line\r\n\tat Scanner.nextLine(Scanner.java:1)\r\n\tat Bot.main(Bot.java:17)", "Exception: no line"},
		{"Error\n\tat A.b(A.java:1)\nCaused by: no class\n\tat C.d(C.java:2)\n\t... 3 more", "Caused by: no class"},
		{"\tat A.b(A.java:1)\nat last", "at last"},
		{"\tat A.b(A.java:1)", "\tat A.b(A.java:1)"},
		{"hi\nB.java:1: error: ';' expected\nint x\n     ^\nB.java:2: error: more\n2 errors\nerror: compilation failed", "B.java:1: error: ';' expected"},
		{"panic: runtime error: index out of range [8]" + goFrames + "\nexit status 2", "panic: runtime error: index out of range [8]"},
		{"fatal error: all goroutines are asleep - deadlock!" + goFrames, "fatal error: all goroutines are asleep - deadlock!"},
		{"thread 'main' panicked at src/main.rs:2:5:\nno weights" + rustNote, "no weights"},
		{"thread 'main' panicked at 'no weights', src/main.rs:2:5" + rustNote, "'no weights', src/main.rs:2:5"},
		{"terminate called after throwing an instance of 'std::out_of_range'\n  what():  stoi\nAborted (core dumped)", "std::out_of_range: stoi"},
		{"bot: bot.cc:4: int main(): Assertion `n < 64' failed.\nAborted", "bot: bot.cc:4: int main(): Assertion `n < 64' failed."},
		{"bot.sh: line 1: syntax error near unexpected token `)'\nbot.sh: line 1: `)'", "bot.sh: line 1: syntax error near unexpected token `)'"},
		{"  File \"b.py\", line 1\n    load()\nRuntimeError: bad weights:\n\tMissing key", "RuntimeError: bad weights:"},
	} {
		check.Equal(t, c[0], errorIn(c[0], ""), c[1])
	}
}

func TestAStackLongerThanTheTailKeepsItsError(t *testing.T) {
	var h headline
	frames := strings.Repeat("main.f()\n\t/src/main.go:5 +0x1d\n", 100)
	for _, chunk := range []string{"hello\npan", "ic: too deep", "\n" + frames} {
		h.add([]byte(chunk))
	}
	check.Equal(t, "the error", errorIn(strings.TrimSpace(frames), h.String()), "panic: too deep")
}

func TestRealRuntimesAreQuotedByTheirErrors(t *testing.T) {
	for _, c := range []struct{ program, debian, file, source, want string }{
		{"node", "nodejs", "missing.js", "require('left-out')", `says "Error: Cannot find module 'left-out'"`},
		{"node", "nodejs", "missing.mjs", "import 'left-out'", `says "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'left-out'`},
		{"node", "nodejs", "text.js", "throw 'no book'", `says "no book"`},
		{"python3", "python3", "missing.py", "import left_out", `ends "ModuleNotFoundError: No module named 'left_out'"`},
		{"java", "default-jdk-headless", "Deep.java", "class Deep { public static void main(String[] a) { main(a); } }", "java.lang.StackOverflowError"},
		{"bash", "bash", "missing.sh", "left-out", `left-out: command not found"`},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			path, file := testenv.Program(t, c.program, c.debian), filepath.Join(t.TempDir(), c.file)
			check.NoError(t, os.WriteFile(file, []byte(c.source), 0o600))
			p, err := Start(Command{Path: path, Args: []string{path, file}})
			check.NoError(t, err)
			p.exitsWithin(check.Timeout)
			check.Contains(t, p.Stop().Description, c.want)
		})
	}
}
