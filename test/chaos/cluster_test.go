//go:build unix

package chaos

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/test/internal/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// tournament is a config in which the engine "bot" waits in a gameQueue before each game.
type tournament struct {
	name, settings, opponents string

	once   sync.Once
	report report.Report
	games  []harness.Game
}

var tournaments = []*tournament{
	{name: "sprt", settings: "format: match\nsprt: {bounds: [0, 50]}", opponents: "{builtin: random}"},
	{name: "swiss", settings: "format: swiss\ngames: 20", opponents: "{builtin: random}, {builtin: greedy}, {builtin: search, limit: {depth: 1}}"},
	{name: "round-robin", settings: "games: 20", opponents: "{builtin: random}, {builtin: greedy}"},
}

func (c *tournament) dir(t testing.TB) *harness.Dir {
	return harness.DirWithConfig(t, fmt.Sprintf("%s\ntimeouts: {start: 10m, move: 10m}\nengines: [{name: bot, protocol: gtp, command: ['%s']}, %s]\n", c.settings, programs.QueueBot(t), c.opponents))
}

// undisturbed gives the report and the games of a plain "outflank run", which is played only once.
func (c *tournament) undisturbed(t testing.TB) (report.Report, []harness.Game) {
	c.once.Do(func() { _, c.report, c.games = c.dir(t).Play() })
	if len(c.games) == 0 {
		t.Fatal("the undisturbed run failed")
	}
	return c.report, c.games
}

// service is a process that can be started again, with the proxy that carries its connections.
type service struct {
	*harness.Process
	name  string
	proxy *proxy
	start func()
}

// proxiedCluster is a cluster in the middle of a tournament, with every connection through a proxy.
type proxiedCluster struct {
	*harness.Dir
	tournament                   *tournament
	queue                        *gameQueue
	nodes, coordinators, workers []*service
	submit                       *service
	// Where each NATS server listens for clients, and for the other servers.
	clientPorts, routePorts [3]atomic.Value
}

// newProxiedCluster starts so many stand-alone NATS nodes: 0 for an embedded server, 1, or 3. With 3
// there is also a standby coordinator.
func newProxiedCluster(t testing.TB, c *tournament, nodes int) *proxiedCluster {
	c.undisturbed(t)
	r := &proxiedCluster{Dir: c.dir(t), tournament: c, queue: newGameQueue(t)}
	for i := range nodes {
		r.nodes = append(r.nodes, &service{name: fmt.Sprint("node", i), start: func() { r.startNode(i) },
			proxy: newProxy(t, 1, func(int) string { return loadAddress(&r.routePorts[i]) })})
	}
	for _, node := range r.nodes {
		node.start()
	}
	if nodes == 0 {
		m := &service{name: "coordinator0"}
		m.start = func() {
			m.Process = r.command(programs.Outflank(r), "coordinator", "--listen", "127.0.0.1:0").Start()
			r.clientPorts[0].Store(m.AwaitStderr(`url=nats://(\S+)\s`))
		}
		m.start()
		r.coordinators = append(r.coordinators, m)
	}
	for i := range (nodes + 1) / 2 {
		r.coordinators = append(r.coordinators, r.client(fmt.Sprint("coordinator", i), "admin", "coordinator"))
	}
	r.leader()
	for _, name := range []string{"worker0", "worker1"} {
		r.workers = append(r.workers, r.client(name, "worker", "worker", "--name", name, "--slots", "1", "--trust"))
	}
	r.submit = r.client("submit", "admin", "submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl")
	r.submitUntil("the tournament is submitted", func() bool { return strings.HasPrefix(r.submit.Stderr.String(), "t: ") })
	return r
}

// command prepares a process. When many scenarios run at once it gets a low priority, so that the test's
// process, which has all the proxies, keeps up.
func (r *proxiedCluster) command(path string, args ...string) *harness.Process {
	if os.Getenv("OUTFLANK_TEST_AT_ONCE") == "" {
		return r.Command(path, args...)
	}
	p := r.Command("nice", append([]string{"-n", "4", path}, args...)...)
	p.Cmd.Env = append(p.Cmd.Env, "GOMAXPROCS=1")
	return p
}

func (m *service) exited() bool {
	select {
	case <-m.Exited:
		return true
	default:
		return false
	}
}

