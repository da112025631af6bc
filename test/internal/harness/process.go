package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// Buffer collects a process's output, and can be read while the process writes.
type Buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

// Process is a running program. It is killed at the end of the test, and a panic or a data race in it
// fails the test.
type Process struct {
	testing.TB
	Cmd            *exec.Cmd
	Stdout, Stderr Buffer
	Exited         chan struct{}
}

// Command prepares any program to run in the directory, without starting it.
func (d *Dir) Command(program string, args ...string) *Process {
	p := &Process{TB: d.TB, Cmd: exec.Command(program, args...), Exited: make(chan struct{})}
	p.Cmd.Dir, p.Cmd.Env = d.Root, append(os.Environ(), d.Env...)
	p.Cmd.Stdout, p.Cmd.Stderr = &p.Stdout, &p.Stderr
	return p
}

// Start starts a process that Dir.Command has prepared.
func (p *Process) Start() *Process {
	p.Helper()
	if err := p.Cmd.Start(); err != nil {
		p.Fatal(err)
	}
	go func() {
		_ = p.Cmd.Wait()
		close(p.Exited)
	}()
	p.Cleanup(func() {
		p.Kill()
		if log := p.Stderr.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic:") {
			p.Errorf("%v crashed", p.Cmd.Args[1:])
		}
		if p.Failed() && p.Stderr.String() != "" {
			p.Logf("%v wrote:\n%s", p.Cmd.Args[1:], p.Stderr.String())
		}
	})
	return p
}

// Start starts outflank.
func (d *Dir) Start(args ...string) *Process {
	d.Helper()
	return d.Command(programs.Outflank(d), args...).Start()
}

// Run runs outflank to its end, and expects an exit status.
func (d *Dir) Run(status int, args ...string) *Process {
	d.Helper()
	return d.Start(args...).Wait(status)
}

// Wait waits for the process to end, and expects an exit status.
func (p *Process) Wait(status int) *Process {
	p.Helper()
	limit := check.Timeout
	if _, measuring := p.TB.(*testing.B); measuring {
		limit *= 10
	}
	select {
	case <-p.Exited:
	case <-time.After(limit):
		p.Fatalf("%v did not exit", p.Cmd.Args[1:])
	}
	if got := p.Cmd.ProcessState.ExitCode(); got != status {
		p.Fatalf("%v exited with %d, want %d", p.Cmd.Args[1:], got, status)
	}
	return p
}

// Kill ends the process at once, as a crash would.
func (p *Process) Kill() {
	_ = p.Cmd.Process.Kill()
	<-p.Exited
}

// Signal sends the process a signal.
func (p *Process) Signal(s os.Signal) *Process {
	p.Helper()
	if err := p.Cmd.Process.Signal(s); err != nil {
		p.Fatal(err)
	}
	return p
}

// StderrHas checks that the process has already written each text to stderr.
func (p *Process) StderrHas(texts ...string) *Process {
	p.Helper()
	check.Contains(p, p.Stderr.String(), texts...)
	return p
}

// AwaitStderr waits until stderr matches a regular expression, and gives the last group of the match.
func (p *Process) AwaitStderr(pattern string) (group string) {
	p.Helper()
	re := regexp.MustCompile(pattern)
	check.Eventually(p, "stderr matches "+pattern, func() bool {
		m := re.FindStringSubmatch(p.Stderr.String())
		if m != nil {
			group = m[len(m)-1]
		}
		return m != nil
	})
	return group
}

// Report decodes the report that the process has printed with --json.
func (p *Process) Report() report.Report {
	p.Helper()
	return DecodeStdout[report.Report](p)
}

// Get requests a path from the HTTP address that the process has logged, and gives the status and the
// body.
func (p *Process) Get(path string) (int, string) {
	p.Helper()
	response, err := http.Get(p.AwaitStderr(`http://127\.0\.0\.1:\d+`) + path)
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

// Metric reads one series from /metrics. A series that does not exist gives 0.
func (p *Process) Metric(series string) float64 {
	p.Helper()
	_, text := p.Get("/metrics")
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(line, series+" "); ok {
			number, _ := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return number
		}
	}
	return 0
}

// CommittedGames is the series that counts the normally ended games that a coordinator has stored.
const CommittedGames = `outflank_games_total{termination="normal"}`

// AwaitMetric waits until a series has reached a value.
func (p *Process) AwaitMetric(series string, least float64) {
	p.Helper()
	check.Eventually(p, series+" rises", func() bool { return p.Metric(series) >= least })
}

// DecodeStdout decodes the JSON that a process has printed.
func DecodeStdout[T any](p *Process) (value T) {
	p.Helper()
	if err := json.Unmarshal([]byte(p.Stdout.String()), &value); err != nil {
		p.Fatalf("%v in %s", err, p.Stdout.String())
	}
	return value
}
