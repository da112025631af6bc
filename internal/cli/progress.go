package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	pollEvery = 200 * time.Millisecond
	lineEvery = 5 * time.Second // in a pipe
	// The rate is measured over this long, or since the last game if that is longer.
	rateWindow = 30 * time.Second
)

// follow shows a run's progress until it ends. It outlasts a coordinator's restart.
func follow(ctx context.Context, conn *broker.Conn, w io.Writer, p report.Progress) (report.Progress, error) {
	woken := make(chan struct{}, 1)
	wake, err := conn.NATS.Subscribe(wire.WakeSubject, func(*nats.Msg) {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	if err == nil { // polling alone will do
		defer func() { _ = wake.Unsubscribe() }()
	}
	m := newMeter(w, p)
	defer m.clear()
	for !p.State.Over() {
		latest, err := broker.CallOnce[report.Progress](ctx, conn, wire.ProgressSubject, spec.RunName(p.Name, p.Run))
		switch unknown := input.IsError(err); {
		case errors.Is(err, broker.ErrNoCoordinator):
			p.Reason = "waiting: " + err.Error()
		case unknown, err == nil && latest.ID != p.ID:
			return p, fmt.Errorf("%s has been deleted", p.Title())
		case err != nil:
			return p, err
		case latest.State.Over():
			return latest, nil
		default:
			p = latest
		}
		m.show(p, time.Now())
		select {
		case <-woken:
		case <-time.After(pollEvery):
		case <-ctx.Done():
		}
	}
	return p, nil
}

// meter redraws one line on a terminal, and prints plain lines elsewhere.
type meter struct {
	w        io.Writer
	terminal *os.File
	samples  []sample // one for each time the count rose
	printed  time.Time
	reason   string
	warned   int
}

type sample struct {
	at    time.Time
	games int64
}

func newMeter(w io.Writer, start report.Progress) *meter {
	return &meter{w: w, terminal: terminal(w), printed: time.Now(), samples: []sample{{time.Now(), start.Games}}}
}

func (m *meter) show(p report.Progress, now time.Time) {
	for ; m.warned < len(p.Warnings); m.warned++ {
		m.clear()
		fmt.Fprintln(m.w, "Warning:", report.Printable(p.Warnings[m.warned]))
	}
	line := m.line(p, now)
	if m.terminal != nil {
		width, _, err := term.GetSize(int(m.terminal.Fd()))
		if err != nil || width < 2 {
			width = 80
		}
		if p.Reason != "" && p.Reason != m.reason && uniseg.StringWidth(line) >= width {
			fmt.Fprint(m.w, eraseLine, report.Printable(p.Reason), "\n") // too long for the live line
		}
		fmt.Fprint(m.w, eraseLine, clip(line, width-1))
		m.reason = p.Reason
	} else if since := now.Sub(m.printed); since >= lineEvery || p.Reason != m.reason && since >= time.Second {
		fmt.Fprintln(m.w, line)
		m.printed, m.reason = now, p.Reason
	}
}

func (m *meter) clear() {
	if m.terminal != nil {
		fmt.Fprint(m.w, eraseLine)
	}
}

func (m *meter) line(p report.Progress, now time.Time) string {
	if last := &m.samples[len(m.samples)-1]; p.Games != last.games {
		m.samples = append(m.samples, sample{now, p.Games})
	} else if p.Reason != "" {
		m.samples = []sample{{now, p.Games}} // waiting says nothing of speed
	}
	for len(m.samples) > 2 && now.Sub(m.samples[1].at) > rateWindow {
		m.samples = m.samples[1:]
	}
	parts := []string{p.GamesText()}
	if !p.MayStopEarly {
		parts[0] += fmt.Sprintf(" (%d%%)", 100*p.Games/max(1, p.PlannedGames))
	} else if p.SPRT != nil {
		parts = append(parts, p.SPRT.Brief())
	}
	first := m.samples[0]
	if rate := float64(p.Games-first.games) / now.Sub(first.at).Seconds(); p.Reason != "" {
		parts = append(parts, report.Printable(p.Reason))
	} else if rate > 0 && p.MayStopEarly {
		parts = append(parts, formatRate(rate)+" games/s")
	} else if rate > 0 {
		parts = append(parts, formatRate(rate)+" games/s", report.TimeLeft(int64(math.Ceil(float64(p.PlannedGames-p.Games)/rate)))+" left")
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
	for runes = runes[:min(len(runes), width)]; uniseg.StringWidth(string(runes)) > width; {
		runes = runes[:len(runes)-1]
	}
	return string(runes)
}
