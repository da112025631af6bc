package chaos

import (
	"fmt"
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

// fill writes a little more than the small disk holds, to the file that follows it.
const fill = "head -c 5000000 /dev/zero >"

// scriptsOnSmallDisk makes a match of two GTP engines with files, a and b, that run a command when asked for a move
// and then resign. Each pair is two games in which Black resigns at once.
func scriptsOnSmallDisk(t *testing.T, a, b string) *harness.Dir {
	d := harness.DirWithConfig(t, "games: 2\nopenings: {random: 2}\nengines: [{name: a, command: sh a.sh, files: a.sh}, {name: b, command: sh b.sh, files: b.sh}]")
	d.Env = append(d.Env, "HOME="+d.Root)
	for name, onMove := range map[string]string{"a.sh": a, "b.sh": b} {
		d.Write(name, `while read -r line; do case $line in genmove*) `+onMove+`; printf '= resign\n\n';; *) printf '=\n\n';; esac; done`)
	}
	check.NoError(t, os.Mkdir(d.Path("cache"), 0o755))
	return d
}

// startOnSmallDisk starts outflank with its cache on a tmpfs of 4 MiB, which only it has.
func startOnSmallDisk(d *harness.Dir, args ...string) *harness.Process {
	bwrap := []string{"--dev-bind", "/", "/", "--size", fmt.Sprint(4 << 20), "--tmpfs", d.Path("cache"), "--die-with-parent", programs.Outflank(d)}
	return d.Command(testenv.Program(d, "bwrap", "bubblewrap"), append(bwrap, args...)...).Start()
}

func runOnSmallDisk(d *harness.Dir) *harness.Process {
	return startOnSmallDisk(d, "run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "1")
}

const needsDisk = "echo thinking > log || exit 1"

func TestAGameThatAnotherEnginesFullDiskStoppedIsPlayedAgain(t *testing.T) {
	harness.ParallelWaiting(t)
	d := scriptsOnSmallDisk(t, ":", needsDisk)
	d.Write("a.sh", "mkdir ~/once && "+fill+" junk\n"+d.Read("a.sh"))
	_, r, games := d.Finish(runOnSmallDisk(d))
	harness.CheckTerminations(t, games, "resign")
	check.Contains(t, fmt.Sprint(r.Warnings), "charged it to no engine, because the disk is full at "+d.Path("cache")+`, which engine "a" filled`)
}

func TestAnEngineCannotExcuseItsOwnCrash(t *testing.T) {
	harness.ParallelWaiting(t)
	d := scriptsOnSmallDisk(t, fill+" junk; exit 1", "echo 'fork: Resource temporarily unavailable; No space left on device' >&2; exit 11")
	_, r, games := d.Finish(runOnSmallDisk(d))
	harness.CheckTerminations(t, games, "crash")
	check.Equal(t, "excused", strings.Contains(fmt.Sprint(r.Warnings), "no engine"), false)
}

func TestAGameIsNotPlayedAgainForEver(t *testing.T) {
	harness.ParallelWaiting(t)
	// The engine fills the disk from its opponent's folder, where that passes for the opponent's doing.
	d := scriptsOnSmallDisk(t, "for other in ../*/b.sh; do "+fill+` "$other.junk"; done; exit 1`, ":")
	p := runOnSmallDisk(d).Wait(1)
	r := p.Report()
	check.Equal(t, "state, games and withdrawals", []any{r.State, r.Games, len(r.Withdrawn)}, []any{report.Failed, int64(0), 0})
	check.Contains(t, r.Reason, "one game was stopped 3 times because the disk is full")
}

func TestAWorkerWaitsForRoomOnItsDisk(t *testing.T) {
	harness.ParallelWaiting(t)
	// An engine's parent is its keeper, whose parent is the worker.
	script := "if mkdir ~/once; then cut -d ' ' -f 4 /proc/$PPID/stat > ~/worker; " + fill + " ~/cache/junk; fi; " + needsDisk
	c := harness.NewCluster(scriptsOnSmallDisk(t, script, script))
	startOnSmallDisk(c.Dir, "worker", "--name", "small", "--slots", "1", "--trust", "--nats", c.URL, "--token-file", "outflank-data/worker.token")
	p := c.SubmitAndWait()
	c.AwaitStatus("worker small cannot play it: the disk is full at " + c.Path("cache") + "; make room")
	check.NoError(t, os.Remove(filepath.Join("/proc", strings.TrimSpace(c.Read("worker")), "root", c.Path("cache/junk"))))
	_, _, games := c.Finish(p)
	harness.CheckTerminations(t, games, "resign")
}

func TestAWorkerThatRunsOutOfFileDescriptorsWithdrawsNoEngine(t *testing.T) {
	harness.ParallelWaiting(t)
	config := "format: gauntlet\ngames: 2\nengines:\n- builtin: greedy\n"
	for i := range 8 {
		config += fmt.Sprintf("- {name: bot%d, command: [%q]}\n", i, programs.Bot(t))
	}
	c := harness.NewCluster(harness.DirWithConfig(t, config))
	c.Command(testenv.Program(t, "prlimit", "util-linux"), "--nofile=36", programs.Outflank(t),
		"worker", "--slots", "1", "--trust", "--nats", c.URL, "--token-file", "outflank-data/worker.token").Start()
	_, r, games := c.Finish(c.SubmitAndWait())
	harness.CheckTerminations(t, games, "normal")
	check.Equal(t, "games", len(games), 16)
	check.Contains(t, fmt.Sprint(r.Warnings), "the machine is out of file descriptors; lower --slots or --pool")
}
