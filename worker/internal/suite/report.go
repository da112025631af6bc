package suite

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Report is an engine's results on a suite. It is the JSON that "engine suite" prints.
type Report struct {
	Name string `json:"name"`
	// Positions counts those that the engine was asked about, and Best those in which it found a best move.
	Positions int `json:"positions"`
	Best      int `json:"best"`
	DiscsLost int `json:"discs_lost"`
	// Opinions counts the positions whose loss is not exact.
	Opinions int `json:"opinions"`
	Forfeits int `json:"forfeits"`
	// Skipped counts the positions that the engine could not be given. They are in no other sum.
	Skipped        int     `json:"skipped"`
	Seconds        float64 `json:"seconds"`
	SlowestSeconds float64 `json:"slowest_seconds"`
	// Unmet has a sentence for each expectation that the results fail.
	Unmet   []string `json:"unmet,omitempty"`
	Results []Result `json:"results"`
}

// Result is an engine's result in one position.
type Result struct {
	Line    int `json:"line"`
	Empties int `json:"empties"`
	// AfterPass means that the file's side to move had to pass, and the rest is about the other side.
	AfterPass bool   `json:"after_pass,omitempty"`
	Move      string `json:"move,omitempty"`
	Best      bool   `json:"best"`
	// BestMove is empty if the file scores the position without naming a move.
	BestMove  string  `json:"best_move,omitempty"`
	BestScore int     `json:"best_score"`
	DiscsLost int     `json:"discs_lost"`
	Exact     bool    `json:"exact"`
	Seconds   float64 `json:"seconds"`
	Forfeit   string  `json:"forfeit,omitempty"`
	Skipped   string  `json:"skipped,omitempty"`
	Remark    string  `json:"remark,omitempty"`
	// BeatsFile means that the move was solved, and is better than the file's best.
	BeatsFile bool `json:"-"`
}

// Add counts a result.
func (r *Report) Add(result Result) {
	r.Results = append(r.Results, result)
	if result.Skipped != "" {
		r.Skipped++
		return
	}
	r.Positions++
	r.DiscsLost += result.DiscsLost
	r.Seconds, r.SlowestSeconds = math.Round(1e6*(r.Seconds+result.Seconds))/1e6, max(r.SlowestSeconds, result.Seconds)
	if result.Best {
		r.Best++
	}
	if !result.Exact {
		r.Opinions++
	}
	if result.Forfeit != "" {
		r.Forfeits++
	}
}

// Heading goes above the rows. The columns have fixed widths, so that each row can be printed at once.
const Heading = " Line  Empties  Move  Best  Score  Lost    Seconds"

// Row is the result as a line of the table.
func (r *Result) Row() string {
	place := fmt.Sprintf("%5d  %7d", r.Line, r.Empties)
	if r.Skipped != "" {
		return place + "  skipped: " + r.Skipped
	}
	mark, notes := "", ""
	if !r.Exact {
		mark = "~"
	}
	if r.AfterPass {
		notes = "  after a pass"
	}
	if r.Forfeit != "" {
		notes += "  " + report.Printable(r.Forfeit)
	}
	return fmt.Sprintf("%s  %-4s  %-4s  %5s  %4s  %9.3f%s", place, cmp.Or(r.Move, "-"), cmp.Or(r.BestMove, "-"),
		fmt.Sprintf("%s%+d", mark, r.BestScore), fmt.Sprint(mark, r.DiscsLost), r.Seconds, notes)
}

// Summary is the sentences that follow the table.
func (r *Report) Summary() string {
	var b strings.Builder
	count := func(n int, noun string) string { return report.Plural(int64(n), noun) }
	fmt.Fprintf(&b, "%s found a best move in %d of %s, and lost %s (%.1f a position).\n",
		report.Printable(r.Name), r.Best, count(r.Positions, "position"), count(r.DiscsLost, "disc"), float64(r.DiscsLost)/float64(max(1, r.Positions)))
	fmt.Fprintf(&b, "It took %.3f s in all, and %.3f s at most.\n", r.Seconds, r.SlowestSeconds)
	if r.Opinions > 0 {
		fmt.Fprintf(&b, "In %s, marked ~, the loss is a search's opinion and not exact.\n", count(r.Opinions, "position"))
	}
	if r.Forfeits > 0 {
		fmt.Fprintf(&b, "It forfeited %s. A forfeit counts as losing the game by 64.\n", count(r.Forfeits, "position"))
	}
	if r.Skipped > 0 {
		fmt.Fprintf(&b, "These figures leave out %s that it could not be given.\n", count(r.Skipped, "position"))
	}
	return b.String()
}
