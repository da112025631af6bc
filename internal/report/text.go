package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// MaxCrosstable is the most engines whose pairings Text needs. A wider
// crosstable would not fit a screen.
const MaxCrosstable = 24

// Text writes the report for people.
func (r *Report) Text() string {
	var text strings.Builder
	distinct := Count(r.DistinctGames)
	if r.DistinctGamesEstimated {
		distinct = "about " + distinct
	}
	fmt.Fprintf(&text, "%s: %s, %s (%s distinct)\n", r.Title(), r.State, r.GamesText(), distinct)
	if r.Reason != "" {
		fmt.Fprintln(&text, Printable(r.Reason))
	}
	for _, part := range r.parts() {
		if part != "" {
			text.WriteString("\n" + part)
		}
	}
	if len(r.Withdrawn)+len(r.Warnings) > 0 {
		text.WriteString("\n")
	}
	for _, w := range r.Withdrawn {
		fmt.Fprintln(&text, "Withdrawn:", Printable(w.Reason))
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(&text, "Warning:", Printable(warning))
	}
	return text.String()
}

// GamesText says how many games there are, and of how many.
func (p Progress) GamesText() string {
	switch {
	case !p.MayStopEarly:
		return Count(p.Games) + " of " + Counted(p.PlannedGames, "game")
	case p.PlannedGames > 0:
		return Count(p.Games) + " of at most " + Counted(p.PlannedGames, "game")
	}
	return Counted(p.Games, "game")
}

func (r *Report) parts() []string {
	switch {
	case r.Games == 0:
		return nil
	case r.Tune != nil:
		return []string{r.Tune.text()}
	case r.Format == spec.Match:
		return []string{standingsText(r.Standings), r.Pairings[0].text(r.SPRT)}
	case r.Format == spec.Swiss, r.Format == spec.Knockout, r.Format == spec.Ladder:
		return []string{standingsText(r.Standings), stepsText(r.Standings), roundsText(r.Rounds)}
	case r.Format == spec.Adaptive:
		return []string{standingsText(r.Standings), stepsText(r.Standings)}
	}
	return []string{standingsText(r.Standings), stepsText(r.Standings), r.crosstable()}
}

func points(p float64) string { return Count(int64(p)) + fmt.Sprintf("%.1f", p-math.Floor(p))[1:] }

func signed(elo float64) string {
	if math.Abs(elo) < 0.5 {
		return "0"
	}
	return fmt.Sprintf("%+.0f", elo)
}

func interval(e rating.Estimate) string {
	switch {
	case e.Low != nil && e.High != nil:
		return signed(*e.Low) + " to " + signed(*e.High)
	case e.Low != nil:
		return "above " + signed(*e.Low)
	case e.High != nil:
		return "below " + signed(*e.High)
	case e.Elo != nil:
		return "reference"
	}
	return "unknown"
}

func (r *Report) crosstable() string {
	if len(r.Standings) > MaxCrosstable {
		return fmt.Sprintf("The crosstable of more than %d engines is in --json, under pairings.\n", MaxCrosstable)
	}
	scored := map[[2]string]string{}
	for _, p := range r.Pairings {
		if p.Games > 0 {
			scored[[2]string{p.Engine, p.Opponent}] = points(p.Points)
			scored[[2]string{p.Opponent, p.Engine}] = points(float64(p.Games) - p.Points)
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

// When writes a time as this machine's clock will show it.
func When(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

// TimeLeft writes 45s, 3m05s or 26h10m.
func TimeLeft(seconds int64) string {
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%dh%02dm", seconds/3600, seconds%3600/60)
}

// Text writes the status for people.
func (s *Status) Text() string {
	tournaments, workers := table{align: "llrrrrl"}, table{align: "llrrrl"}
	tournaments.add("Tournament", "State", "Games", "Planned", "Priority", "Left", "")
	for _, p := range s.Tournaments {
		planned, left := Count(p.PlannedGames), ""
		if p.SecondsLeft > 0 {
			left = map[bool]string{true: "up to "}[p.MayStopEarly] + TimeLeft(p.SecondsLeft)
		}
		if p.PlannedGames == 0 {
			planned = "-"
		}
		note := cmp.Or(p.Reason, p.SPRT.Brief())
		if !p.NextRun.IsZero() {
			note = strings.TrimPrefix(note+"; next run at "+When(p.NextRun), "; ")
		}
		tournaments.add(p.Title(), string(p.State), Count(p.Games), planned, strconv.Itoa(p.Priority), left, note)
	}
	workers.add("Worker", "Version", "Slots", "Busy", "Speed", "Runs")
	for _, w := range s.Workers {
		speed, runs := "-", "built-ins, wasm"
		if w.Speed > 0 {
			speed = fmt.Sprintf("%.2f", w.Speed)
		}
		if w.Trust {
			runs += ", any command"
		}
		for _, name := range w.Engines {
			runs += ", " + strconv.Quote(name)
		}
		if w.Draining {
			runs = "nothing more, as it is draining"
		}
		workers.add(w.Name, w.Version, strconv.Itoa(w.Slots), strconv.Itoa(w.Busy), speed, runs)
	}
	or := func(t table, empty string) string {
		if len(t.rows) == 1 {
			return empty
		}
		return t.String()
	}
	return or(tournaments, "No tournaments.\n") + "\n" + or(workers, "No workers.\n")
}
