package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// MaxCrosstable is the most engines for which Report.Text shows a crosstable, and so
// needs Pairings. A wider one would not fit a screen.
const MaxCrosstable = 24

// Text writes the report for people.
func (r *Report) Text() string {
	var text strings.Builder
	distinct := Count(r.DistinctGames)
	if r.DistinctGamesEstimated {
		distinct = "about " + distinct
	}
	fmt.Fprintf(&text, "%s: %s, %s (%s distinct)\n", r.Title(), r.State, r.GamesText(), distinct)
	for _, fact := range [][2]string{{"Author", r.Author}, {"Note", r.Note}} {
		if fact[1] != "" {
			fmt.Fprintf(&text, "%s: %s\n", fact[0], Indented(PrintableLines(strings.TrimSpace(fact[1]))))
		}
	}
	if r.Reason != "" {
		fmt.Fprintln(&text, PrintableLines(r.Reason))
	}
	if r.WaitingGames > 0 {
		fmt.Fprintln(&text, r.WaitingText())
	}
	text.WriteString(r.Rechecks.Text())
	if then := r.thenText(); then != "" {
		fmt.Fprintln(&text, PrintableLines(then))
	}
	warnings := r.Warnings
	if len(r.SuspectEngines) > 0 && len(warnings) > 0 {
		fmt.Fprintln(&text, "\nWarning:", Printable(warnings[0])) // to be read before the standings
		warnings = warnings[1:]
	}
	for _, part := range slices.Concat([]string{commitsText(r.Standings)}, r.sections(), []string{usageText(r.Standings)}) {
		if part != "" {
			text.WriteString("\n" + part)
		}
	}
	if len(r.Withdrawn)+len(warnings) > 0 {
		text.WriteString("\n")
	}
	for _, w := range r.Withdrawn {
		fmt.Fprintln(&text, "Withdrawn:", PrintableLines(w.Reason))
	}
	for _, warning := range warnings {
		fmt.Fprintln(&text, "Warning:", PrintableLines(warning))
	}
	return text.String()
}

// GamesText writes the games played and planned, as in "20 of 100 games".
func (p Progress) GamesText() string {
	switch {
	case !p.MayStopEarly:
		return Count(p.Games) + " of " + Plural(p.PlannedGames, "game")
	case p.PlannedGames > 0:
		return Count(p.Games) + " of at most " + Plural(p.PlannedGames, "game")
	}
	return Plural(p.Games, "game")
}

// thenText says what has come, or will come, of the config's key then. It is empty without that key.
func (p Progress) thenText() string {
	switch {
	case p.Next != "":
		return "It passed, so " + p.Next + " has been started."
	case p.Then == "":
		return ""
	case p.NextRefusal != "":
		return "It passed, but " + p.Then + " could not be started: " + p.NextRefusal
	case p.State.Over() && !p.Passed():
		return "It did not pass, so " + p.Then + " is not played."
	}
	return "If it passes, " + p.Then + " follows."
}

// WaitingText writes the count of WaitingGames.
func (p Progress) WaitingText() string {
	return Count(p.WaitingGames) + " more games wait for an earlier pair"
}

func (r *Report) sections() []string {
	switch {
	case r.Games == 0:
		return nil
	case r.Tune != nil:
		return []string{r.Tune.text(r.Then != "")}
	case r.Screen != nil:
		return []string{standingsText(r.Standings), r.matchText(), r.Screen.Text(r.Pairings[0].Engine, r.Pairings[0].Opponent, r.State == Finished)}
	case r.Format == spec.Match:
		return []string{standingsText(r.Standings), r.matchText()}
	case r.Format == spec.Swiss, r.Format == spec.Knockout, r.Format == spec.Ladder:
		return []string{standingsText(r.Standings), stepsText(r.Standings), roundsText(r.Rounds)}
	case r.Format == spec.Adaptive:
		return []string{standingsText(r.Standings), stepsText(r.Standings)}
	}
	return []string{standingsText(r.Standings), stepsText(r.Standings), r.crosstable()}
}

func (r *Report) crosstable() string {
	if len(r.Standings) > MaxCrosstable {
		return fmt.Sprintf("The crosstable of more than %d engines is in --json, under pairings.\n", MaxCrosstable)
	}
	scored := map[[2]string]string{}
	for _, p := range r.Pairings {
		if p.Games > 0 {
			scored[[2]string{p.Engine, p.Opponent}] = pointsText(p.Points)
			scored[[2]string{p.Opponent, p.Engine}] = pointsText(float64(p.Games) - p.Points)
		}
	}
	t := table{align: "rlr", rows: [][]string{{"", "Points against"}}}
	for i, s := range r.Standings {
		t.rows[0] = append(t.rows[0], strconv.Itoa(i+1))
		row := []string{strconv.Itoa(i + 1), s.Name}
		for _, opponent := range r.Standings {
			cell, played := scored[[2]string{s.Name, opponent.Name}]
			if !played {
				cell = "-"
			}
			row = append(row, cell)
		}
		t.add(row...)
	}
	return t.String()
}
