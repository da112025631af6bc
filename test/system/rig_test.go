//go:build unix

package system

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
)

// contest is a config in which the engine "bot" waits at a turnstile.
type contest struct {
	name, settings, rivals string

	once   sync.Once
	report report.Report
	games  []game
}

var contests = []*contest{
	{name: "sprt", settings: "format: match\nsprt: {bounds: [0, 50]}", rivals: "{builtin: random}"},
	{name: "swiss", settings: "format: swiss\ngames: 20", rivals: "{builtin: random}, {builtin: greedy}, {builtin: search, limit: {depth: 1}}"},
	{name: "round-robin", settings: "games: 20", rivals: "{builtin: random}, {builtin: greedy}"},
}

func (c *contest) desk(t testing.TB) *desk {
	return deskWith(t, fmt.Sprintf("%s\ntimeouts: {start: 10m, move: 10m}\nengines: [{name: bot, protocol: gtp, command: ['%s']}, %s]\n", c.settings, queuerBot(t), c.rivals))
}

// undisturbed is the outcome of "outflank run".
func (c *contest) undisturbed(t testing.TB) (report.Report, []game) {
	c.once.Do(func() { _, c.report, c.games = c.desk(t).play() })
	if len(c.games) == 0 {
		t.Fatal("the undisturbed run failed")
	}
	return c.report, c.games
}

// member is a process that can be started again, with its connections.
type member struct {
	*process
	name  string
	proxy *proxy
	boot  func()
}

// rig is a cluster in the middle of a contest, with every connection through a proxy.
type rig struct {
	*desk
	contest                      *contest
	turnstile                    *turnstile
	nodes, coordinators, workers []*member
	submit                       *member
	// Where each NATS server listens for clients and for the others.
	clientPorts, routePorts [3]atomic.Value
}

// newRig has 0 nodes for an embedded server, 1, or 3 with a standby.
func newRig(t testing.TB, c *contest, nodes int) *rig {
	c.undisturbed(t)
	r := &rig{desk: c.desk(t), contest: c, turnstile: newTurnstile(t)}
	for i := range nodes {
		r.nodes = append(r.nodes, &member{name: fmt.Sprint("node", i), boot: func() { r.bootNode(i) },
			proxy: newProxy(t, 1, func(int) string { return loaded(&r.routePorts[i]) })})
	}
	for _, node := range r.nodes {
		node.boot()
	}
	if nodes == 0 {
		m := &member{name: "coordinator0"}
		m.boot = func() {
			m.process = r.program(outflank(r), "coordinator", "--listen", "127.0.0.1:0").start()
			r.clientPorts[0].Store(m.await(`url=nats://(\S+)\s`))
		}
		m.boot()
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
	r.submitUntil("the tournament is submitted", func() bool { return strings.HasPrefix(r.submit.stderr.String(), "t: ") })
	return r
}

// program yields, in a crowd of scenarios, to the one process that has all their proxies.
func (r *rig) program(path string, args ...string) *process {
	if os.Getenv("OUTFLANK_TEST_AT_ONCE") == "" {
		return r.command(path, args...)
	}
	p := r.command("nice", append([]string{"-n", "4", path}, args...)...)
	p.cmd.Env = append(p.cmd.Env, "GOMAXPROCS=1")
	return p
}

func (m *member) gone() bool {
	select {
	case <-m.exited:
		return true
	default:
		return false
	}
}

// submitUntil repeats the command if it has tired of waiting, as it may on a busy machine.
func (r *rig) submitUntil(what string, done func() bool) {
	r.Helper()
	eventually(r, what, func() bool {
		if !r.submit.gone() {
			return done()
		} else if !strings.Contains(r.submit.stderr.String(), "outflank: no coordinator is answering") {
			return true
		}
		r.Log("submitting again")
		r.submit.boot()
		return false
	})
}

func loaded(address *atomic.Value) string {
	text, _ := address.Load().(string)
	return text
}

func (r *rig) bootNode(i int) {
	m := r.nodes[i]
	args := []string{"-js", "-sd", m.name, "-n", m.name, "-a", "127.0.0.1", "-p", "-1"}
	if len(r.nodes) > 1 {
		var routes []string
		for _, node := range r.nodes {
			routes = append(routes, "nats://"+node.proxy.addresses[0])
		}
		// Nobody must learn of a way round the proxies.
		args = append(args, "--cluster_name", "rig", "--cluster", "nats://127.0.0.1:-1", "--routes", strings.Join(routes, ","),
			"--no_advertise", "--cluster_advertise", m.proxy.addresses[0])
	}
	m.process = r.program(natsServer(r), args...).start()
	if len(r.nodes) > 1 {
		r.routePorts[i].Store(m.await(`route connections on (\S+)\s`))
	}
	r.clientPorts[i].Store(m.await(`client connections on (\S+)\s`))
}

func (r *rig) newProxy() (p *proxy, urls string) {
	p = newProxy(r, max(1, len(r.nodes)), func(i int) string { return loaded(&r.clientPorts[i]) })
	return p, "nats://" + strings.Join(p.addresses, ",nats://")
}

func (r *rig) client(name, role string, args ...string) *member {
	p, urls := r.newProxy()
	if args = append(args, "--nats", urls); len(r.nodes) == 0 {
		args = append(args, "--token-file", filepath.Join("outflank-data", role+".token"))
	}
	m := &member{name: name, proxy: p}
	m.boot = func() {
		m.process = r.program(outflank(r), args...)
		m.cmd.Env = append(m.cmd.Env, "BOT_TURNSTILE="+r.turnstile.address, "BOT_NAME="+name)
		m.start()
	}
	m.boot()
	return m
}

// unplug comes before a server's end, as its ports may then go to anyone.
func (r *rig) unplug(m *member) {
	if i := slices.Index(r.nodes, m); i >= 0 {
		r.clientPorts[i].Store("")
		r.routePorts[i].Store("")
	} else if m.proxy == nil {
		r.clientPorts[0].Store("")
	}
}

func (m *member) leads() bool {
	log := m.stderr.String()
	return strings.LastIndex(log, "the coordinator is ready") > strings.LastIndex(log, "standing by")
}

func (r *rig) leader() (leader *member) {
	r.Helper()
	eventually(r, "one coordinator leads", func() bool {
		leaders := slices.DeleteFunc(slices.Clone(r.coordinators), func(m *member) bool { return !m.leads() })
		if len(leaders) == 1 {
			leader = leaders[0]
		}
		return leader != nil
	})
	return leader
}

func (r *rig) standbyOf(leader *member) *member {
	return r.coordinators[1-slices.Index(r.coordinators, leader)]
}

// endsUndisturbed plays the rest, and compares all with "outflank run".
func (r *rig) endsUndisturbed() {
	r.Helper()
	wantReport, want := r.contest.undisturbed(r)
	r.turnstile.playing()
	if needed := len(slices.DeleteFunc(slices.Clone(want), func(g game) bool { return g.Black != "bot" && g.White != "bot" })); r.turnstile.passed >= needed {
		r.Errorf("%d of the bot's %d games were played before the last fault, so that may have come too late", r.turnstile.passed, needed)
	}
	r.turnstile.open()
	r.submitUntil("the tournament ends", func() bool { return false })
	_, got, games := r.finish(r.submit.process)
	equal(r, "games", games, want)
	equal(r, "report", got, wantReport)
}
