package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// LoggedRun is a run's line in the test log.
type LoggedRun struct {
	Name    string    `json:"name"`
	Run     int       `json:"run"`
	State   State     `json:"state"`
	Started time.Time `json:"started,omitzero"`
	Author  string    `json:"author,omitempty"`
	Note    string    `json:"note,omitempty"`
	Format  string    `json:"format,omitempty"`
	Games   int64     `json:"games"`
	// Commits has the engines that came from git, in the order of the config.
	Commits []EngineCommit `json:"commits,omitempty"`
	// Verdict is set for a sequential test or a screen that has finished.
	Verdict             string `json:"verdict,omitempty"`
	ForfeitsCouldDecide bool   `json:"forfeits_could_decide,omitempty"`
	// Screen is a screen's forecast of Engine's lead, in discs a game.
	Screen *rating.Margin `json:"screen,omitempty"`
	// Engine is the one that Estimate rates: in a match the first, against Opponent. Otherwise it is a gauntlet's
	// first or the leader, against the mean. A tune and a large field have none.
	Engine   string `json:"engine,omitempty"`
	Opponent string `json:"opponent,omitempty"`
	rating.Estimate
	Next string `json:"next,omitempty"`
	// Error says why the tournament cannot be read. The line then stands for all its runs.
	Error string `json:"error,omitempty"`
}

// EngineCommit names the commit that an engine was made of.
type EngineCommit struct {
	Engine string `json:"engine"`
	spec.Commit
}

// Strength is how a commit of the main branch did against an opponent.
type Strength struct {
	Commit spec.Commit `json:"commit"`
	Games  int64       `json:"games"`
	rating.Estimate
}

// FixedOpponent is an opponent, and the conditions under which it was met. Results against one can be compared.
type FixedOpponent struct {
	ID       string `json:"id"`
	Opponent string `json:"opponent"`
	// About tells it from others with the same opponent's name.
	About string `json:"about"`
}

// TestLog is a page of the test log, with the newest run first.
type TestLog struct {
	Total  int         `json:"total"`
	Offset int         `json:"offset"`
	Limit  int         `json:"limit"`
	Items  []LoggedRun `json:"items"`
}

// A line of text has so many commits, and so many characters of a subject or a note.
const commitsShown, charactersShown = 4, 100

// Text writes the page for people. Each run's note and commits go under its row.
func (l *TestLog) Text() string {
	if l.Total == 0 {
		return "No runs.\n"
	}
	t := table{align: "llllrrrl", rows: [][]string{{"Run", "Started", "Author", "Outcome", "Games", "Elo", "95% interval", ""}}}
	for i := range l.Items {
		t.add(l.Items[i].cells()...)
	}
	var text strings.Builder
	for i, row := range strings.SplitAfterN(t.String(), "\n", len(t.rows)) {
		text.WriteString(row)
		if i > 0 {
			text.WriteString(l.Items[i-1].details())
		}
	}
	switch end := l.Offset + len(l.Items); {
	case len(l.Items) == 0:
		return fmt.Sprintf("The list ends after %s.\n", Plural(int64(l.Total), "run"))
	case end < l.Total:
		fmt.Fprintf(&text, "\nRuns %d to %d of %s; --offset %d shows the next.\n", l.Offset+1, end, Count(int64(l.Total)), end)
	}
	return text.String()
}

func (r *LoggedRun) cells() []string {
	if r.Error != "" {
		return []string{r.Name, "", "", "unreadable"}
	}
	outcome, elo, interval, who := cmp.Or(r.Verdict, string(r.State)), "-", "", r.Engine
	if r.Screen != nil && r.Verdict != "" {
		outcome = "forecast: " + outcome
	}
	if r.ForfeitsCouldDecide {
		outcome += " (forfeits)"
	}
	if r.Elo != nil {
		elo = signedElo(*r.Elo)
	}
	if r.Low != nil || r.High != nil {
		interval = intervalText(r.Estimate)
	}
	if r.Opponent != "" {
		who += " against " + r.Opponent
	} else if who != "" {
		who += " against the mean"
	}
	return []string{spec.RunName(r.Name, r.Run), r.Started.Local().Format("2006-01-02 15:04"), cmp.Or(r.Author, "-"), outcome, Count(r.Games), elo, interval, who}
}

func (r *LoggedRun) details() string {
	lines := []string{r.Error, shorten(r.Note, charactersShown)}
	if m := r.Screen; m != nil {
		lines = append(lines, "screen: "+(&Screen{Discs: m.Mean, Low: m.Low, High: m.High}).LeadText())
	}
	for _, c := range r.Commits[:min(len(r.Commits), commitsShown)] {
		c.Subject = shorten(c.Subject, charactersShown)
		lines = append(lines, c.Engine+": "+c.String())
	}
	if more := len(r.Commits) - commitsShown; more > 0 {
		lines = append(lines, "and "+Plural(int64(more), "more commit"))
	}
	if r.Next != "" {
		lines = append(lines, "followed by "+r.Next)
	}
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString("    " + oneLine(line) + "\n")
		}
	}
	return text.String()
}