// submitUntil waits until done holds or the submit command exits. If the command gave up on finding a
// coordinator, as it may on a busy machine, it is started again.
func (r *proxiedCluster) submitUntil(what string, done func() bool) {
	r.Helper()
	check.Eventually(r, what, func() bool {
		if !r.submit.exited() {
			return done()
		} else if !strings.Contains(r.submit.Stderr.String(), "outflank: no coordinator is answering") {
			return true
		}
		r.Log("submitting again")
		r.submit.start()
		return false
	})
}

func loadAddress(address *atomic.Value) string {
	text, _ := address.Load().(string)
	return text
}

func (r *proxiedCluster) startNode(i int) {
	m := r.nodes[i]
	args := []string{"-js", "-sd", m.name, "-n", m.name, "-a", "127.0.0.1", "-p", "-1"}
	if len(r.nodes) > 1 {
		var routes []string
		for _, node := range r.nodes {
			routes = append(routes, "nats://"+node.proxy.addresses[0])
		}
		// The servers must not advertise their own addresses, or clients would bypass the proxies.
		args = append(args, "--cluster_name", "test", "--cluster", "nats://127.0.0.1:-1", "--routes", strings.Join(routes, ","),
			"--no_advertise", "--cluster_advertise", m.proxy.addresses[0])
	}
	m.Process = r.command(programs.NATSServer(r), args...).Start()
	if len(r.nodes) > 1 {
		r.routePorts[i].Store(m.AwaitStderr(`route connections on (\S+)\s`))
	}
	r.clientPorts[i].Store(m.AwaitStderr(`client connections on (\S+)\s`))
}

func (r *proxiedCluster) newProxy() (p *proxy, urls string) {
	p = newProxy(r, max(1, len(r.nodes)), func(i int) string { return loadAddress(&r.clientPorts[i]) })
	return p, "nats://" + strings.Join(p.addresses, ",nats://")
}

func (r *proxiedCluster) client(name, role string, args ...string) *service {
	p, urls := r.newProxy()
	args = append(args, "--nats", urls)
	if len(r.nodes) == 0 {
		args = append(args, "--token-file", filepath.Join("outflank-data", role+".token"))
	}
	m := &service{name: name, proxy: p}
	m.start = func() {
		m.Process = r.command(programs.Outflank(r), args...)
		m.Cmd.Env = append(m.Cmd.Env, "BOT_QUEUE="+r.queue.address, "BOT_NAME="+name)
		m.Start()
	}
	m.start()
	return m
}

// forgetPorts must be called before a server ends, since another test's server may then get its ports.
func (r *proxiedCluster) forgetPorts(m *service) {
	if i := slices.Index(r.nodes, m); i >= 0 {
		r.clientPorts[i].Store("")
		r.routePorts[i].Store("")
	} else if m.proxy == nil {
		r.clientPorts[0].Store("")
	}
}

func (m *service) leads() bool {
	log := m.Stderr.String()
	return strings.LastIndex(log, "the coordinator is ready") > strings.LastIndex(log, "standing by")
}

func (r *proxiedCluster) leader() (leader *service) {
	r.Helper()
	check.Eventually(r, "one coordinator leads", func() bool {
		leaders := slices.DeleteFunc(slices.Clone(r.coordinators), func(m *service) bool { return !m.leads() })
		if len(leaders) == 1 {
			leader = leaders[0]
		}
		return leader != nil
	})
	return leader
}

func (r *proxiedCluster) standbyOf(leader *service) *service {
	return r.coordinators[1-slices.Index(r.coordinators, leader)]
}

// finishAndCompare plays the remaining games, and compares the outcome with the undisturbed run's.
func (r *proxiedCluster) finishAndCompare() {
	r.Helper()
	wantReport, want := r.tournament.undisturbed(r)
	r.queue.awaitGame()
	if needed := len(slices.DeleteFunc(slices.Clone(want), func(g harness.Game) bool { return g.Black != "bot" && g.White != "bot" })); r.queue.released >= needed {
		r.Errorf("%d of the bot's %d games were played before the last fault, so that may have come too late", r.queue.released, needed)
	}
	r.queue.releaseAll()
	r.submitUntil("the tournament ends", func() bool { return false })
	_, got, games := r.Finish(r.submit.Process)
	check.Equal(r, "games", games, want)
	check.Equal(r, "report", got, wantReport)
}
