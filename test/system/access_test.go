package system

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// certify writes cert.pem and key.pem for loopback. The certificate is its own authority.
func (d *desk) certify() *x509.CertPool {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(d, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	must(d, err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	must(d, err)
	d.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})))
	d.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})))
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM([]byte(d.read("cert.pem")))
	return pool
}

// guarded is a cluster under TLS and permissions, on the embedded server or on the shipped config.
type guarded struct {
	*cluster
	flags func(role string) []string
	login func(role string) nats.Option
}

func newGuarded(d *desk, outside bool) *guarded {
	d.certify()
	g := &guarded{cluster: &cluster{desk: d}}
	if !outside {
		g.coordinator = d.start("coordinator", "--listen", "127.0.0.1:0", "--tls-cert", "cert.pem", "--tls-key", "key.pem", "--http", "off")
		g.url = g.coordinator.await(`url=(tls://\S+)`)
		g.flags = func(role string) []string { return []string{"--token-file", "outflank-data/" + role + ".token"} }
		g.login = func(role string) nats.Option {
			return nats.Token(strings.TrimSpace(d.read("outflank-data/" + role + ".token")))
		}
	} else {
		d.env = append(d.env, "NATS_STORE_DIR=nats", "OUTFLANK_ADMIN_PASSWORD=adminsecret", "OUTFLANK_WORKER_PASSWORD=workersecret")
		config := filepath.Join(testenv.Root(d), "deploy", "nats", "nats.conf")
		g.outside = d.command(natsServer(d), "-c", config, "-a", "127.0.0.1", "-p", "-1", "--tls", "--tlscert", "cert.pem", "--tlskey", "key.pem").start()
		g.url = "tls://" + g.outside.await(`client connections on (\S+)`)
		d.write("admin.creds", "admin:adminsecret\r\n")
		d.write("worker.creds", "worker:workersecret\n")
		g.flags = func(role string) []string { return []string{"--creds", role + ".creds"} }
		g.login = func(role string) nats.Option { return nats.UserInfo(role, role+"secret") }
		g.coordinator = g.as("admin", "coordinator")
	}
	g.coordinator.await("the coordinator is ready")
	return g
}

func (g *guarded) as(role string, args ...string) *process {
	return g.start(append(append(args, "--nats", g.url, "--tls-ca", "cert.pem"), g.flags(role)...)...)
}

