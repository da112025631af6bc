package harness

import (
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// Cluster is a coordinator that runs in a directory, with the means to start workers and commands for
// it.
type Cluster struct {
	*Dir
	Coordinator *Process
	URL         string
	// NATS is the stand-alone server, or nil if the coordinator embeds one.
	NATS *Process
}

// NewStoppedCluster chooses the NATS address, and starts nothing.
func NewStoppedCluster(d *Dir) *Cluster {
	return &Cluster{Dir: d, URL: "nats://127.0.0.1:" + ReservePort(d)}
}

// NewCluster starts a coordinator with an embedded NATS server.
func NewCluster(d *Dir) *Cluster {
	c := NewStoppedCluster(d)
	c.StartCoordinator()
	return c
}

// NewClusterWithNATS starts a stand-alone NATS server, and a coordinator that uses it.
func NewClusterWithNATS(d *Dir) *Cluster {
	c := NewStoppedCluster(d)
	c.StartNATS()
	c.StartCoordinator()
	return c
}

// StartNATS starts a stand-alone NATS server at the cluster's address.
func (c *Cluster) StartNATS() {
	port := c.URL[strings.LastIndex(c.URL, ":")+1:]
	c.NATS = c.Command(programs.NATSServer(c), "-js", "-sd", "nats", "-a", "127.0.0.1", "-p", port).Start()
	c.NATS.AwaitStderr("client connections on")
}

// StartCoordinator starts a coordinator and waits until it is ready.
func (c *Cluster) StartCoordinator() {
	if c.NATS != nil {
		c.Coordinator = c.Start("coordinator", "--nats", c.URL)
	} else {
		c.Coordinator = c.Start("coordinator", "--listen", strings.TrimPrefix(c.URL, "nats://"))
	}
	c.Coordinator.AwaitStderr("the coordinator is ready")
}

// StartAs starts an outflank command that connects to the cluster with the token in ROLE.token.
func (c *Cluster) StartAs(role string, args ...string) *Process {
	args = append(args, "--nats", c.URL)
	if c.NATS == nil {
		args = append(args, "--token-file", filepath.Join("outflank-data", role+".token"))
	}
	return c.Start(args...)
}

// StartWorker starts a worker with one slot.
func (c *Cluster) StartWorker(name string, args ...string) *Process {
	return c.StartAs("worker", append([]string{"worker", "--name", name, "--slots", "1"}, args...)...)
}

// SubmitAndWait starts "submit t.yaml --wait". Pass the process to Finish for the result.
func (c *Cluster) SubmitAndWait(args ...string) *Process {
	return c.StartAs("admin", append([]string{"submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl"}, args...)...)
}

// AwaitStatus waits until "outflank status" prints a text.
func (c *Cluster) AwaitStatus(want string) {
	c.Helper()
	check.Eventually(c, "status says "+want, func() bool {
		return strings.Contains(c.StartAs("admin", "status").Wait(0).Stdout.String(), want)
	})
}

// OnBothServers runs a subtest with an embedded NATS server and another with a stand-alone one. It is
// the subtests that call Parallel or ParallelWaiting.
func OnBothServers(t *testing.T, test func(t *testing.T, newCluster func(*Dir) *Cluster)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(t, NewCluster) })
	t.Run("stand-alone", func(t *testing.T) { test(t, NewClusterWithNATS) })
}

// FinishedCluster plays ThreeEngines on a new cluster, and gives the cluster, its one worker and the
// report.
func FinishedCluster(t *testing.T) (*Cluster, *Process, report.Report) {
	c := NewCluster(DirWithConfig(t, ThreeEngines))
	w := c.StartWorker("one")
	_, r, _ := c.Finish(c.SubmitAndWait())
	return c, w, r
}

// Admin runs a command as the admin, expects success, and gives stdout.
func (c *Cluster) Admin(args ...string) string {
	c.Helper()
	return c.StartAs("admin", args...).Wait(0).Stdout.String()
}

// Status gives what "outflank status" reports.
func (c *Cluster) Status() report.Status {
	c.Helper()
	return DecodeStdout[report.Status](c.StartAs("admin", "status", "--json").Wait(0))
}

// Played gives the number of games that a tournament has so far.
func (c *Cluster) Played(name string) float64 {
	return c.Coordinator.Metric(`outflank_tournament_played_games{tournament="` + name + `"}`)
}

// RestartCoordinator kills the coordinator, and starts another at the same NATS and HTTP addresses.
func (c *Cluster) RestartCoordinator() {
	c.Env = append(c.Env, "OUTFLANK_HTTP="+strings.TrimPrefix(c.Coordinator.Dashboard().URL, "http://"))
	c.Coordinator.Kill()
	c.StartCoordinator()
}

// ReservePort gives a loopback port for a server that must know its port before it
// starts, or that starts twice. A closed connection leaves the port in TIME_WAIT,
// so for a minute the system gives it to no other test that asks for any free port.
func ReservePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check.NoError(t, err)
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	check.NoError(t, err)
	defer client.Close()
	server, err := listener.Accept()
	check.NoError(t, err)
	check.NoError(t, server.Close())
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
