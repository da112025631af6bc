package harness

import (
	"fmt"
	"net"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestMain(m *testing.M) { Main(m) }

// recorder is a test that notes its failures, and does not fail the real one.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

// Nearly every black-box test relies on Finish to notice wrong games.
func TestFinishNoticesADamagedExport(t *testing.T) {
	t.Parallel() // a smoke test, which -short runs too
	d := DirWithConfig(t, "games: 4\n"+InstantGames)
	p, _, _ := d.Play()
	good := d.Read("games.jsonl")
	lines := strings.SplitAfter(good, "\n")
	for _, c := range []struct{ export, want string }{
		{lines[0] + lines[1], "games: got 4, want 2"},
		{lines[0] + lines[2] + lines[1] + lines[3], "not a pair"},
		{good + lines[0], "a bad or repeated game"},
		{strings.Replace(good, `"moves":"`, `"moves":"a1`, 1), "a bad or repeated game"},
	} {
		r, done := &recorder{TB: t}, make(chan struct{})
		d.Write("games.jsonl", c.export)
		go func() {
			defer close(done)
			(&Dir{TB: r, Root: d.Root}).Finish(p)
		}()
		<-done
		check.Contains(t, strings.Join(r.failures, "\n"), c.want)
	}
}

func TestAServerCanListenOnAReservedPort(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+ReservePort(t))
	check.NoError(t, err)
	check.NoError(t, listener.Close())
}