func (g *guarded) connect(role string) *nats.Conn {
	conn, err := nats.Connect(g.url, g.login(role), nats.RootCAs(g.path("cert.pem")), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	must(g, err)
	g.Cleanup(conn.Close)
	return conn
}

func TestAWorkersCredentialOnlyPlays(t *testing.T) {
	bothServers(t, func(t *testing.T, outside bool) {
		g := newGuarded(deskWith(t, three+"openings: {file: book.txt}\n"), outside)
		g.write("book.txt", "f5d6\nf5f6\nf5f4\n")
		g.as("worker", "worker", "--slots", "1")
		g.finish(g.as("admin", "submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl"))
		for _, args := range [][]string{{"submit", "t.yaml"}, {"cancel", "t"}, {"delete", "t", "--yes"}, {"backup", "b.zip"}, {"status"}, {"coordinator"}} {
			g.as("worker", args...).wait(2).said("need admin.token")
		}
		g.run(2, "worker", "--nats", g.url, "--tls-ca", "cert.pem").said("refused the connection")
		g.run(2, append([]string{"status", "--nats", g.url}, g.flags("admin")...)...).said("pass --tls-ca")

		js, err := jetstream.New(g.connect("admin"))
		must(t, err)
		const files = "OBJ_" + wire.FileBucket
		stored := func() (states []string) {
			for _, name := range []string{wire.LogStream, files} {
				stream, err := js.Stream(t.Context(), name)
				must(t, err)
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
			conn := g.connect("worker")
			if must(t, errors.Join(try(conn), conn.Flush())); !errors.Is(conn.LastError(), nats.ErrPermissionViolation) {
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
		conn := g.connect("worker")
		for _, request := range broker.WorkerRequests() {
			for _, target := range targets {
				must(t, conn.PublishRequest(strings.NewReplacer("*", "x", ">", "x").Replace(request), target, []byte(`{"seq":1}`)))
			}
		}
		for _, request := range []string{wire.WorkerSubject, wire.ResultPrefix + "x", "$JS.API.DIRECT.GET." + files} {
			_, err := conn.Request(request, []byte(`{"seq":1}`), patience)
			must(t, err)
		}
		contains(t, g.as("admin", "status", "t").wait(0).stdout.String(), "finished, 60 of 60")
		equal(t, "the log and the files", stored(), before)
	})
}

func TestTheShippedNATSConfigAllowsWhatTheEmbeddedServerDoes(t *testing.T) {
	d := &desk{TB: t, dir: testenv.Root(t)}
	_, list, _ := strings.Cut(d.read("deploy/nats/nats.conf"), "publish: [")
	list, _, _ = strings.Cut(list, "]")
	equal(t, "subjects", strings.Fields(strings.ReplaceAll(list, `"`, "")), broker.WorkerRequests())
}

func TestAReplacedTokenStopsWorking(t *testing.T) {
	t.Parallel()
	c := newCluster(deskWith(t, three), false)
	c.write("outflank-data/old.token", c.read("outflank-data/worker.token"))
	old, kept := c.as("old", "worker", "--name", "old"), c.worker("kept")
	old.await("working for a coordinator")
	kept.await("working for a coordinator")
	c.run(2, "token", "worker", "--data", "typo").said("no token was replaced")
	replacing := c.run(0, "token", "worker")
	old.wait(1).said("copy the new file here")
	c.as("old", "worker").wait(2).said("refused the connection")
	c.finish(c.submitAndWait())
	for _, p := range []*process{c.coordinator, old, kept, replacing} {
		for _, name := range []string{"old", "worker", "admin"} {
			if strings.Contains(p.stdout.String()+p.stderr.String(), strings.TrimSpace(c.read("outflank-data/"+name+".token"))) {
				t.Errorf("%v wrote %s.token", p.cmd.Args[1:], name)
			}
		}
	}
}

func TestOpenPortsNeedTLSOrAFlag(t *testing.T) {
	d := deskWith(t, three)
	for _, args := range [][]string{{"coordinator", "--listen"}, {"coordinator", "--listen", ":0", "--http"}, {"worker", "--nats", "127.0.0.1:1", "--http"}, {"run", "t.yaml", "--http"}} {
		d.run(2, append(args, "0.0.0.0:0")...).said("without encryption", "--allow-plaintext")
	}
	d.run(2, "coordinator", "--tls-cert", "t.yaml").said("--tls-cert and --tls-key need a certificate")

	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: d.certify(), MinVersion: tls.VersionTLS12}}}
	p := d.start("coordinator", "--listen", ":0", "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	response, err := client.Get(p.await(`https://\S+`) + "/healthz")
	must(t, err)
	defer response.Body.Close()
	equal(t, "status", response.StatusCode, 200)
}

// A worker's acknowledgement has to cross into the queue's account.
func TestPlayedJobsLeaveTheQueue(t *testing.T) {
	bothServers(t, func(t *testing.T, outside bool) {
		g := newGuarded(deskWith(t, endless), outside)
		g.as("worker", "worker", "--slots", "1")
		g.as("admin", "submit", "t.yaml").wait(0)
		js, err := jetstream.New(g.connect("admin"))
		must(t, err)
		eventually(t, "the first jobs have gone", func() bool {
			queue, err := js.Stream(t.Context(), wire.JobStream)
			return err == nil && queue.CachedInfo().State.FirstSeq > 3
		})
	})
}
