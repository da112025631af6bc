package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/report"
)

// fewPairs is the number of pairs below which only a gross weakness shows.
const fewPairs = 20

func (s *study) summary(r *Result) []string {
	overall := fmt.Sprintf("%q scored %.0f%% in %s", r.Engine, 100*r.Games.Score, report.Plural(r.Games.Played, "game"))
	if r.Games.withResult == 0 {
		overall = fmt.Sprintf("%q has %s without a result", r.Engine, report.Plural(r.Games.Played, "game"))
	}
	if r.Games.Played == 0 {
		return []string{s.advice(r), fmt.Sprintf("%q has no games yet.", r.Engine), "Nothing was judged."}
	} else if r.Games.Judged == 0 {
		return []string{s.advice(r), overall + ".", "None of those games was played out with moves to judge."}
	}
	overall += fmt.Sprintf(", and gives away %.1f discs a game where its opponents give away %.1f.", r.Total.DiscsLost, r.Total.OpponentDiscsLost)
	if r.TooStrong && len(r.Weaknesses) > 0 {
		return []string{s.advice(r), overall, "It is too strong for the judge, so trust only the exact figures."}
	}
	return []string{s.advice(r), overall, s.turningSentence(r)}
}

func (s *study) advice(r *Result) string {
	switch {
	case len(r.Weaknesses) > 0:
		return fmt.Sprintf("Work on %s: %s.", r.Weaknesses[0].Title, r.Weaknesses[0].Evidence)
	case r.TooStrong:
		return "This engine is too strong for the judge, and the solved positions show no weakness."
	case r.Games.Played > 0 && r.Games.WithoutMoves == r.Games.Played:
		return "Find games that have their moves: these have none to judge."
	case s.pairs < minPairs:
		return "Play more games: these are too few to say what to work on."
	case s.pairs < fewPairs:
		return "No weakness stands out against these opponents, but the games are few."
	}
	return "No weakness stands out against these opponents."
}

func (s *study) turningSentence(r *Result) string {
	var lost int64
	for _, g := range s.seats {
		if g.hasResult && g.score(g.side) == 0 {
			lost++
		}
	}
	switch {
	case lost == 0:
		return "It lost none of the games that were judged."
	case len(r.TurningMoves) == 0:
		return fmt.Sprintf("No single move clearly gave away a win or a draw in the %s that the judge saw.", report.Plural(lost, "lost game"))
	}
	solved := 0
	for _, m := range r.TurningMoves {
		if m.Exact {
			solved++
		}
	}
	certainty := fmt.Sprintf("%d for certain, and %d in the search's opinion", solved, len(r.TurningMoves)-solved)
	switch solved {
	case len(r.TurningMoves):
		certainty = "for certain"
	case 0:
		certainty = "in the search's opinion"
	}
	return fmt.Sprintf("A single move gave away a win or a draw in %d of the %s that the judge saw (%s).",
		len(r.TurningMoves), report.Plural(lost, "lost game"), certainty)
}

func (s *study) notes(r *Result) []string {
	notes := []string{fmt.Sprintf("This is advice, not a verdict: only a match shows that a change helps. "+
		"Positions with up to %d empty squares are solved; the rest is the opinion of a search to depth %d.", judge.SolveEmpties, judge.Depth)}
	if r.TooStrong {
		notes = append(notes, "This engine is too strong for the judge: where they differ, the judge may be the one that is wrong. "+
			"Only solved positions were used to name weaknesses and mistakes.")
	}
	unnamed := func(l Loss) bool { return !l.Weak && l.Low != nil && *l.Low > 0 }
	if slices.ContainsFunc(r.Habits, func(h Habit) bool { return unnamed(h.Loss) }) && len(r.Weaknesses) > 0 {
		notes = append(notes, "A gap that is not marked as weak may just follow from one that is.")
	}
	c := r.Games
	var leftOut []string
	usable := c.Played
	for _, part := range []struct {
		games int64
		why   string
	}{
		{c.Repeated, "that repeat another"}, {c.Forfeited, "that it forfeited"},
		{c.OpponentsForfeited, "that opponents forfeited"}, {c.WithoutMoves, "without moves to judge"},
	} {
		if part.games > 0 {
			leftOut, usable = append(leftOut, report.Count(part.games)+" "+part.why), usable-part.games
		}
	}
	if len(leftOut) > 0 {
		notes = append(notes, "Games left out: "+strings.Join(leftOut, ", ")+".")
	}
	if usable > int64(c.Judged) {
		notes = append(notes, fmt.Sprintf("A sample of %s of the %s was judged; explain --sample sets its size.", report.Count(int64(c.Judged)), report.Plural(usable, "game")))
	}
	if c.Judged > 0 && s.pairs < fewPairs {
		notes = append(notes, fmt.Sprintf("With %s, only a gross weakness can show; %d are better.", report.Plural(int64(c.Judged), "different game"), DefaultGames))
	}
	if slices.ContainsFunc(s.seats, func(g *seat) bool { return g.OpeningPlies > 0 }) {
		notes = append(notes, "Book moves are not counted.")
	}
	if slices.ContainsFunc(s.seats, func(g *seat) bool { return g.adjudicated }) {
		notes = append(notes, "Some games were adjudicated, so the figures lack their last moves.")
	}
	return notes
}
