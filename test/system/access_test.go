package system

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// securedCluster is a cluster with TLS and permissions.
type securedCluster struct {
	*harness.Cluster
	flags func(role string) []string
	login func(role string) nats.Option
}

// newSecuredCluster uses the coordinator's embedded server.
func newSecuredCluster(d *harness.Dir) *securedCluster {
	d.WriteCertificate()
	c := &securedCluster{Cluster: &harness.Cluster{Dir: d}}
	c.Coordinator = d.Start("coordinator", "--listen", "127.0.0.1:0", "--tls-cert", "cert.pem", "--tls-key", "key.pem", "--http", "off")
	c.URL = c.Coordinator.AwaitStderr(`url=(tls://\S+)`)
	c.flags = func(role string) []string { return []string{"--token-file", "outflank-data/" + role + ".token"} }
	c.login = func(role string) nats.Option {
		return nats.Token(strings.TrimSpace(d.Read("outflank-data/" + role + ".token")))
	}
	c.Coordinator.AwaitStderr("the coordinator is ready")
	return c
}

// newSecuredClusterWithNATS uses a stand-alone server with the config that is shipped in deploy/.
func newSecuredClusterWithNATS(d *harness.Dir) *securedCluster {
	d.Write("nats.conf", shippedNATSConfig(d))
	return newSecuredClusterWithConfig(d)
}

func shippedNATSConfig(t testing.TB) string {
	return (&harness.Dir{TB: t, Root: testenv.Root(t)}).Read("deploy/nats/nats.conf")
}

// newSecuredClusterWithConfig uses the directory's nats.conf. A server that has TLS by flags cannot be reloaded.
func newSecuredClusterWithConfig(d *harness.Dir) *securedCluster {
	d.Write("server.conf", "include nats.conf\ntls {cert_file: cert.pem, key_file: key.pem}\n")
	d.WriteCertificate()
	c := &securedCluster{Cluster: &harness.Cluster{Dir: d}}
	d.Env = append(d.Env, "NATS_STORE_DIR=nats", "OUTFLANK_ADMIN_PASSWORD=adminsecret", "OUTFLANK_WORKER_PASSWORD=workersecret")
	c.NATS = d.Command(programs.NATSServer(d), "-c", "server.conf", "-a", "127.0.0.1", "-p", "-1").Start()
	c.URL = "tls://" + c.NATS.AwaitStderr(`client connections on (\S+)`)
	d.Write("admin.creds", "admin:adminsecret\r\n")
	d.Write("worker.creds", "worker:workersecret\n")
	c.flags = func(role string) []string { return []string{"--creds", role + ".creds"} }
	c.login = func(role string) nats.Option { return nats.UserInfo(role, role+"secret") }
	c.Coordinator = c.StartAs("admin", "coordinator")
	c.Coordinator.AwaitStderr("the coordinator is ready")
	return c
}

func onBothSecuredServers(t *testing.T, test func(t *testing.T, newCluster func(*harness.Dir) *securedCluster)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(t, newSecuredCluster) })
	t.Run("stand-alone", func(t *testing.T) { test(t, newSecuredClusterWithNATS) })
}

func (c *securedCluster) StartAs(role string, args ...string) *harness.Process {
	return c.Start(append(append(args, "--nats", c.URL, "--tls-ca", "cert.pem"), c.flags(role)...)...)
}

