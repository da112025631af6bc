package tournaments

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	pollInterval = 200 * time.Millisecond
	lineInterval = 5 * time.Second // between progress lines when stderr is not a terminal
	// Games per second are measured over rateWindow, or since the last game if that is longer.
	rateWindow = 30 * time.Second
)

// follow shows a run's progress until the run ends or uses up its tokens, and waits through a coordinator's restart.
func follow(ctx context.Context, conn *broker.Conn, w io.Writer, p report.Progress) (report.Progress, error) {
	woken := make(chan struct{}, 1)
	wake, err := conn.NATS.Subscribe(wire.WakeSubject, func(*nats.Msg) {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	if err == nil { // without the subscription, polling is enough
		defer func() { _ = wake.Unsubscribe() }()
	}
	d := newProgressDisplay(w, p)
	defer d.clear()
	for !p.State.Over() && !p.AtTokenCap {
		latest, err := broker.CallOnce[report.Progress](ctx, conn, wire.ProgressSubject, spec.RunName(p.Name, p.Run))
		switch {
		case errors.Is(err, broker.ErrNoCoordinator):
			p.Reason = "waiting: " + err.Error()
		case input.IsError(err), err == nil && latest.ID != p.ID:
			return p, fmt.Errorf("%s has been deleted", p.Title())
		case err != nil:
			return p, err
		case latest.State.Over(), latest.AtTokenCap:
			return latest, nil
		default:
			p = latest
		}
		d.show(p, time.Now())
		select {
		case <-woken:
		case <-time.After(pollInterval):
		case <-ctx.Done():
		}
	}
	return p, nil
}

// progressDisplay shows a run's progress: one redrawn line on a terminal, and
// a plain line now and then elsewhere.
type progressDisplay struct {
	w        io.Writer
	terminal *os.File
	samples  []sample  // one for each change in the count of games
	printed  time.Time // when the last plain line was written
	reason   string    // the Progress.Reason last shown
	warned   []string  // the warnings that have been printed
}

type sample struct {
	at    time.Time
	games int64
}

func newProgressDisplay(w io.Writer, start report.Progress) *progressDisplay {
	return &progressDisplay{w: w, terminal: console.Terminal(w), printed: time.Now(), samples: []sample{{time.Now(), start.Games}}}
}

func (d *progressDisplay) show(p report.Progress, now time.Time) {
	for _, warning := range p.Warnings {
		if !slices.Contains(d.warned, warning) {
			d.warned = append(d.warned, warning)
			d.clear()
			fmt.Fprintln(d.w, "Warning:", report.Printable(warning))
		}
	}
	line := d.line(p, now)
	if d.terminal != nil {
		width, _, err := term.GetSize(int(d.terminal.Fd()))
		if err != nil || width < 2 {
			width = 80
		}
		if p.Reason != "" && p.Reason != d.reason && uniseg.StringWidth(line) >= width {
			fmt.Fprint(d.w, console.EraseLine, report.Printable(p.Reason), "\n") // the redrawn line would cut the reason off
		}
		fmt.Fprint(d.w, console.EraseLine, clip(line, width-1))
		d.reason = p.Reason
	} else if since := now.Sub(d.printed); since >= lineInterval || p.Reason != d.reason && since >= time.Second {
		fmt.Fprintln(d.w, line)
		d.printed, d.reason = now, p.Reason
	}
}

func (d *progressDisplay) clear() {
	if d.terminal != nil {
		fmt.Fprint(d.w, console.EraseLine)
	}
}

func (d *progressDisplay) line(p report.Progress, now time.Time) string {
	if last := &d.samples[len(d.samples)-1]; p.Games != last.games {
		d.samples = append(d.samples, sample{now, p.Games})
	} else if p.Reason != "" {
		d.samples = []sample{{now, p.Games}} // time spent waiting must not lower the rate
	}
	for len(d.samples) > 2 && now.Sub(d.samples[1].at) > rateWindow {
		d.samples = d.samples[1:]
	}
	parts := []string{p.GamesText()}
	if !p.MayStopEarly {
		parts[0] += fmt.Sprintf(" (%d%%)", 100*p.Games/max(1, p.PlannedGames))
	} else if p.SPRT != nil {
		parts = append(parts, p.SPRT.Brief())
	}
	first := d.samples[0]
	rate := float64(p.Games-first.games) / now.Sub(first.at).Seconds()
	if p.Reason != "" {
		parts = append(parts, report.Printable(p.Reason))
	} else if rate > 0 && p.MayStopEarly {
		parts = append(parts, formatRate(rate)+" games/s")
	} else if rate > 0 {
		parts = append(parts, formatRate(rate)+" games/s", report.TimeLeft(int64(math.Ceil(float64(p.PlannedGames-p.Games)/rate)))+" left")
	}
	if p.WaitingGames > 0 {
		parts = append(parts, p.WaitingText())
	}
	return strings.Join(parts, ", ")
}

func formatRate(rate float64) string {
	if rate >= 10 {
		return report.Count(int64(rate))
	}
	return fmt.Sprintf("%.2g", rate)
}

// clip keeps a line from wrapping, which would break the redraw.
func clip(line string, width int) string {
	runes := []rune(line)
	runes = runes[:min(len(runes), width)]
	for uniseg.StringWidth(string(runes)) > width {
		runes = runes[:len(runes)-1]
	}
	return string(runes)
}
