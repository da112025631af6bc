package system

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

const installedBinary = "/usr/local/bin/outflank"

func TestSystemdAcceptsTheUnits(t *testing.T) {
	testenv.Linux(t)
	analyse := testenv.Program(t, "systemd-analyze", "systemd") //nolint:misspell // the program's name
	sysusers, d := testenv.Program(t, "systemd-sysusers", "systemd"), deployDesk(t)
	d.write("root/etc/passwd", "")
	d.tool(sysusers, "--root", d.path("root"), inRepo(t, "deploy/systemd/outflank.sysusers"))
	for _, name := range []string{"outflank-coordinator.service", "outflank-worker.service"} {
		unit := readRepo(t, "deploy/systemd/"+name)
		contains(t, "\n"+d.read("root/etc/passwd"), "\n"+unitValue(t, unit, "User")+":")
		d.write(name, strings.ReplaceAll(unit, installedBinary, outflank(t)))
		must(t, os.Chmod(d.path(name), 0o644))
		// A misspelt key is only a warning.
		if said := d.command(analyse, "verify", "--recursive-errors=no", d.path(name)).start().wait(0).stderr.String(); strings.Contains(said, name) {
			t.Error(said)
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
	testenv.Unix(t)
	c := &cluster{desk: deployDesk(t)}
	c.write("t.yaml", three)
	start := func(name string, variables ...string) *process {
		args := strings.Fields(unitValue(t, readRepo(t, "deploy/systemd/"+name), "ExecStart"))
		equal(t, "the program", args[0], installedBinary)
		p := c.command(outflank(t), args[1:]...)
		p.cmd.Env = append(p.cmd.Env, variables...)
		return p.start()
	}
	c.coordinator = start("outflank-coordinator.service", "OUTFLANK_LISTEN=127.0.0.1:0")
	c.url = c.coordinator.await(`url=(nats://\S+)`)
	worker := start("outflank-worker.service", "OUTFLANK_NATS="+c.url, "OUTFLANK_TOKEN_FILE=outflank-data/worker.token")
	c.finish(c.submitAndWait())
	worker.signal(syscall.SIGTERM).wait(0)
	c.coordinator.signal(syscall.SIGTERM).wait(0)
}
