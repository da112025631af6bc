package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/bisect"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// Bisection is what the command bisect has found. Its commits are full hashes.
type Bisection struct {
	// Commit is the first that has been shown to be weak. It is empty unless Bad has been shown to be weaker than Good.
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	// Candidates has the commits that may have caused the loss: Commit, after any just before it that cannot be played.
	Candidates []spec.Commit `json:"candidates"`
	// Confidence is the chance that one of the Candidates has.
	Confidence float64 `json:"confidence"`
	// Merge is the commit that brought Commit in, if that was made on a branch.
	Merge string `json:"merge,omitempty"`
	Good  string `json:"good"`
	Bad   string `json:"bad"`
	// Loss is the chance that Bad is weaker than Good.
	Loss  float64       `json:"chance_of_loss"`
	Tried []TriedCommit `json:"tried"`
}

// TriedCommit is what a bisection has learnt of one commit.
type TriedCommit struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	// Games counts those of its sample and its tests.
	Games int64 `json:"games"`
	// Skipped says why it could not be played.
	Skipped string `json:"skipped,omitempty"`
	// SameAs is a commit that has the same source, or whose sample had the same games.
	SameAs string       `json:"same_as,omitempty"`
	Tests  []CommitTest `json:"tests,omitempty"`
}

// CommitTest is a sequential test of a commit against the good one. H0 means that it is weaker.
type CommitTest struct {
	Tournament string  `json:"tournament"`
	Games      int64   `json:"games"`
	Verdict    string  `json:"verdict"`
	LLR        float64 `json:"llr"`
	rating.Estimate
}

// Text writes the test's outcome, to follow the commit's name.
func (t CommitTest) Text() string {
	finding := map[string]string{sprt.H0: "weaker", sprt.H1: "not weaker", sprt.Undecided: "undecided"}[t.Verdict]
	return fmt.Sprintf("%s, %s after %s", finding, EloText(t.Estimate), Plural(t.Games, "game"))
}

// Text writes the answer for people.
func (b *Bisection) Text() string {
	var games int64
	for _, c := range b.Tried {
		games += c.Games
	}
	cost := fmt.Sprintf("after %s of %s", Plural(games, "game"), Plural(int64(len(b.Tried)), "commit"))
	if b.Commit == "" {
		return fmt.Sprintf("%.7s was not shown to be weaker than %.7s: the chance that it is stands at %s, %s.\n"+
			"A loss that is smaller than the test's bounds needs narrower ones, and undecided tests need more games or openings.\n", b.Bad, b.Good, chanceText(b.Loss), cost)
	}
	var text strings.Builder
	if len(b.Candidates) == 1 {
		text.WriteString("The commit that lost strength is:\n")
	} else {
		fmt.Fprintf(&text, "One of these %d commits lost strength. Only the last can be played, so they cannot be told apart:\n", len(b.Candidates))
	}
	for _, c := range b.Candidates {
		fmt.Fprintf(&text, "  %s %s\n", c.Hash, Printable(c.Subject))
	}
	if b.Merge != "" {
		fmt.Fprintf(&text, "It came in with the merge %.7s.\n", b.Merge)
	}
	fmt.Fprintf(&text, "Confidence: %s, %s.\n", chanceText(b.Confidence), cost)
	if b.Confidence < bisect.Sure*bisect.Sure { // a merge's branch takes a second search
		text.WriteString("That is not sure: tests were undecided or disagreed. The loss may be near the test's bounds, or spread over several commits.\n")
	}
	return text.String()
}

// chanceText rounds down, so that it never claims certainty.
func chanceText(chance float64) string {
	return fmt.Sprintf("%.0f%%", math.Floor(100*min(chance, 0.999)))
}
