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
	"github.com/outflank-reversi/outflank/internal/testenv/check"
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

func (tt *tournament) dir(t testing.TB) *harness.Dir {
	return harness.DirWithConfig(t, fmt.Sprintf("%s\ntimeouts: {start: 10m, move: 10m}\nengines: [{name: bot, protocol: gtp, command: ['%s']}, %s]\n", tt.settings, programs.QueueBot(t), tt.opponents))
}

// undisturbed gives the report and the games of a plain "outflank run", which is played only once.
func (tt *tournament) undisturbed(t testing.TB) (report.Report, []harness.Game) {
	tt.once.Do(func() { _, tt.report, tt.games = tt.dir(t).Play() })
	if len(tt.games) == 0 {
		t.Fatal("the undisturbed run failed")
	}
	return tt.report, tt.games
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
func newProxiedCluster(t testing.TB, tt *tournament, nodes int) *proxiedCluster {
	tt.undisturbed(t)
	c := &proxiedCluster{Dir: tt.dir(t), tournament: tt, queue: newGameQueue(t)}
	c.startNodes(nodes)
	if nodes == 0 {
		s := &service{name: "coordinator0"}
		s.start = func() {
			s.Process = c.command(programs.Outflank(c), "coordinator", "--listen", "127.0.0.1:0").Start()
			c.clientPorts[0].Store(s.AwaitStderr(`url=nats://(\S+)\s`))
		}
		s.start()
		c.coordinators = append(c.coordinators, s)
	}
	for i := range (nodes + 1) / 2 {
		c.coordinators = append(c.coordinators, c.client(fmt.Sprint("coordinator", i), "admin", "coordinator"))
	}
	c.leader()
	for _, name := range []string{"worker0", "worker1"} {
		c.workers = append(c.workers, c.client(name, "worker", "worker", "--name", name, "--slots", "1", "--trust"))
	}
	c.submit = c.client("submit", "admin", "submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl")
	c.submitUntil("the tournament is submitted", func() bool { return strings.HasPrefix(c.submit.Stderr.String(), "t: ") })
	return c
}

func (c *proxiedCluster) startNodes(nodes int) {
	for i := range nodes {
		c.nodes = append(c.nodes, &service{name: fmt.Sprint("node", i), start: func() { c.startNode(i) },
			proxy: newProxy(c, 1, func(int) string { return loadAddress(&c.routePorts[i]) })})
	}
	for _, node := range c.nodes {
		node.start()
	}
}

// command prepares a process. When many scenarios run at once it gets a low priority, so that the test's
// process, which has all the proxies, keeps up.
func (c *proxiedCluster) command(path string, args ...string) *harness.Process {
	if os.Getenv("OUTFLANK_TEST_AT_ONCE") == "" {
		return c.Command(path, args...)
	}
	p := c.Command("nice", append([]string{"-n", "4", path}, args...)...)
	p.Cmd.Env = append(p.Cmd.Env, "GOMAXPROCS=1")
	return p
}

func (s *service) exited() bool {
	select {
	case <-s.Exited:
		return true
	default:
		return false
	}
}

// submitUntil waits until done holds or the submit command exits. If the command gave up on finding a
// coordinator, as it may on a busy machine, it is started again.
func (c *proxiedCluster) submitUntil(what string, done func() bool) {
	c.Helper()
	check.Eventually(c, what, func() bool {
		if !c.submit.exited() {
			return done()
		} else if !strings.Contains(c.submit.Stderr.String(), "outflank: no coordinator is answering") {
			return true
		}
		c.Log("submitting again")
		c.submit.start()
		return false
	})
}

func loadAddress(address *atomic.Value) string {
	text, _ := address.Load().(string)
	return text
}

func (c *proxiedCluster) startNode(i int) {
	s := c.nodes[i]
	args := []string{"-js", "-sd", s.name, "-n", s.name, "-a", "127.0.0.1", "-p", "-1"}
	if len(c.nodes) > 1 {
		var routes []string
		for _, node := range c.nodes {
			routes = append(routes, "nats://"+node.proxy.addresses[0])
		}
		// The servers must not advertise their own addresses, or clients would bypass the proxies.
		args = append(args, "--cluster_name", "test", "--cluster", "nats://127.0.0.1:-1", "--routes", strings.Join(routes, ","),
			"--no_advertise", "--cluster_advertise", s.proxy.addresses[0])
	}
	s.Process = c.command(programs.NATSServer(c), args...).Start()
	if len(c.nodes) > 1 {
		c.routePorts[i].Store(s.AwaitStderr(`route connections on (\S+)\s`))
	}
	c.clientPorts[i].Store(s.AwaitStderr(`client connections on (\S+)\s`))
}

func (c *proxiedCluster) newProxy() (p *proxy, urls string) {
	p = newProxy(c, max(1, len(c.nodes)), func(i int) string { return loadAddress(&c.clientPorts[i]) })
	return p, "nats://" + strings.Join(p.addresses, ",nats://")
}

func (c *proxiedCluster) client(name, role string, args ...string) *service {
	p, urls := c.newProxy()
	args = append(args, "--nats", urls)
	if len(c.nodes) == 0 {
		args = append(args, "--token-file", filepath.Join("outflank-data", role+".token"))
	}
	s := &service{name: name, proxy: p}
	s.start = func() {
		s.Process = c.command(programs.Outflank(c), args...)
		s.Cmd.Env = append(s.Cmd.Env, "BOT_QUEUE="+c.queue.address, "BOT_NAME="+name)
		s.Start()
	}
	s.start()
	return s
}

// forgetPorts must be called before a server ends, since another test's server may then get its ports.
func (c *proxiedCluster) forgetPorts(s *service) {
	if i := slices.Index(c.nodes, s); i >= 0 {
		c.clientPorts[i].Store("")
		c.routePorts[i].Store("")
	} else if s.proxy == nil {
		c.clientPorts[0].Store("")
	}
}

func (s *service) leads() bool {
	log := s.Stderr.String()
	return strings.LastIndex(log, "the coordinator is ready") > strings.LastIndex(log, "standing by")
}

func (c *proxiedCluster) leader() (leader *service) {
	c.Helper()
	check.Eventually(c, "one coordinator leads", func() bool {
		leaders := slices.DeleteFunc(slices.Clone(c.coordinators), func(s *service) bool { return !s.leads() })
		if len(leaders) == 1 {
			leader = leaders[0]
		}
		return leader != nil
	})
	return leader
}

func (c *proxiedCluster) standbyOf(leader *service) *service {
	return c.coordinators[1-slices.Index(c.coordinators, leader)]
}

// finishAndCompare plays the remaining games, and compares the outcome with the undisturbed run's.
func (c *proxiedCluster) finishAndCompare() {
	c.Helper()
	wantReport, want := c.tournament.undisturbed(c)
	c.queue.awaitGame()
	if needed := len(slices.DeleteFunc(slices.Clone(want), func(g harness.Game) bool { return g.Black != "bot" && g.White != "bot" })); c.queue.released >= needed {
		c.Errorf("%d of the bot's %d games were played before the last fault, so that may have come too late", c.queue.released, needed)
	}
	c.queue.releaseAll()
	c.submitUntil("the tournament ends", func() bool { return false })
	_, got, games := c.Finish(c.submit.Process)
	check.Equal(c, "games", games, want)
	harness.CheckSameReport(c, got, wantReport)
}
