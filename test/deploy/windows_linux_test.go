package deploy

import (
	"fmt"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// wine is a directory with outflank.exe and bot.exe, and a Windows installation of its own.
type wine struct {
	*harness.Dir
	loader string
}

func newWine(t *testing.T) wine {
	w := wine{harness.NewDir(t), testenv.Program(t, "/usr/lib/wine/wine64", "wine64")}
	linker := testenv.Program(t, "ld", "binutils")
	// Without the overrides, Wine would offer to download Mono and Gecko, and add to the user's menus.
	w.Env = append(w.Env, "WINEPREFIX="+w.Path("wine"), "TMPDIR="+w.Root, "HOME="+w.Root, "DISPLAY=", "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	for name, path := range map[string]string{"outflank.exe": programs.WindowsOutflank(t), "bot.exe": programs.WindowsBot(t)} {
		binary, err := os.ReadFile(path)
		check.NoError(t, err)
		w.Write(name, string(binary))
	}

	// Go needs a function for random bytes that Wine 8 has only under another name.
	const dll = "wine/drive_c/windows/system32/bcryptprimitives.dll"
	w.Write(dll, "")
	w.Write("random.def", "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	w.Command(linker, "-m", "i386pep", "--dll", "-e", "0", "-o", dll, "random.def").Start().Wait(0)

	// A server that stays cannot end a stray process for us. It ends them all when it is interrupted.
	server := w.Command("/usr/lib/wine/wineserver64", "--foreground", "--persistent").Start()
	t.Cleanup(func() { <-server.Signal(os.Interrupt).Exited })
	check.Eventually(t, "Wine's server is up", w.answers)
	return w
}

// answers reports whether the server holds its lock. Signal 0 does nothing to it.
func (w wine) answers() bool {
	return w.Command("/usr/lib/wine/wineserver64", "--kill=0").Cmd.Run() == nil
}

// start starts a Windows program. Its output goes to the file "output", since Wine's services would keep a pipe open.
func (w wine) start(args ...string) *harness.Process {
	output, err := os.Create(w.Path("output"))
	check.NoError(w, err)
	defer output.Close()
	p := w.Command(w.loader, args...)
	p.Cmd.Stdout, p.Cmd.Stderr = output, output
	return p.Start()
}

// awaitChildrensEnd waits for the end of each child that has connected since the last call. There must be one.
func awaitChildrensEnd(t *testing.T, listener *net.TCPListener) {
	t.Helper()
	for children := 0; ; children++ {
		check.NoError(t, listener.SetDeadline(time.Now().Add(time.Second)))
		conn, err := listener.Accept()
		if children > 0 && os.IsTimeout(err) {
			return
		}
		check.NoError(t, err)
		check.NoError(t, conn.SetDeadline(time.Now().Add(check.Timeout)))
		if _, err := io.ReadAll(conn); os.IsTimeout(err) {
			t.Error("an engine's child is still running")
		}
		check.NoError(t, conn.Close())
	}
}

func TestWindowsUnderWine(t *testing.T) {
	harness.Parallel(t)
	w := newWine(t)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(w.Read("output"))
		}
	})
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check.NoError(t, err)
	defer listener.Close()
	w.Write("weights.bin", "1")
	w.Write("t.yaml", fmt.Sprintf("games: 2\ntimeouts: {start: 2m, move: 2m}\nengines: [{command: ./bot starts-child %s, files: weights.bin}, {builtin: greedy}]", listener.Addr()))

	// ./bot is bot.exe and travels with its files, its child ends with it, and the console gets escapes.
	w.start("bot.exe", "new-console", `.\outflank.exe`, "run", "t.yaml", "--slots", "1", "--out", "games.jsonl").Wait(0)
	check.Contains(t, w.Read("output"), "escapes before: false", "escapes after: true")
	games := w.Games("games.jsonl")
	check.Equal(t, "games", len(games), 2)
	harness.CheckTerminations(t, games, "normal")
	awaitChildrensEnd(t, listener)

	// The child also ends if Outflank is killed.
	w.Write("t.yaml", "name: killed\n"+w.Read("t.yaml"))
	awaitBot, _ := w.GateBot()
	p := w.start("outflank.exe", "run", "t.yaml", "--slots", "1")
	awaitBot()
	p.Kill()
	awaitChildrensEnd(t, listener)
}
