package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/screen"
)

// examplesShown is how many of a screen's positions its text has.
const examplesShown = 6

// Loser returns the engine that the verdict goes against, 0 or 1, or false if it goes against neither.
func (s *Screen) Loser() (engine int, decided bool) {
	if s.Verdict == screen.Better {
		return 1, true
	}
	return 0, s.Verdict == screen.Worse
}

// Passed reports whether the forecast is better, in a way that forfeits could not have decided.
func (s *Screen) Passed() bool { return s.Verdict == screen.Better && !s.ForfeitsCouldDecide }

// Brief gives the forecast and its interval, short enough for a progress line. It is empty if s is nil or has too few pairs.
func (s *Screen) Brief() string {
	if s == nil || s.Pairs < 2 {
		return ""
	}
	text := fmt.Sprintf("forecast %s discs (%s)", signedDiscs(s.Discs), discsRange(s.Low, s.High))
	if s.Verdict != screen.Undecided {
		text += ": " + s.Verdict
	}
	return text
}

func signedDiscs(discs float64) string {
	return strings.Replace(fmt.Sprintf("%+.2f", discs), "-0.00", "+0.00", 1)
}

func discsRange(low, high float64) string { return signedDiscs(low) + " to " + signedDiscs(high) }

// Lead returns the forecast with its interval.
func (s *Screen) Lead() *rating.Margin {
	return &rating.Margin{Mean: s.Discs, Low: s.Low, High: s.High}
}

// LeadText writes the forecast lead with its interval.
func (s *Screen) LeadText() string {
	return fmt.Sprintf("%s discs a game (95%% interval %s)", signedDiscs(s.Discs), discsRange(s.Low, s.High))
}

// Sentence says what the verdict means for the first engine.
func (s *Screen) Sentence(engine, opponent string) string {
	loser, decided := s.Loser()
	switch {
	case decided && s.ForfeitsCouldDecide:
		return fmt.Sprintf("Forecast: %s is %s than %s. But the forfeits of %s could have decided that.", engine, s.Verdict, opponent, []string{engine, opponent}[loser])
	case decided:
		return fmt.Sprintf("Forecast: %s is %s than %s. Only a match can confirm it.", engine, s.Verdict, opponent)
	case s.Verdict == screen.Mixed && s.Discs > 0:
		return fmt.Sprintf("Forecast: mixed, as %s wins discs from %s by the judge's count, but not games. Only a match can tell which is better.", engine, opponent)
	case s.Verdict == screen.Mixed:
		return fmt.Sprintf("Forecast: mixed, as %s loses discs to %s by the judge's count, but not games. Only a match can tell which is better.", engine, opponent)
	case s.Verdict == screen.Same && s.Differences == 0:
		return fmt.Sprintf("Forecast: %s is the same as %s, as they chose the same moves. A change in speed shows only in a match under a clock.", engine, opponent)
	case s.Verdict == screen.Same:
		return fmt.Sprintf("Forecast: %s is the same as %s, or nearly. A change in speed shows only in a match under a clock.", engine, opponent)
	}
	return fmt.Sprintf("Forecast: undecided, as these games cannot tell %s from %s.", engine, opponent)
}

// Text compares the screen with a match. It is empty if c is nil.
func (c *ScreenCost) Text() string {
	if c == nil {
		return ""
	}
	needs := map[bool]string{true: "by these results it needs", false: "it typically needs"}[c.Measured]
	games := fmt.Sprintf("%s %.1f times the games, and a screened game takes %.1f times as long.",
		needs, c.TimesFewerPairs, (c.PlaySeconds+c.AskSeconds+c.JudgeSeconds)/max(c.PlaySeconds, 1e-6))
	if c.TimesQuicker < 1 {
		return "A plain match would be quicker: " + games
	}
	return "A plain match would be slower: " + games
}

// phaseRows returns the table of phases, with its heading.
func (s *Screen) phaseRows() [][]string {
	rows := [][]string{{"Phase", "Empties", "Positions", "Differ", "Discs", "95% interval"}}
	for _, p := range s.Phases {
		empties := fmt.Sprintf("%d-%d", p.EmptiesHigh, p.EmptiesLow)
		rows = append(rows, []string{p.Name, empties, Count(p.Positions), Count(p.Differences), signedDiscs(p.Discs), discsRange(p.Low, p.High)})
	}
	return rows
}

// exampleRows returns the table of the largest differences, with its heading.
func (s *Screen) exampleRows(engine, opponent string) [][]string {
	rows := [][]string{{"Game", "Move", engine, opponent, "Discs", "Position"}}
	for _, e := range s.Examples[:min(len(s.Examples), examplesShown)] {
		discs := fmt.Sprintf("~%+.0f", e.Discs)
		if e.Exact {
			discs = discs[1:]
		}
		rows = append(rows, []string{e.Game, strconv.Itoa(e.Move), e.Moves[0], e.Moves[1], discs, e.Position})
	}
	return rows
}

const examplesTitle = "The largest differences (~ marks the judge's estimate, and the rest are solved):"

// Text writes where the engines differ, and the forecast. The verdict is left out until the screen has ended.
func (s *Screen) Text(engine, opponent string, ended bool) string {
	text := fmt.Sprintf("The engines chose different moves in %s of %s.\n", Count(s.Differences), Plural(s.Positions, "position"))
	if s.Differences > 0 {
		text += (&table{align: "lr", rows: s.phaseRows()}).String()
	}
	if len(s.Examples) > 0 {
		text += "\n" + examplesTitle + "\n" + (&table{align: "lrllrl", rows: s.exampleRows(engine, opponent)}).String()
	}
	text += fmt.Sprintf("\nScreen of %s: %s leads by %s, in the judge's opinion.\n", Plural(s.Pairs, "pair"), engine, s.LeadText())
	if s.Cost != nil {
		text += s.Cost.Text() + "\n"
	}
	if ended {
		text += "\n" + s.Sentence(engine, opponent) + "\n"
	}
	return text
}

// markdown writes the tables of Text for a summary. The names must be escaped. It is empty if s is nil.
func (s *Screen) markdown(engine, opponent string) string {
	if s == nil || s.Differences == 0 {
		return ""
	}
	text := markdownRows(s.phaseRows())
	if rows := s.exampleRows(engine, opponent); len(rows) > 1 {
		for _, row := range rows[1:] {
			row[len(row)-2], row[len(row)-1] = escapeMarkdown(row[len(row)-2]), "`"+row[len(row)-1]+"`"
		}
		text += "\n" + escapeMarkdown(examplesTitle) + "\n\n" + markdownRows(rows)
	}
	return text
}

func markdownRows(rows [][]string) string {
	var text strings.Builder
	for i, row := range rows {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			text.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	return text.String()
}
