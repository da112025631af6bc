//go:build unix

package system

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func botPIDs(d *harness.Dir) (pids []int) {
	for _, field := range strings.Fields(d.Read("pids")) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// awaitNoBots waits until every process in the file "pids" has ended. A zombie counts as ended: in a
// container nobody may be there to reap it.
func awaitNoBots(d *harness.Dir) {
	d.Helper()
	for _, pid := range botPIDs(d) {
		check.Eventually(d, "the bots have gone", func() bool {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestCtrlCOnATerminal(t *testing.T) {
	harness.Parallel(t)
	_, _, want := harness.DirWithConfig(t, harness.BotConfig(t, "ok")).Play("--set", "games=1000")
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
	d.Env = append(d.Env, "BOT_PIDS="+d.Path("pids"), "BOT_GATE="+d.Path("gate"), "TERM=xterm")
	keyboard, terminal, err := pty.Open()
	check.NoError(t, err)
	defer keyboard.Close()
	p := d.Command(programs.Outflank(t), "run", "t.yaml", "--set", "games=1000")
	p.Cmd.Stdin, p.Cmd.Stderr = terminal, terminal
	p.Cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	p.Start()
	terminal.Close()
	go func() { _, _ = io.Copy(&p.Stderr, keyboard) }()

	p.AwaitMetric(harness.CommittedGames, 2)
	d.Write("gate", "")
	p.AwaitStderr(`\r\x1b\[K[\d,]+ of 1,000 games \(\d+%\), [\d,.]+ games/s, \w+ left`)
	_, err = keyboard.WriteString("\x03")
	check.NoError(t, err)
	saved := p.Wait(130).AwaitStderr(`Interrupted with (\d+) of 1,000 games saved. Run the same command to go on.`)
	awaitNoBots(d)
	check.Contains(t, d.Run(0, "status", "t").Stdout.String(), "stopped; run its config again")

	check.NoError(t, os.Remove(d.Path("gate")))
	again, _, games := d.Play("--set", "games=1000")
	again.StderrHas(saved + " already stored")
	check.Equal(t, "games", games, want)
}

func TestAnEngineKilledFromOutsideGetsItsGameAgain(t *testing.T) {
	harness.Parallel(t)
	_, _, want := harness.DirWithConfig(t, harness.BotConfig(t, "ok")).Play()
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
	awaitBot, open := d.GateBot()
	p := d.Start("run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "1")
	awaitBot()
	check.NoError(t, syscall.Kill(botPIDs(d)[0], syscall.SIGKILL))
	p.AwaitMetric(`outflank_worker_game_replays_total{reason="engine-killed"}`, 1)
	open()
	_, _, games := d.Finish(p)
	check.Equal(t, "games", games, want)
}

func TestAFrozenWorkerCostsNoEngineAGame(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok")+"timeouts: {move: 3s}\n")
	awaitBot, open := d.GateBot()
	p := d.Start("run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "1")
	awaitBot()
	p.Signal(syscall.SIGSTOP)
	time.Sleep(6 * time.Second) // past the watchdog and the lease
	p.Signal(syscall.SIGCONT)
	p.AwaitMetric(`outflank_worker_game_replays_total{reason="worker-stalled"}`, 1)
	open()
	_, r, _ := d.Finish(p)
	check.Equal(t, "warnings", r.Warnings, []string{})
}

func TestNoEngineOutlivesARun(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, strings.Replace(harness.BotConfig(t, "ignores-quit"), programs.Bot(t), "./wrapper.sh", 1))
	d.Write("wrapper.sh", "#!/bin/sh\n"+programs.Bot(t)+" \"$@\"\nexit\n")
	d.Env = append(d.Env, "BOT_PIDS="+d.Path("pids"))
	d.Play("--slots", "1")
	check.Equal(t, "processes for four games", len(botPIDs(d)), 1)
	awaitNoBots(d)
}

func TestAClosedTerminalStopsARunCleanly(t *testing.T) {
	harness.Alone(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
	awaitBot, _ := d.GateBot()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // under nohup, the child would otherwise inherit an ignored SIGHUP
	defer signal.Reset(syscall.SIGHUP)
	p := d.Start("run", "t.yaml")
	awaitBot()
	p.Signal(syscall.SIGHUP).Wait(130).StderrHas("Run the same command")
	awaitNoBots(d)
}

// The script leaves children in another session, and an orphan, behind.
func TestNothingOutlivesAWorker(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		d := harness.DirWithConfig(t, strings.Replace(harness.BotConfig(t, "ignores-quit"), programs.Bot(t), "./wrapper.sh", 1))
		d.Write("wrapper.sh", `#!/bin/sh
trap '' TERM HUP INT
echo $$ $PPID >> pids
setsid sleep 600 & echo $! >> pids
(setsid sh -c 'echo $$ >> pids; exec sleep 600' &)
`+programs.Bot(t)+" \"$@\"\nexit\n")
		awaitBot, _ := d.GateBot()
		p := d.Start("run", "t.yaml", "--slots", "1")
		awaitBot()
		check.Eventually(t, "all have started", func() bool { return len(botPIDs(d)) == 5 })
		<-p.Signal(sig).Exited
		awaitNoBots(d)
	}
}

func TestAWaiterDoesNotTakeANamesakeForItsTournament(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, harness.ThreeEngines))
	p := c.SubmitAndWait()
	p.AwaitStderr("games to play")
	p.Signal(syscall.SIGSTOP)
	c.Admin("status") // by now the frozen command's last request has been answered
	c.Admin("cancel", "t")
	c.Admin("delete", "t", "--yes")
	c.StartWorker("one")
	c.Admin("submit", "t.yaml", "--wait", "--set", "games=2")
	p.Signal(syscall.SIGCONT).Wait(1).StderrHas("t has been deleted")
}

func TestServicesStopOnSIGTERM(t *testing.T) {
	harness.Parallel(t)
	c, w, _ := harness.FinishedCluster(t)
	w.Signal(syscall.SIGTERM).Wait(0)
	check.Contains(t, c.StartAs("admin", "status").Wait(0).Stdout.String(), "No workers.")
	c.Coordinator.Signal(syscall.SIGTERM).Wait(0)
	check.Contains(t, c.Run(0, "status", "t").Stdout.String(), "t: finished, 60 of 60 games")
}
