package play

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// When stderr is not a terminal, progress lines are lineInterval apart, or repeatInterval if nothing has changed.
	lineInterval, repeatInterval = 5 * time.Second, time.Minute
	// Games per second are measured over rateWindow, or since the last game if that is longer.
	rateWindow = 30 * time.Second
)

// Display shows a run's progress: one redrawn line on a terminal, and
// a plain line now and then elsewhere.
type Display struct {
	// Label goes before each line. A display with a label shows no warnings, which are left to its caller.
	Label string
	// Quiet repeats no plain line, for a wait that may last weeks.
	Quiet bool

	w        io.Writer
	terminal *os.File
	samples  []sample  // one for each change in the count of games
	printed  time.Time // when the last plain line was written
	lastLine string    // and what it said
	reason   string    // the Progress.Reason last shown
	warned   []string  // the warnings that have been printed
}

type sample struct {
	at    time.Time
	games int64
}

// NewDisplay returns a display for a run that has come so far.
func NewDisplay(w io.Writer, start report.Progress) *Display {
	return &Display{w: w, terminal: console.Terminal(w), printed: time.Now(), samples: []sample{{time.Now(), start.Games}}}
}

// NextRun has the display show another run of the tournament. It repeats no warning that it has printed.
func (d *Display) NextRun(start report.Progress) {
	d.samples = []sample{{time.Now(), start.Games}}
}

// Show shows the progress, and any new warning.
func (d *Display) Show(p report.Progress, now time.Time) {
	for _, warning := range p.Warnings {
		if d.Label == "" && !slices.Contains(d.warned, warning) {
			d.warned = append(d.warned, warning)
			d.Clear()
			fmt.Fprintln(d.w, "Warning:", report.Printable(warning))
		}
	}
	d.ShowLine(d.Label+d.line(p, now), p.Reason, now)
}

// ShowLine shows a line of progress. The line has in it the reason why the work waits, unless that is empty.
func (d *Display) ShowLine(line, reason string, now time.Time) {
	if d.terminal != nil {
		width, _, err := term.GetSize(int(d.terminal.Fd()))
		if err != nil || width < 2 {
			width = 80
		}
		if reason != "" && reason != d.reason && uniseg.StringWidth(line) >= width {
			fmt.Fprint(d.w, console.EraseLine, report.Printable(reason), "\n") // the redrawn line would cut the reason off
		}
		fmt.Fprint(d.w, console.EraseLine, clip(line, width-1))
		d.reason = reason
	} else if since := now.Sub(d.printed); since >= repeatInterval && !d.Quiet || since >= lineInterval && line != d.lastLine || reason != d.reason && since >= time.Second {
		fmt.Fprintln(d.w, line)
		d.printed, d.lastLine, d.reason = now, line, reason
	}
}

// ShowText shows what is awaited while there is no run.
func (d *Display) ShowText(text string) {
	if d.terminal != nil {
		fmt.Fprint(d.w, console.EraseLine, text)
	} else if text != d.reason {
		fmt.Fprintln(d.w, text)
	}
	d.reason = text
}

// Clear takes the redrawn line away, before other output.
func (d *Display) Clear() {
	if d.terminal != nil {
		fmt.Fprint(d.w, console.EraseLine)
	}
}

func (d *Display) line(p report.Progress, now time.Time) string {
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
	if forecast := p.Screen.Brief(); forecast != "" {
		parts = append(parts, forecast)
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
