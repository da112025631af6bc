package explain

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
)

// The most rows that the text has of the longer lists.
const (
	shownTurningMoves = 10
	shownOpenings     = 5
)

// page collects lines for a terminal.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	p.WriteString(report.Printable(strings.TrimRight(fmt.Sprintf(format, args...), " ")) + "\n")
}

// heading begins a part, after an empty line.
func (p *page) heading(format string, args ...any) {
	p.line("")
	p.line(format, args...)
}

const lossColumns = "%-34s %6s %9s %6s  %-16s %s"

func (p *page) lossHeading(title string) {
	p.heading(lossColumns, title, "Engine", "Opponents", "Gap", "95% interval", "")
}

func (p *page) lossRow(label string, l Loss, remark string) {
	interval := "too few games"
	if l.Low != nil {
		interval = fmt.Sprintf("%s to %s", signed(*l.Low), signed(*l.High))
	}
	if l.Weak {
		remark = strings.TrimSpace(remark + "  <- weak")
	}
	p.line(lossColumns, "  "+label, fmt.Sprintf("%.1f", l.DiscsLost), fmt.Sprintf("%.1f", l.OpponentDiscsLost),
		signed(l.gap()), interval, remark)
}

func signed(discs float64) string {
	if -0.05 < discs && discs < 0.05 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", discs)
}

// lead writes a move's value in whole discs, unless rounding would turn a win or a loss into a draw.
func lead(discs float64) string {
	if discs == 0 {
		return "0"
	} else if math.Abs(discs) < 1 {
		return signed(discs)
	}
	return fmt.Sprintf("%+.0f", discs)
}

func basis(exact bool) string {
	if exact {
		return "exact"
	}
	return "search's opinion"
}

// Text writes the advice for a terminal.
func (r *Result) Text() string {
	var p page
	for _, sentence := range r.Summary {
		p.line("%s", sentence)
	}
	if len(r.Weaknesses) > 1 {
		p.heading("Then work on")
		for _, w := range r.Weaknesses[1:] {
			p.line("  %s: %s.", w.Title, w.Evidence)
		}
	}
	if r.Games.Judged > 0 {
		r.writeLosses(&p)
	}
	r.writeTurningMoves(&p)
	r.writeEvaluation(&p)
	if len(r.Forfeits) > 0 {
		p.heading("Forfeits")
	}
	for _, f := range r.Forfeits {
		p.line("  %s: %s, such as %s", f.Termination, report.Plural(f.Games, "game"), strings.TrimSuffix(f.Game+": "+f.Cause, ": "))
	}
	p.line("")
	for _, note := range r.Notes {
		p.line("%s", note)
	}
	if r.Page != "" {
		p.line("With a plot: %s", r.Page)
	}
	return p.String()
}

func (r *Result) writeLosses(p *page) {
	p.lossHeading("Discs lost a game")
	for _, phase := range r.Phases {
		p.lossRow(fmt.Sprintf("%s, %d to %d empty", phase.Name, phase.EmptiesHigh, phase.EmptiesLow), phase.Loss, basis(phase.Exact))
	}
	p.lossRow("all moves", r.Total, "")
	p.lossHeading("By habit (these overlap)")
	for _, h := range r.Habits {
		if h.PartOf != "" {
			h.Title = "  " + h.Title
		}
		p.lossRow(h.Title, h.Loss, fmt.Sprintf("in %.1f moves, theirs in %.1f", h.Moves, h.OpponentMoves))
	}
	scored := func(score float64, games int) string {
		return fmt.Sprintf("scored %.0f%% in %s", 100*score, report.Plural(int64(games), "game"))
	}
	if len(r.Colours) > 0 {
		p.lossHeading("By colour")
	}
	for _, c := range r.Colours {
		p.lossRow("as "+c.Name, c.Loss, scored(c.Score, c.Games))
	}
	if len(r.Openings) > 0 {
		p.lossHeading("By first moves, the worst first")
	}
	for _, o := range r.Openings[:min(len(r.Openings), shownOpenings)] {
		p.lossRow(o.Moves, o.Loss, scored(o.Score, o.Games))
	}
}

func (r *Result) writeTurningMoves(p *page) {
	if len(r.TurningMoves) == 0 {
		return
	}
	shown := r.TurningMoves[:min(len(r.TurningMoves), shownTurningMoves)]
	if len(shown) < len(r.TurningMoves) {
		p.heading("Moves that gave away a win or a draw, the worst %d of %d", len(shown), len(r.TurningMoves))
	} else {
		p.heading("Moves that gave away a win or a draw, the worst first")
	}
	for _, m := range shown {
		p.line("  %.0f discs (%s): move %d against %s was %s (%s), and %s gives %s",
			m.DiscsLost, basis(m.Exact), m.Move, m.Opponent, m.Played, lead(m.PlayedDiscs), m.Best, lead(m.BestDiscs))
		p.line("    %s", cmp.Or(m.Replay, "game "+m.Game))
		if m.Moves != "" {
			p.line("    after %s", m.Moves)
		}
	}
	p.heading("The worst of them, with ? played and ! best")
	p.board(shown[0])
}

// board draws the position of a move.
func (p *page) board(m TurningMove) {
	p.line("    a b c d e f g h")
	for row := range 8 {
		cells := strings.Split(m.Position[8*row:8*row+8], "")
		for mark, square := range map[string]string{"?": m.Played, "!": m.Best} {
			if int(square[1]-'1') == row {
				cells[square[0]-'a'] = mark
			}
		}
		p.line("  %d %s", row+1, strings.Join(cells, " "))
	}
	p.line("  %s to move", m.Position[len(m.Position)-1:])
}

func (r *Result) writeEvaluation(p *page) {
	if r.Evals == nil {
		return
	}
	p.heading("%s", r.Evals.Sentence)
	for _, e := range r.Evals.Phases {
		p.line("  %-8s off by %.1f, bias %s, wrong about who leads in %.0f%% (%s)", e.Name, e.Error, signed(e.Bias), 100*e.WrongSide, basis(e.Exact))
	}
}