func (c *securedCluster) connect(role string) *nats.Conn {
	conn, err := nats.Connect(c.URL, c.login(role), nats.RootCAs(c.Path("cert.pem")), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	check.NoError(c, err)
	c.Cleanup(conn.Close)
	return conn
}

func TestAWorkersCredentialOnlyPlays(t *testing.T) {
	onBothSecuredServers(t, func(t *testing.T, newCluster func(*harness.Dir) *securedCluster) {
		harness.Parallel(t)
		c := newCluster(harness.DirWithConfig(t, harness.ThreeEngines+"openings: {file: book.txt}\n"))
		c.Write("book.txt", "f5d6\nf5f6\nf5f4\n")
		c.StartAs("worker", "worker", "--slots", "1")
		c.Finish(c.StartAs("admin", "submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl"))
		for _, args := range [][]string{{"submit", "t.yaml"}, {"cancel", "t"}, {"delete", "t", "--yes"}, {"backup", "b.zip"}, {"status"}, {"coordinator"}} {
			c.StartAs("worker", args...).Wait(2).StderrHas("need admin.token")
		}
		c.Run(2, "worker", "--nats", c.URL, "--tls-ca", "cert.pem").StderrHas("refused the connection")
		c.Run(2, append([]string{"status", "--nats", c.URL}, c.flags("admin")...)...).StderrHas("pass --tls-ca")

		js, err := jetstream.New(c.connect("admin"))
		check.NoError(t, err)
		const files = "OBJ_" + wire.FileBucket
		stored := func() (states []string) {
			for _, name := range []string{wire.LogStream, files} {
				stream, err := js.Stream(t.Context(), name)
				check.NoError(t, err)
				states = append(states, fmt.Sprint(stream.CachedInfo().State.Msgs, stream.CachedInfo().State.LastSeq))
			}
			return states
		}
		before := stored()
		targets := []string{
			wire.SubmitSubject, wire.StateSubject, wire.RemoveSubject, wire.VoidSubject, wire.WakeSubject, wire.LogPrefix + "x", wire.JobPrefix + "x",
			"$JS.API.STREAM.PURGE." + wire.LogStream, "$JS.API.STREAM.DELETE." + wire.LogStream, "$JS.API.STREAM.MSG.DELETE." + wire.LogStream,
			"$JS.API.STREAM.UPDATE." + wire.LogStream, "$JS.API.CONSUMER.CREATE." + wire.LogStream, "$JS.API.STREAM.PURGE." + files,
			"$O." + wire.FileBucket + ".C.x", "$O." + wire.FileBucket + ".M.x", "$KV." + wire.LeaseBucket + ".leader",
		}
		refused := func(what string, try func(*nats.Conn) error) {
			conn := c.connect("worker")
			check.NoError(t, errors.Join(try(conn), conn.Flush()))
			if !errors.Is(conn.LastError(), nats.ErrPermissionViolation) {
				t.Errorf("%s was not refused: %v", what, conn.LastError())
			}
		}
		for _, subject := range targets {
			refused("publishing to "+subject, func(c *nats.Conn) error { return c.Publish(subject, []byte("{}")) })
		}
		for _, subject := range []string{">", wire.WorkerSubject, wire.ResultPrefix + "*", wire.SubmitSubject, wire.LogPrefix + "*"} {
			refused("subscribing to "+subject, func(c *nats.Conn) error { _, err := c.SubscribeSync(subject); return err })
		}

		// NATS does not check where a request wants its reply.
		conn := c.connect("worker")
		for _, request := range broker.WorkerRequests() {
			for _, target := range targets {
				check.NoError(t, conn.PublishRequest(strings.NewReplacer("*", "x", ">", "x").Replace(request), target, []byte(`{"seq":1}`)))
			}
		}
		for _, request := range []string{wire.WorkerSubject, wire.ResultPrefix + "x", "$JS.API.DIRECT.GET." + files} {
			_, err := conn.Request(request, []byte(`{"seq":1}`), check.Timeout)
			check.NoError(t, err)
		}
		check.Contains(t, c.StartAs("admin", "status", "t").Wait(0).Stdout.String(), "finished, 60 of 60")
		check.Equal(t, "the log and the files", stored(), before)
	})
}

func TestTheShippedNATSConfigAllowsWhatTheEmbeddedServerDoes(t *testing.T) {
	harness.Parallel(t)
	_, list, _ := strings.Cut(shippedNATSConfig(t), "publish: [")
	list, _, _ = strings.Cut(list, "]")
	check.Equal(t, "subjects", strings.Fields(strings.ReplaceAll(list, `"`, "")), broker.WorkerRequests())
}

func TestAReplacedTokenStopsWorking(t *testing.T) {
	harness.ParallelWaiting(t)
	c := harness.NewCluster(harness.DirWithConfig(t, harness.ThreeEngines))
	c.Write("outflank-data/old.token", c.Read("outflank-data/worker.token"))
	old, kept := c.StartAs("old", "worker", "--name", "old"), c.StartWorker("kept")
	old.AwaitStderr("working for a coordinator")
	kept.AwaitStderr("working for a coordinator")
	c.Run(2, "token", "worker", "--data", "typo").StderrHas("no token was replaced")
	replacing := c.Run(0, "token", "worker")
	old.Wait(1).StderrHas("copy the new file here")
	c.StartAs("old", "worker").Wait(2).StderrHas("refused the connection")
	c.Finish(c.SubmitAndWait())
	for _, p := range []*harness.Process{c.Coordinator, old, kept, replacing} {
		for _, name := range []string{"old", "worker", "admin"} {
			if strings.Contains(p.Stdout.String()+p.Stderr.String(), strings.TrimSpace(c.Read("outflank-data/"+name+".token"))) {
				t.Errorf("%v wrote %s.token", p.Cmd.Args[1:], name)
			}
		}
	}
}

func TestOpenPortsNeedTLSOrAFlag(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	for _, args := range [][]string{{"coordinator", "--listen"}, {"coordinator", "--listen", ":0", "--http"}, {"worker", "--nats", "127.0.0.1:1", "--http"}, {"run", "t.yaml", "--http"}} {
		d.Run(2, append(args, "0.0.0.0:0")...).StderrHas("without encryption", "--allow-plaintext")
	}
	d.Run(2, "coordinator", "--tls-cert", "t.yaml").StderrHas("--tls-cert and --tls-key need a certificate")

	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: d.WriteCertificate(), MinVersion: tls.VersionTLS12}}}
	p := d.Start("coordinator", "--listen", ":0", "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	response, err := client.Get(p.AwaitStderr(`https://\S+`) + "/healthz")
	check.NoError(t, err)
	defer response.Body.Close()
	check.Equal(t, "status", response.StatusCode, 200)
}

