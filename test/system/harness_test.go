package system

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
)

// patience only ends a test that has hung; nothing is expected to come near it.
const patience = 3 * time.Minute

// desk is a user's working directory.
type desk struct {
	testing.TB
	dir string
	env []string
	// setUp lets games start from any position.
	setUp bool
}

func newDesk(t testing.TB) *desk {
	return &desk{TB: t, dir: t.TempDir(), env: []string{"GORACE=halt_on_error=1 atexit_sleep_ms=0", "OUTFLANK_HTTP=127.0.0.1:0", "OUTFLANK_CACHE=cache", "OUTFLANK_SPEED=1"}}
}

func deskWith(t testing.TB, config string) *desk {
	d := newDesk(t)
	d.write("t.yaml", config)
	return d
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) write(name, content string) {
	d.Helper()
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o755); err != nil {
		d.Fatal(err)
	}
	if err := os.WriteFile(d.path(name), []byte(content), 0o755); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) read(name string) string {
	d.Helper()
	data, err := os.ReadFile(d.path(name))
	if err != nil {
		d.Fatal(err)
	}
	return string(data)
}

func (d *desk) exists(name string) bool {
	_, err := os.Stat(d.path(name))
	return err == nil
}

type buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

// process is killed at the end of the test, if it is still there.
type process struct {
	testing.TB
	cmd            *exec.Cmd
	stdout, stderr buffer
	exited         chan struct{}
}

func (d *desk) command(program string, args ...string) *process {
	p := &process{TB: d.TB, cmd: exec.Command(program, args...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env = d.dir, append(os.Environ(), d.env...)
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	return p
}

func (p *process) start() *process {
	p.Helper()
	if err := p.cmd.Start(); err != nil {
		p.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	p.Cleanup(func() {
		p.kill()
		if log := p.stderr.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic:") {
			p.Errorf("%v crashed", p.cmd.Args[1:])
		}
		if p.Failed() && p.stderr.String() != "" {
			p.Logf("%v wrote:\n%s", p.cmd.Args[1:], p.stderr.String())
		}
	})
	return p
}

func (d *desk) start(args ...string) *process {
	d.Helper()
	return d.command(outflank(d), args...).start()
}

// run expects an exit status.
func (d *desk) run(status int, args ...string) *process {
	d.Helper()
	return d.start(args...).wait(status)
}

func (p *process) wait(status int) *process {
	p.Helper()
	limit := patience
	if _, measuring := p.TB.(*testing.B); measuring {
		limit *= 10
	}
	select {
	case <-p.exited:
	case <-time.After(limit):
		p.Fatalf("%v did not exit", p.cmd.Args[1:])
	}
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.Fatalf("%v exited with %d, want %d", p.cmd.Args[1:], got, status)
	}
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

func (p *process) signal(s os.Signal) *process {
	p.Helper()
	if err := p.cmd.Process.Signal(s); err != nil {
		p.Fatal(err)
	}
	return p
}

func (p *process) said(texts ...string) *process {
	p.Helper()
	contains(p, p.stderr.String(), texts...)
	return p
}

// await waits for a pattern on stderr, and gives its last group.
func (p *process) await(pattern string) (group string) {
	p.Helper()
	re := regexp.MustCompile(pattern)
	eventually(p, "stderr matches "+pattern, func() bool {
		m := re.FindStringSubmatch(p.stderr.String())
		if m != nil {
			group = m[len(m)-1]
		}
		return m != nil
	})
	return group
}

func (p *process) report() (r report.Report) {
	p.Helper()
	if err := json.Unmarshal([]byte(p.stdout.String()), &r); err != nil {
		p.Fatalf("%v in %s", err, p.stdout.String())
	}
	return r
}

func (p *process) get(path string) (int, string) {
	p.Helper()
	response, err := http.Get(p.await(`http://127\.0\.0\.1:\d+`) + path)
	if err != nil {
		p.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		p.Fatal(err)
	}
	return response.StatusCode, string(body)
}

// metric is 0 for a series that does not exist.
func (p *process) metric(series string) float64 {
	p.Helper()
	_, text := p.get("/metrics")
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(line, series+" "); ok {
			number, _ := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return number
		}
	}
	return 0
}

const committed = `outflank_games_total{termination="normal"}`

func (p *process) awaitMetric(series string, least float64) {
	p.Helper()
	eventually(p, series+" rises", func() bool { return p.metric(series) >= least })
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %.2000v, want %.2000v", what, asJSON(got), asJSON(want))
	}
}

func asJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
