package notify

import (
	"fmt"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// maxListed bounds the commits and the tuned values of a message.
const maxListed = 8

// Message is the JSON that is posted. Its names are promised to users. Slack and Mattermost read only Text and the
// last three, so no other may take a name that they know, such as channel, type, username or priority.
type Message struct {
	// ID is the same if one end is delivered twice.
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Run    int          `json:"run"`
	State  report.State `json:"state"`
	Text   string       `json:"text"`
	Author string       `json:"author,omitempty"`
	Note   string       `json:"note,omitempty"`
	Reason string       `json:"reason,omitempty"`
	Games  int64        `json:"games"`
	// Verdict is that of a sequential test or a screen that has finished.
	Verdict string `json:"verdict,omitempty"`
	// Screen is a screen's forecast of the first engine's lead, in discs a game.
	Screen *rating.Margin `json:"screen,omitempty"`
	// Estimate is the first engine's lead in a match.
	*rating.Estimate
	Commits        []Commit `json:"commits,omitempty"`
	Next           string   `json:"next,omitempty"`
	SuspectWorkers []string `json:"suspect_workers,omitempty"`

	// LinkNames has Slack take @name for a mention.
	LinkNames   bool `json:"link_names"`
	UnfurlLinks bool `json:"unfurl_links"`
	UnfurlMedia bool `json:"unfurl_media"`
}

// Commit is where an engine came from.
type Commit struct {
	Engine   string `json:"engine"`
	Hash     string `json:"hash"`
	Subject  string `json:"subject"`
	Modified bool   `json:"modified,omitempty"`
}

// newMessage describes a run that has ended. run is nil if its log cannot be used.
func newMessage(id string, r *report.Report, run *tournament.Run) *Message {
	m := &Message{
		ID: id, Name: r.Name, Run: r.Run, State: r.State, Author: r.Author, Note: r.Note, Reason: clip(r.Reason, maxReason), Games: r.Games,
		Next: r.Next, SuspectWorkers: r.SuspectWorkers, LinkNames: true,
	}
	m.Verdict, _ = r.FinalVerdict()
	if s := r.Screen; s != nil && s.Pairs > 0 {
		m.Screen = s.Lead()
	}
	lines := []string{m.headline(r)}
	if spec.ComparesTwo(r.Format) && len(r.Pairings) == 1 && r.Games > 0 {
		m.Estimate = &r.Pairings[0].Estimate
	}
	if result := m.result(r); result != "" {
		lines[0] += " " + result
	}
	if m.Reason != "" {
		lines = append(lines, "Reason: "+quote(m.Reason))
	}
	if m.Note != "" {
		lines = append(lines, "Note: "+quote(m.Note))
	}
	for i := 0; run != nil && i < len(run.Spec.Engines) && len(m.Commits) < maxListed; i++ {
		if e := &run.Spec.Engines[i]; e.Commit != nil {
			m.Commits = append(m.Commits, Commit{e.Name, e.Commit.Hash, clip(e.Commit.Subject, maxQuote), e.Commit.Modified})
			lines = append(lines, quote(e.Name)+" is "+quote(e.Commit.String()))
		}
	}
	if m.Next != "" {
		lines = append(lines, "Next, "+quote(m.Next)+" has started.")
	} else if r.NextRefusal != "" {
		lines = append(lines, "The config that was to follow did not start: "+quote(r.NextRefusal))
	}
	if len(m.SuspectWorkers) > 0 {
		lines = append(lines, "Suspect workers: "+quote(strings.Join(m.SuspectWorkers, ", ")))
	}
	if n := len(r.Warnings); n > 0 {
		lines = append(lines, "Its report has "+report.Plural(int64(n), "warning")+".")
	}
	m.Text = strings.Join(lines, "\n")
	return m
}

// headline says whose run ended, and how.
func (m *Message) headline(r *report.Report) string {
	how := map[report.State]string{report.Finished: "finished", report.Failed: "failed", report.Cancelled: "was cancelled", report.Paused: "is paused"}[m.State]
	switch {
	case m.Verdict == sprt.H1 && r.Passed():
		how = "passed"
	case m.Verdict == sprt.H0:
		how = "did not pass"
	}
	if m.Games > 0 {
		how += " after " + report.Plural(m.Games, "game")
	}
	if m.Author == "" {
		return fmt.Sprintf("%s %s.", quote(r.Title()), how)
	}
	return fmt.Sprintf("%s your run %s %s.", mention(m.Author), quote(r.Title()), how)
}

// result gives the outcome of the games, or is empty if there are none.
func (m *Message) result(r *report.Report) string {
	switch {
	case m.Estimate != nil:
		engine, opponent := quote(r.Pairings[0].Engine), quote(r.Pairings[0].Opponent)
		gap, _, _ := strings.Cut(report.GapText(*m.Estimate, 0), "\n")
		text := fmt.Sprintf("%s against %s: %s.", engine, opponent, gap)
		if r.Screen != nil {
			text = fmt.Sprintf("%s against %s: a forecast of %s.", engine, opponent, r.Screen.LeadText())
		}
		if m.Verdict != "" {
			return r.Finding(engine, opponent) + " " + text
		}
		return text
	case r.Games == 0:
		return ""
	case r.Tune != nil:
		var values []string
		for _, p := range r.Tune.Params[:min(len(r.Tune.Params), maxListed)] {
			values = append(values, fmt.Sprintf("%s=%.6g", p.Name, p.Value))
		}
		if more := len(r.Tune.Params) - len(values); more > 0 {
			values = append(values, fmt.Sprintf("and %d more", more))
		}
		return "Tuned values: " + quote(strings.Join(values, ", ")) + "."
	case len(r.Standings) == 0:
		return ""
	}
	first := r.Standings[0]
	if first.Elo == nil {
		return fmt.Sprintf("%s is first of %d.", quote(first.Name), len(r.Standings))
	}
	return fmt.Sprintf("%s is first of %d, at %+.0f Elo.", quote(first.Name), len(r.Standings), *first.Elo)
}
