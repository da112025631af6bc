package player

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Trace logs every line to and from engines.
type Trace struct {
	mu      sync.Mutex
	w       io.Writer
	started int
}

// NewTrace makes a Trace that writes to w. For a nil w it returns nil, which logs nothing.
func NewTrace(w io.Writer) *Trace {
	if w == nil {
		return nil
	}
	return &Trace{w: w}
}

// open returns the log function for a new process. Processes are numbered, so
// that the lines of two processes of one engine can be told apart.
func (t *Trace) open(e *Engine, command []string) func(mark byte, line []byte) {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	t.started++
	name := fmt.Sprintf("%s#%d", e.Name, t.started)
	t.mu.Unlock()
	hide := e.keyHider()
	log := func(mark byte, line []byte) {
		shown := report.PrintableLine(hide(string(line)))
		t.mu.Lock()
		defer t.mu.Unlock()
		fmt.Fprintf(t.w, "%s %s %c %s\n", time.Now().Format("15:04:05.000000"), name, mark, shown)
	}
	log('$', fmt.Appendf(nil, "%q", command))
	return log
}
