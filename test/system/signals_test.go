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
)

func (d *desk) botPIDs() (pids []int) {
	for _, field := range strings.Fields(d.read("pids")) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// A zombie counts as gone: in a container nobody may be there to reap it.
func (d *desk) awaitNoBots() {
	d.Helper()
	for _, pid := range d.botPIDs() {
		eventually(d, "the bots have gone", func() bool {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestCtrlCOnATerminal(t *testing.T) {
	_, _, want := deskWith(t, botConfig(t, "ok")).play("--set", "games=1000")
	d := deskWith(t, botConfig(t, "ok"))
	d.env = append(d.env, "BOT_PIDS="+d.path("pids"), "BOT_GATE="+d.path("gate"), "TERM=xterm")
	keyboard, terminal, err := pty.Open()
	must(t, err)
	defer keyboard.Close()
	p := d.command(outflank(t), "run", "t.yaml", "--set", "games=1000")
	p.cmd.Stdin, p.cmd.Stderr = terminal, terminal
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	p.start()
	terminal.Close()
	go func() { _, _ = io.Copy(&p.stderr, keyboard) }()

	p.awaitMetric(committed, 2)
	d.write("gate", "")
	p.await(`\r\x1b\[K[\d,]+ of 1,000 games \(\d+%\), [\d,.]+ games/s, \w+ left`)
	_, err = keyboard.WriteString("\x03")
	must(t, err)
	saved := p.wait(130).await(`Interrupted with (\d+) of 1,000 games saved. Run the same command to go on.`)
	d.awaitNoBots()
	contains(t, d.run(0, "status", "t").stdout.String(), "stopped; run its config again")

	must(t, os.Remove(d.path("gate")))
	again, _, games := d.play("--set", "games=1000")
	again.said(saved + " already stored")
	equal(t, "games", games, want)
}

func TestAnEngineKilledFromOutsideGetsItsGameAgain(t *testing.T) {
	_, _, want := deskWith(t, botConfig(t, "ok")).play()
	d := deskWith(t, botConfig(t, "ok"))
	awaitBot, open := d.gated()
	p := d.start("run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "1")
	awaitBot()
	must(t, syscall.Kill(d.botPIDs()[0], syscall.SIGKILL))
	p.awaitMetric(`outflank_worker_game_replays_total{reason="engine-killed"}`, 1)
	open()
	_, _, games := d.finish(p)
	equal(t, "games", games, want)
}

func TestAFrozenWorkerCostsNoEngineAGame(t *testing.T) {
	d := deskWith(t, botConfig(t, "ok")+"timeouts: {move: 3s}\n")
	awaitBot, open := d.gated()
	p := d.start("run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "1")
	awaitBot()
	p.signal(syscall.SIGSTOP)
	time.Sleep(6 * time.Second) // past the watchdog and the lease
	p.signal(syscall.SIGCONT)
	p.awaitMetric(`outflank_worker_game_replays_total{reason="worker-stalled"}`, 1)
	open()
	_, r, _ := d.finish(p)
	equal(t, "warnings", r.Warnings, []string{})
}

func TestNoEngineOutlivesARun(t *testing.T) {
	d := deskWith(t, strings.Replace(botConfig(t, "ignores-quit"), testBot(t), "./wrapper.sh", 1))
	d.write("wrapper.sh", "#!/bin/sh\n"+testBot(t)+" \"$@\"\nexit\n")
	d.env = append(d.env, "BOT_PIDS="+d.path("pids"))
	d.play("--slots", "1")
	equal(t, "processes for four games", len(d.botPIDs()), 1)
	d.awaitNoBots()
}

func TestAClosedTerminalStopsARunCleanly(t *testing.T) {
	d := deskWith(t, botConfig(t, "ok"))
	awaitBot, _ := d.gated()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // so that the child does not inherit nohup's choice
	defer signal.Reset(syscall.SIGHUP)
	p := d.start("run", "t.yaml")
	awaitBot()
	p.signal(syscall.SIGHUP).wait(130).said("Run the same command")
	d.awaitNoBots()
}

// The script leaves children in another session, and an orphan, behind.
func TestNothingOutlivesAWorker(t *testing.T) {
	testenv.Linux(t)
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		d := deskWith(t, strings.Replace(botConfig(t, "ignores-quit"), testBot(t), "./wrapper.sh", 1))
		d.write("wrapper.sh", `#!/bin/sh
trap '' TERM HUP INT
echo $$ $PPID >> pids
setsid sleep 600 & echo $! >> pids
(setsid sh -c 'echo $$ >> pids; exec sleep 600' &)
`+testBot(t)+" \"$@\"\nexit\n")
		awaitBot, _ := d.gated()
		p := d.start("run", "t.yaml", "--slots", "1")
		awaitBot()
		eventually(t, "all have started", func() bool { return len(d.botPIDs()) == 5 })
		<-p.signal(sig).exited
		d.awaitNoBots()
	}
}

func TestAWaiterDoesNotTakeANamesakeForItsTournament(t *testing.T) {
	t.Parallel()
	c := newCluster(deskWith(t, three), false)
	p := c.submitAndWait()
	p.await("games to play")
	p.signal(syscall.SIGSTOP)
	c.admin("status") // by now its last question has been answered
	c.admin("cancel", "t")
	c.admin("delete", "t", "--yes")
	c.worker("one")
	c.admin("submit", "t.yaml", "--wait", "--set", "games=2")
	p.signal(syscall.SIGCONT).wait(1).said("t has been deleted")
}

func TestServicesStopOnSIGTERM(t *testing.T) {
	c, w, _ := playedCluster(t)
	w.signal(syscall.SIGTERM).wait(0)
	contains(t, c.as("admin", "status").wait(0).stdout.String(), "No workers.")
	c.coordinator.signal(syscall.SIGTERM).wait(0)
	contains(t, c.run(0, "status", "t").stdout.String(), "t: finished, 60 of 60 games")
}
