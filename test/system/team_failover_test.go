package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestAStandbyOnThreeNodesGoesOnWithAnAuthorsTests(t *testing.T) {
	harness.ParallelWaiting(t)
	d, hook := harness.DirWithConfig(t, shortTest+"then: long.yaml"), harness.NewWebhook(t)
	d.Write("long.yaml", "games: 2\nengines: [{builtin: greedy}, {command: ./bot, protocol: jsonl, files: [bot]}]")
	d.Write("bot", harness.NoteBot)
	writeTeamConfig(d, "")
	d.Write("admin.creds", "admin:adminsecret\n")
	d.Env = append(d.Env, "OUTFLANK_ADMIN_PASSWORD=adminsecret", "OUTFLANK_WORKER_PASSWORD=workersecret", "OUTFLANK_NOTIFY="+hook.URL+"/{author}")
	var routes, urls []string
	for range 3 {
		routes = append(routes, "nats://127.0.0.1:"+harness.ReservePort(t))
	}
	for i, route := range routes {
		name := fmt.Sprint("node", i)
		node := d.Command(programs.NATSServer(t), "-c", "nats.conf", "-n", name, "-a", "127.0.0.1", "-p", "-1",
			"--cluster_name", "test", "--cluster", route, "--routes", strings.Join(routes, ","))
		node.Cmd.Env = append(node.Cmd.Env, "NATS_STORE_DIR="+name)
		urls = append(urls, "nats://"+node.Start().AwaitStderr(`client connections on (\S+)\s`))
	}
	as := func(name string, node int, args ...string) *harness.Process {
		return d.Start(append(args, "--nats", urls[node], "--creds", name+".creds")...)
	}
	leader := as("admin", 0, "coordinator")
	leader.AwaitStderr("the coordinator is ready")
	standby := as("kim", 1, "coordinator")
	standby.AwaitStderr("standing by")
	as("ann", 2, "submit", "t.yaml").Wait(0)
	as("bob", 1, "cancel", "t").Wait(2).StderrHas("belongs to ann")

	leader.Kill()
	standby.AwaitStderr("the coordinator is ready")
	as("lab", 0, "worker", "--slots", "1", "--trust")
	hook.Await(2)
	for _, n := range hook.Received() {
		check.Equal(t, "the end of "+n.Name, []string{n.State, n.Path}, []string{"finished", "/" + harness.WebhookSecret + "/ann"})
	}
	check.Contains(t, as("bob", 2, "export", "long", "--out", "-").Wait(0).Stdout.String(), `"lab"`)
	as("bob", 0, "delete", "long", "--yes").Wait(2).StderrHas("belongs to ann")
}
