//go:build unix

package chaos

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// fault is a kind of failure, and the role of the process that suffers it.
type fault struct{ kind, role string }

// outage is faults that begin together, after so many more games have begun, and are undone together.
type outage struct {
	after  int
	faults []fault
	lasts  time.Duration
}

func (o outage) String() string {
	return fmt.Sprintf("after %d games %v for %v;", o.after, o.faults, o.lasts)
}

type scenario struct {
	nodes      int
	tournament *tournament
	outages    []outage
}

// scenarioOf makes a random scenario. Any three seeds in a row cover each number of nodes, and any nine
// cover each number with each tournament.
func scenarioOf(seed int) scenario {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	s := scenario{nodes: []int{0, 1, 3}[seed%3], tournament: tournaments[(seed+seed/3)%3]}
	// Servers come first, so that they are back when a client starts again.
	roles := []string{"node", "coordinator", "worker", "submit"}
	for range 3 {
		// Outages are both shorter and longer than the leases (5 s and 6 s) and the limit on unanswered pings (8 s).
		o := outage{after: 3 + rng.IntN(5), lasts: time.Duration(rng.IntN([]int{300, 3000, 10000}[rng.IntN(3)])) * time.Millisecond}
		for len(o.faults) == 0 {
			for i, role := range roles {
				f := fault{[]string{"kill", "kill", "restart", "freeze", "freeze", "cut", "stall", "delay"}[rng.IntN(8)], role}
				if rng.IntN(10) < []int{5, 5, 5, 1}[i] && s.allows(f) {
					o.faults = append(o.faults, f)
				}
			}
		}
		s.outages = append(s.outages, o)
	}
	return s
}

func (s scenario) allows(f fault) bool {
	network := slices.Contains([]string{"cut", "stall", "delay"}, f.kind)
	switch f.role {
	case "node":
		return s.nodes == 3 || s.nodes == 1 && !network
	case "coordinator":
		return s.nodes > 0 || !network
	case "submit":
		return network
	}
	return true
}

// TestFaults plays OUTFLANK_TEST_SCENARIOS seeds, from OUTFLANK_TEST_SEED on, OUTFLANK_TEST_AT_ONCE at a time.
func TestFaults(t *testing.T) {
	harness.ParallelWaiting(t)
	// Scenarios mostly wait, so more of them than there are cores run at once.
	first, places := setting(t, "OUTFLANK_TEST_SEED", 0), make(chan struct{}, setting(t, "OUTFLANK_TEST_AT_ONCE", 3))
	var running sync.WaitGroup
	for i := range setting(t, "OUTFLANK_TEST_SCENARIOS", 3) {
		places <- struct{}{}
		running.Go(func() {
			defer func() { <-places }()
			t.Run(fmt.Sprint("seed=", first+i), func(t *testing.T) { playScenario(t, first+i) })
		})
	}
	running.Wait()
}

func playScenario(t *testing.T, seed int) {
	s := scenarioOf(seed)
	t.Logf("%d nodes, %s, %v", s.nodes, s.tournament.name, s.outages)
	c, rng := newProxiedCluster(t, s.tournament, s.nodes), rand.New(rand.NewPCG(uint64(seed), 1))
	for _, o := range s.outages {
		c.playOutage(o, rng)
	}
	c.queue.release(1)
	c.finishAndCompare()
}

func (c *proxiedCluster) playOutage(o outage, rng *rand.Rand) {
	c.queue.release(o.after)
	victims := map[string]*service{"coordinator": c.leader(), "submit": c.submit}
	busy := c.queue.awaitGame()
	victims["worker"] = c.workers[slices.IndexFunc(c.workers, func(s *service) bool { return s.name == busy })]
	if len(c.nodes) > 0 {
		victims["node"] = c.nodes[rng.IntN(len(c.nodes))]
	}
	// Releasing a game now has results on their way, or being committed, when the faults begin.
	c.queue.releaseOne()
	time.Sleep(time.Duration(rng.IntN(8000)) * time.Microsecond)
	var undos []func()
	for _, f := range o.faults {
		undos = append(undos, c.inject(f.kind, victims[f.role], rng))
	}
	for range 2 {
		c.queue.releaseOne()
		time.Sleep(o.lasts / 2)
	}
	for _, undo := range undos {
		undo()
	}
}

func (c *proxiedCluster) inject(kind string, s *service, rng *rand.Rand) (undo func()) {
	if s.exited() {
		c.Fatalf("%s has exited by itself", s.name)
	}
	switch kind {
	case "kill":
		c.forgetPorts(s)
		s.Kill()
		return s.start
	case "restart":
		c.forgetPorts(s)
		s.Signal(os.Interrupt)
		return func() {
			check.Eventually(c, s.name+" stops", s.exited)
			s.start()
		}
	case "freeze":
		s.Signal(syscall.SIGSTOP)
		return func() { s.Signal(syscall.SIGCONT) }
	case "delay":
		s.proxy.set(linkState{delay: time.Duration(20+rng.IntN(1500)) * time.Millisecond})
	default:
		s.proxy.set(linkState{cut: kind == "cut", stalled: kind == "stall"})
	}
	return func() { s.proxy.set(linkState{}) }
}

// setting reads a number from the environment.
func setting(t *testing.T, name string, otherwise int) int {
	if os.Getenv(name) == "" {
		return otherwise
	}
	n, err := strconv.Atoi(os.Getenv(name))
	check.NoError(t, err)
	return n
}
