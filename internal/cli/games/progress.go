package games

import (
	"fmt"
	"io"
	"time"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
)

// progress tells the user how long work is going. A terminal gets one line that is
// redrawn, and anything else a new line now and then. Quick work shows nothing.
type progress struct {
	w          io.Writer
	isTerminal bool
	next       time.Time // nothing is shown before this
	drawn      bool      // the terminal's last line is ours
}

func newProgress(w io.Writer) *progress {
	return &progress{w: w, isTerminal: console.Terminal(w) != nil, next: time.Now().Add(500 * time.Millisecond)}
}

func (p *progress) show(format string, args ...any) {
	now := time.Now()
	switch {
	case now.Before(p.next):
	case p.isTerminal:
		fmt.Fprintf(p.w, console.EraseLine+format, args...)
		p.next, p.drawn = now.Add(100*time.Millisecond), true
	default:
		fmt.Fprintf(p.w, format+"\n", args...)
		p.next = now.Add(5 * time.Second)
	}
}

// erase must be called before anything else is printed.
func (p *progress) erase() {
	if p.drawn {
		fmt.Fprint(p.w, console.EraseLine)
		p.drawn = false
	}
}
