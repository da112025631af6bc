package deploy

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

const installedBinary = "/usr/local/bin/outflank"

func TestSystemdAcceptsTheUnits(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	analyse := testenv.Program(t, "systemd-analyze", "systemd") //nolint:misspell // the program's name
	sysusers, d := testenv.Program(t, "systemd-sysusers", "systemd"), newDeployDir(t)
	d.Write("root/etc/passwd", "")
	runTool(d, sysusers, "--root", d.Path("root"), inRepo(t, "deploy/systemd/outflank.sysusers"))
	for _, name := range []string{"outflank-coordinator.service", "outflank-worker.service"} {
		unit := readRepo(t, "deploy/systemd/"+name)
		check.Contains(t, "\n"+d.Read("root/etc/passwd"), "\n"+unitValue(t, unit, "User")+":")
		d.Write(name, strings.ReplaceAll(unit, installedBinary, programs.Outflank(t)))
		check.NoError(t, os.Chmod(d.Path(name), 0o644))
		// A misspelt key is only a warning.
		if stderr := d.Command(analyse, "verify", "--recursive-errors=no", d.Path(name)).Start().Wait(0).Stderr.String(); strings.Contains(stderr, name) {
			t.Error(stderr)
		}
	}
}

func unitValue(t *testing.T, unit, key string) string {
	t.Helper()
	match := regexp.MustCompile("(?m)^" + key + "=(.*)$").FindStringSubmatch(unit)
	if match == nil {
		t.Fatalf("the unit has no %s", key)
	}
	return match[1]
}

func TestTheUnitsCommandsPlayATournament(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	c := &harness.Cluster{Dir: newDeployDir(t)}
	c.Write("t.yaml", harness.ThreeEngines)
	start := func(name string, variables ...string) *harness.Process {
		args := strings.Fields(unitValue(t, readRepo(t, "deploy/systemd/"+name), "ExecStart"))
		check.Equal(t, "the program", args[0], installedBinary)
		p := c.Command(programs.Outflank(t), args[1:]...)
		p.Cmd.Env = append(p.Cmd.Env, variables...)
		return p.Start()
	}
	c.Coordinator = start("outflank-coordinator.service", "OUTFLANK_LISTEN=127.0.0.1:0")
	c.URL = c.Coordinator.AwaitStderr(`url=(nats://\S+)`)
	worker := start("outflank-worker.service", "OUTFLANK_NATS="+c.URL, "OUTFLANK_TOKEN_FILE=outflank-data/worker.token")
	c.Finish(c.SubmitAndWait())
	worker.Signal(syscall.SIGTERM).Wait(0)
	c.Coordinator.Signal(syscall.SIGTERM).Wait(0)
}
