package gauge

import (
	"fmt"
	"io"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Report is the outcome of gauging an engine. It is the JSON that "engine gauge" prints.
type Report struct {
	Name  string `json:"name"`
	Games int    `json:"games"`
	rating.Estimate
	NearestLevel int        `json:"nearest_level"`
	Opponents    []Opponent `json:"opponents"`
	// Endgames is nil if no game reached the endgame.
	Endgames     *Endgames `json:"endgames"`
	Forfeits     int       `json:"forfeits"`
	FirstForfeit string    `json:"first_forfeit,omitempty"`
	// Repeats counts the games that repeat earlier ones, and so are in neither Opponents nor the rating.
	Repeats int `json:"repeats,omitempty"`
}

// Opponent is a level that was played, and the engine's score against that level.
type Opponent struct {
	Level int     `json:"level"`
	Elo   float64 `json:"elo"`
	Score
}

// Endgames compares the engine's endgame moves with perfect play. DiscsLost is the mean for a game.
type Endgames struct {
	Empties   int     `json:"empties"`
	Games     int     `json:"games"`
	DiscsLost float64 `json:"discs_lost"`
	Spoilt    int     `json:"spoilt"`
}

// Report sums up the games so far.
func (g *Gauge) Report(name string) *Report {
	r := &Report{Name: name, Games: 2 * g.Pairs, Estimate: g.Scores.Estimate(), NearestLevel: g.Scores.NearestLevel(), Forfeits: g.Forfeits, FirstForfeit: g.FirstForfeit}
	r.Repeats = g.Repeats
	for i, score := range g.Scores {
		if score.Games() > 0 {
			r.Opponents = append(r.Opponents, Opponent{i + 1, levelRatings[i], score})
		}
	}
	if e := g.endgames; e.Games > 0 {
		r.Endgames = &Endgames{endgameEmpties, e.Games, float64(e.Discs) / float64(e.Games), e.Spoilt}
	}
	return r
}

// Describe puts a rating into words.
func Describe(e rating.Estimate) string {
	switch {
	case e.Elo != nil:
		return fmt.Sprintf("%.0f Elo (95%% interval %.0f to %.0f)", *e.Elo, *e.Low, *e.High)
	case e.Low != nil:
		return fmt.Sprintf("above %.0f Elo", *e.Low)
	case e.High != nil:
		return fmt.Sprintf("below %.0f Elo", *e.High)
	}
	return "unknown"
}

// Write prints the report for people.
func (r *Report) Write(w io.Writer) error {
	var b strings.Builder
	b.WriteString("Against    Elo  Games     W     D     L\n")
	for _, o := range r.Opponents {
		fmt.Fprintf(&b, "level %-2d %5.0f %6d %5d %5d %5d\n", o.Level, o.Elo, o.Games(), o.Wins, o.Draws, o.Losses)
	}
	fmt.Fprintf(&b, "\n%s is rated %s, where random is 0.\n", report.Printable(r.Name), Describe(r.Estimate))
	fmt.Fprintf(&b, "The nearest level is %d, at %.0f.\n", r.NearestLevel, levelRatings[r.NearestLevel-1])
	if e := r.Endgames; e != nil {
		fmt.Fprintf(&b, "In the last %d empty squares it throws away %.1f discs a game, and a win or a draw in %d of %s.\n",
			e.Empties, e.DiscsLost, e.Spoilt, report.Plural(int64(e.Games), "game"))
	}
	if r.Repeats > 0 {
		fmt.Fprintf(&b, "Of its %d games, which had no openings, %d repeated earlier ones and were left out.\n", r.Games, r.Repeats)
	}
	if r.Forfeits > 0 {
		fmt.Fprintf(&b, "It forfeited %s. The first cause: %s\n", report.Plural(int64(r.Forfeits), "game"), report.Printable(r.FirstForfeit))
	}
	_, err := io.WriteString(w, b.String())
	return err
}
