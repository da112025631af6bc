package contests

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend/backendtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const serverTimeout = 500 * time.Millisecond

type testServer struct {
	*Server
	t       *testing.T
	address string
}

// start serves a contest with the links "open", "late" and "again", whose upload it has taken already. Its coordinator
// answers an entry with what the store has of it by then.
func start(t *testing.T) testServer {
	conn := brokertest.Connect(t)
	_, err := conn.JS.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: wire.FileBucket})
	check.NoError(t, err)
	backendtest.Answer(t, conn, wire.ContestSubject, func(r wire.ContestRequest) any {
		switch {
		case r.Secret != "open" && r.Secret != "late" && r.Secret != "again":
			return api.NotFound("no such link")
		case r.Action == wire.ContestViewerOf:
			return wire.ContestViewer{Entrant: "ann", Runs: []string{"c"}, Entry: spec.Engine{Python: "bot.py"}}
		case r.Secret == "late":
			return &api.Refusal{Status: http.StatusConflict, Message: "it has closed"}
		case r.Action == wire.ContestMayEnter && r.Secret == "again":
			return report.Entry{Version: 3}
		case r.Action == wire.ContestMayEnter:
			return report.Entry{}
		}
		data, _ := conn.File(t.Context(), r.Upload.Files)
		list, _ := bundle.Decode(data)
		stored := r.Upload.ID + " " + r.Upload.Label
		for _, f := range list {
			content, _ := conn.File(t.Context(), f.Hash)
			stored += fmt.Sprintf(" %s=%s", f.Path, content)
		}
		return stored
	})
	s, mux := New(backend.New(conn), nil, nil), http.NewServeMux()
	for _, r := range s.Routes() {
		mux.Handle(r.Method+" "+r.Path, r)
	}
	listener := httptest.NewUnstartedServer(mux)
	listener.Config.ReadHeaderTimeout, listener.Config.ReadTimeout, listener.Config.WriteTimeout = check.Timeout, serverTimeout, serverTimeout
	listener.Start()
	t.Cleanup(listener.Close)
	return testServer{s, t, listener.Listener.Addr().String()}
}

// form has a part for each "PATH=CONTENT".
func form(t *testing.T, files ...string) []byte {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	check.NoError(t, w.SetBoundary("edge"))
	for _, file := range files {
		path, content, _ := strings.Cut(file, "=")
		part, err := w.CreateFormFile("file", path)
		check.NoError(t, err)
		_, err = io.WriteString(part, content)
		check.NoError(t, err)
	}
	check.NoError(t, w.Close())
	return body.Bytes()
}

// begin sends the headers of an upload.
func (s testServer) begin(secret string, size int) net.Conn {
	conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", s.address)
	check.NoError(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /contests/c/entrants/%s/entries HTTP/1.1\r\nHost: h\r\nIdempotency-Key: 0123456789abcdef\r\n"+
		"Content-Type: multipart/form-data; boundary=edge\r\nContent-Length: %d\r\n\r\n", secret, size)
	check.NoError(s.t, err)
	return conn
}

// finish sends all of a body before it reads the answer, as a browser does.
func (s testServer) finish(conn net.Conn, body []byte) string {
	s.t.Helper()
	_, err := conn.Write(body)
	check.NoError(s.t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	check.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check.NoError(s.t, err)
	return fmt.Sprintf("%d %s", response.StatusCode, text)
}

func (s testServer) post(secret string, body []byte) string {
	s.t.Helper()
	return s.finish(s.begin(secret, len(body)), body)
}

func (s testServer) awaitUploads(count int) {
	check.Eventually(s.t, "the uploads are counted", func() bool {
		s.uploads.mu.Lock()
		defer s.uploads.mu.Unlock()
		return s.uploads.byLink["open"] == count
	})
}

func TestASlowUploadIsStoredBeforeItIsEntered(t *testing.T) {
	t.Parallel()
	s, body := start(t), form(t, "mine/bot.py=a", "mine/lib/b.py=b")
	conn := s.begin("open", len(body))
	time.Sleep(2 * serverTimeout)
	check.Contains(t, s.finish(conn, body), `200 "0123456789abcdef mine bot.py=a lib/b.py=b"`)
}

func TestAnUploadThatIsSentAgainIsNotStoredAgain(t *testing.T) {
	t.Parallel()
	check.Contains(t, start(t).post("again", form(t, "bot.py=other")), `200 {"version":3`)
}

func TestARefusalReachesASenderWhoReadsNothingUntilTheEnd(t *testing.T) {
	t.Parallel()
	s, large := start(t), form(t, "bot.py="+strings.Repeat("#", handin.MaxUploadMiB<<20+1))
	check.Contains(t, s.post("wrong", large), "404", "no such link")
	check.Contains(t, s.post("late", large), "409", "it has closed")
	check.Contains(t, s.post("open", large), "413", "limit of 32 MiB")
	check.Contains(t, s.finish(s.begin("open", 1<<40), nil), "413", "limit of 32 MiB")
	check.Contains(t, s.post("open", form(t, "a.py=", "b.py=")), "400", "no file")
	check.Contains(t, s.post("open", large[:200]), "400", "did not arrive whole")
}

func TestUploadsAtOnceAreBounded(t *testing.T) {
	t.Parallel()
	s, body := start(t), form(t, "bot.py=abc")
	first, second := s.begin("open", len(body)), s.begin("open", len(body))
	s.awaitUploads(handin.MaxUploadsOfLink)
	check.Contains(t, s.post("open", body), "429")
	check.Contains(t, s.finish(first, body), "200")
	second.Close()
	s.awaitUploads(0)

	const nearlyAll = handin.MaxArrivingMiB<<20 - 2
	check.Equal(t, "every byte was given back", s.uploads.bytes.TryAcquire(nearlyAll), true)
	check.Contains(t, s.post("open", body), "503", "try again")
	s.uploads.bytes.Release(nearlyAll)
	check.Contains(t, s.post("open", body), "200")
}
