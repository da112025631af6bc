package chaos

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// needsProcesses starts 30 processes for each move. Its limit is a little below the worker's, because a Go program
// that cannot start a thread dies.
const needsProcesses = `prlimit --nproc=92 sh -c 'for i in $(seq 30); do sleep 0.3 & done; wait' 2>> ~/errors || exit 1`

// crowdedWorker leaves a worker 34 of 100 processes and threads, until the pipe "crowd" is opened and closed.
const crowdedWorker = `(for i in $(seq 66); do cat crowd & done)
exec prlimit --nproc=100 ./outflank worker --name crowded --slots 1 --trust --nats "$1" --token-file token`

func TestAFailedForkIsChargedToNoEngine(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Program(t, "prlimit", "util-linux")
	d := scriptsOnSmallDisk(t, needsProcesses, ":")
	c := harness.NewCluster(d)
	binary, err := os.ReadFile(programs.Outflank(t))
	check.NoError(t, err)
	d.Write("outflank", string(binary))
	d.Write("token", d.Read("outflank-data/worker.token"))
	check.NoError(t, syscall.Mkfifo(d.Path("crowd"), 0o644))

	// In namespaces of its own, only the worker's processes count against its limit.
	d.Env = append(d.Env, "GOMAXPROCS=2", "TMPDIR="+d.Root)
	worker := d.Command(testenv.Program(t, "bwrap", "bubblewrap"),
		"--unshare-user", "--unshare-pid", "--dev-bind", "/", "/", "--proc", "/proc", "--die-with-parent", "sh", "-c", crowdedWorker, "sh", c.URL)
	if os.Getuid() == 0 { // the limit does not bind root
		const nobody = 65534
		worker.Cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		for _, dir := range []string{filepath.Dir(d.Root), d.Root, d.Path("cache")} {
			check.NoError(t, os.Chown(dir, nobody, nobody))
		}
	}
	worker.Start()
	p := c.SubmitAndWait()
	c.AwaitStatus("worker crowded cannot play it: the machine is out of processes")
	check.Contains(t, d.Read("errors"), "fork")

	check.NoError(t, os.WriteFile(d.Path("crowd"), nil, 0))
	_, r, games := c.Finish(p)
	harness.CheckTerminations(t, games, "resign")
	check.Contains(t, fmt.Sprint(r.Warnings), "charged it to no engine, because the machine is out of processes")
}
