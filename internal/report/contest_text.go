package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/deadline"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// TimeText writes a time in the contest's zone, or in this machine's if it does not know that one.
func (v *ContestView) TimeText(t time.Time) string {
	zone, err := deadline.Zone(v.TimeZone)
	if err != nil {
		return LocalTime(t)
	}
	return deadline.Format(t.In(zone))
}

// StageText says how far a contest has come, such as "open until 2027-01-05 17:00 CET".
func (v *ContestView) StageText() string {
	switch {
	case v.State == ContestOpen && v.Closes.IsZero():
		return "open until its host closes it"
	case v.State == ContestOpen:
		return "open until " + v.TimeText(v.Closes)
	case v.State == ContestClosing:
		return "closed, and waiting for the last entries"
	case v.State == ContestFinal:
		return "playing the final"
	}
	return string(v.State)
}

// Brief is a contest's state in one line.
func (v *ContestView) Brief() string {
	text := fmt.Sprintf("%s; %d of %s with a working entry", v.StageText(), v.Playing, Plural(int64(v.Entrants), "entrant"))
	if v.PlannedGames > 0 {
		text += fmt.Sprintf("; %s of %s", Count(v.Games), Plural(v.PlannedGames, "game"))
	}
	return text
}

// contestsText is the part of a Status that lists contests, or empty.
func contestsText(contests []ContestView) string {
	if len(contests) == 0 {
		return ""
	}
	t := table{align: "lrrl"}
	t.add("Contest", "Entrants", "Working", "State")
	for _, v := range contests {
		t.add(v.Name, strconv.Itoa(v.Entrants), strconv.Itoa(v.Playing), v.StageText())
	}
	return t.String() + "\n"
}

// Text writes the standings, and then what the host may want to act on.
func (h *HostView) Text() string {
	v := &h.Contest
	text := Printable(v.Name+": "+v.Brief()) + "\n"
	if h.Reason != "" {
		text += PrintableLines(h.Reason) + "\n"
	}
	standings := table{align: "rlrrrrrrr"}
	standings.add("#", "Name", "Games", "W", "D", "L", "Forfeits", "Elo", "95% interval")
	for _, s := range v.Standings {
		rank, elo := "", "-"
		if s.Rank > 0 {
			rank = strconv.Itoa(s.Rank)
		}
		if s.Elo != nil {
			elo = signedElo(*s.Elo)
		}
		interval := intervalText(rating.Estimate{Elo: s.Elo, Low: s.EloLow, High: s.EloHigh})
		standings.add(rank, s.Name, Count(s.Games), Count(s.Wins), Count(s.Draws), Count(s.Losses), Count(s.Forfeits), elo, interval)
	}
	if len(v.Standings) > 0 {
		text += "\n" + standings.String()
	}
	return text + h.remarksText()
}

func (h *HostView) remarksText() (text string) {
	without, behind, extended, alike := table{align: "l"}, table{align: "l"}, table{align: "l"}, table{align: "l"}
	for _, e := range h.Entrants {
		if e.InPlay == 0 {
			without.add("", e.Name, FirstLine(e.Problem))
		} else if e.Problem != "" {
			behind.add("", e.Name, fmt.Sprintf("version %d plays; %s", e.InPlay, FirstLine(e.Problem)))
		}
		if !e.Deadline.IsZero() {
			extended.add("", e.Name, h.Contest.TimeText(e.Deadline))
		}
	}
	for _, group := range h.Alike {
		alike.add("", fmt.Sprintf("identical %s: %s (%s)", group.Kind, strings.Join(group.Entrants, "; "), group.Evidence))
	}
	section := func(title string, t table) {
		if len(t.rows) > 0 {
			text += "\n" + title + "\n" + t.String()
		}
	}
	section("No working entry:", without)
	section("The newest entry does not play:", behind)
	section("Own deadlines:", extended)
	section("Look-alikes:", alike)
	return text
}

// Text tells a bot's author what went wrong, where on the board, and what to do.
func (f *CheckFailure) Text() string {
	parts := []string{f.Cause}
	if len(f.Output) > 0 {
		parts = append(parts, "  "+strings.Join(f.Output, "\n  "))
	}
	if p, err := record.ParsePosition(f.Position); err == nil {
		parts = append(parts, Diagram(p))
	}
	if f.Advice != "" {
		parts = append(parts, f.Advice)
	}
	return strings.Join(parts, "\n\n")
}

// Diagram draws the position in which an engine was to move, with its legal moves.
func Diagram(p board.Position) string {
	text := fmt.Sprintf("It had %v (%c), and could play on any *:\n    a b c d e f g h", p.Turn, "XO"[p.Turn])
	for s, disc := range p.String()[:64] {
		if s%8 == 0 {
			text += fmt.Sprintf("\n  %d", 1+s/8)
		}
		if p.Moves()&board.Square(s).Bit() != 0 {
			disc = '*'
		}
		text += " " + string(disc)
	}
	return text
}