// A worker's acknowledgement has to cross into the queue's account.
func TestPlayedJobsLeaveTheQueue(t *testing.T) {
	onBothSecuredServers(t, func(t *testing.T, newCluster func(*harness.Dir) *securedCluster) {
		harness.Parallel(t)
		c := newCluster(harness.DirWithConfig(t, harness.EndlessMatch))
		c.StartAs("worker", "worker", "--slots", "1")
		c.StartAs("admin", "submit", "t.yaml").Wait(0)
		js, err := jetstream.New(c.connect("admin"))
		check.NoError(t, err)
		check.Eventually(t, "the first jobs have gone", func() bool {
			queue, err := js.Stream(t.Context(), wire.JobStream)
			return err == nil && queue.CachedInfo().State.FirstSeq > 3
		})
	})
}

func TestTokens(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, harness.ThreeEngines))
	c.Write("outflank-data/wrong.token", "wrong")
	c.Run(2, "status", "--nats", c.URL).StderrHas("pass --token-file")
	c.StartAs("wrong", "worker").Wait(2).StderrHas("refused the connection")
	c.StartAs("worker", "submit", "t.yaml").Wait(2).StderrHas("need admin.token")
	c.StartAs("worker", "export", "t", "--out", "-").Wait(2).StderrHas("need admin.token")
	for _, name := range []string{"outflank-data/admin.token", "outflank-data/worker.token"} {
		if info, err := os.Stat(c.Path(name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
		if strings.Contains(c.Coordinator.Stderr.String(), strings.TrimSpace(c.Read(name))) {
			t.Errorf("%s is in the log", name)
		}
	}
}
