package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// These keep a summary below the 65,536 characters that a comment on GitHub may have.
const (
	markdownEngines  = 50
	markdownWarnings = 10
	markdownMessage  = 500    // characters of a line of prose
	markdownOutput   = 16_000 // characters of a program's output
)

// Markdown writes a summary for a CI job's page or a pull request, with the outcome first.
func (r *Report) Markdown() string {
	parts := []string{"## " + escapeMarkdown(r.Title()) + ": " + r.outcome()}
	if r.Reason != "" {
		parts = append(parts, markdownReason("Reason: ", r.Reason, markdownOutput))
	}
	parts = append(parts, r.markdownFinding(), r.markdownFacts(), r.markdownTable())
	if p := r.match(); p != nil {
		parts = append(parts, r.Screen.markdown(escapeMarkdown(p.Engine), escapeMarkdown(p.Opponent)))
	}
	warnings := 0
	warn := func(label, text string) {
		if warnings++; warnings <= markdownWarnings {
			parts = append(parts, markdownReason("**"+label+":** ", text, markdownOutput/markdownWarnings))
		}
	}
	for _, w := range r.Withdrawn {
		warn("Withdrawn", w.Reason)
	}
	for _, warning := range r.Warnings {
		warn("Warning", warning)
	}
	if warnings > markdownWarnings {
		parts = append(parts, fmt.Sprintf("`outflank status` has %s.", Plural(int64(warnings-markdownWarnings), "more warning")))
	}
	var text strings.Builder
	for _, part := range parts {
		if part != "" {
			text.WriteString(strings.TrimSuffix(part, "\n") + "\n\n")
		}
	}
	return text.String()
}

// outcome is a finished test's verdict, or else the run's state.
func (p Progress) outcome() string {
	verdict, doubtful := p.FinalVerdict()
	if verdict == "" {
		return string(p.State)
	}
	text := map[string]string{sprt.H1: "passed (H1)", sprt.H0: "did not pass (H0)", sprt.Undecided: "undecided"}[verdict]
	if p.Screen != nil {
		text = verdict + " (a forecast)"
	}
	if doubtful {
		text += ", but forfeits could have decided it"
	}
	return text
}

// match returns the only pairing of a match that has games, or nil.
func (r *Report) match() *Pairing {
	if !spec.ComparesTwo(r.Format) || r.Games == 0 || len(r.Pairings) == 0 {
		return nil
	}
	return &r.Pairings[0]
}

func (r *Report) markdownFinding() string {
	if p := r.match(); p != nil {
		return r.Finding(escapeMarkdown(p.Engine), escapeMarkdown(p.Opponent))
	}
	return ""
}

func (r *Report) markdownFacts() string {
	var list strings.Builder
	add := func(label, markdown string) {
		if markdown != "" {
			fmt.Fprintf(&list, "- **%s:** %s\n", label, markdown)
		}
	}
	games := r.GamesText()
	if p := r.match(); p != nil {
		gap := FirstLine(GapText(p.Estimate, p.LOS))
		add("Result", escapeMarkdown(p.Engine)+" against "+escapeMarkdown(p.Opponent)+", "+gap)
		add("Likelihood of superiority", escapeMarkdown(percentText(p.LOS)))
		games += fmt.Sprintf("; %s won, %s drawn, %s lost", Count(p.Wins), Count(p.Draws), Count(p.Losses))
	}
	add("Played", games)
	if s := r.SPRT; s != nil && r.Games > 0 {
		add("Test", fmt.Sprintf("%v against %v %s, %s", s.Bounds[0], s.Bounds[1], s.Unit(), s.Brief()))
	}
	if s := r.Screen; s != nil && r.Games > 0 {
		add("Forecast", s.LeadText())
		add("Cost", s.Cost.Text())
	}
	add("Author", escapeMarkdown(r.Author))
	add("Note", escapeMarkdown(r.Note))
	add("Rechecks", escapeMarkdown(r.Rechecks.Text()))
	add("Then", escapeMarkdown(r.thenText()))
	return list.String()
}

// markdownTable has a tune's params, or else the standings with each engine's commit.
func (r *Report) markdownTable() string {
	var text strings.Builder
	row := func(cells ...string) { text.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	if r.Tune != nil {
		row("Param", "Start", "Tuned")
		row("---", "--:", "--:")
		for _, p := range r.Tune.Params {
			row(escapeMarkdown(p.Name), numberText(&p.Start), numberText(&p.Value))
		}
		return text.String()
	}
	commits := commitsText(r.Standings) != ""
	if len(r.Standings) == 0 || r.Games == 0 && !commits {
		return ""
	}
	// A match has its Elo difference above, and ratings around the mean would be only half of it.
	rated := !spec.ComparesTwo(r.Format)
	columns := func(rank, name, games, points, elo, interval, commit string) {
		cells := []string{rank, name, games, points}
		if rated {
			cells = append(cells, elo, interval)
		}
		if commits {
			cells = append(cells, commit)
		}
		row(cells...)
	}
	columns("#", "Engine", "Games", "Points", "Elo", "95% interval", "Commit")
	columns("--:", "---", "--:", "--:", "--:", "--:", "---")
	for _, s := range r.Standings[:min(len(r.Standings), markdownEngines)] {
		commit := ""
		if s.Commit != nil {
			commit = escapeMarkdown(s.Commit.String())
		}
		columns(strconv.Itoa(s.Rank), escapeMarkdown(s.Name), Count(s.Games), pointsText(s.Points), s.eloText(), intervalText(s.Estimate), commit)
	}
	if more := len(r.Standings) - markdownEngines; more > 0 {
		fmt.Fprintf(&text, "\n`outflank status` has %s.\n", Plural(int64(more), "more engine"))
	}
	return text.String()
}

// markdownReason writes a reason's first line as prose, and the rest, such as a compiler's words, as code.
func markdownReason(label, reason string, most int) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(reason), "\n")
	if rest == "" {
		return label + escapeMarkdown(first)
	}
	rest = shorten(strings.ReplaceAll(PrintableLines("\n"+rest), "\n    ", "\n")[1:], most)
	fence := "```"
	for strings.Contains(rest, fence) {
		fence += fence
	}
	return label + escapeMarkdown(first) + "\n\n" + fence + "text\n" + rest + "\n" + fence
}

var (
	// markdownSyntax matches what could start markup within a line, a formula or an automatic link.
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#$]|://|(?i:www)\\.")
	// GitHub finds mentions and issue numbers after it has removed the escapes. A run's NAME@2 is neither.
	githubReference = regexp.MustCompile(`(\B@|#)([\pL\pN])|(@)(\pL)`)
)

// escapeMarkdown makes a user's text show as it is, on one line. It is not for the start of a line.
func escapeMarkdown(text string) string {
	text = markdownSyntax.ReplaceAllStringFunc(shorten(oneLine(text), markdownMessage), func(syntax string) string {
		at := max(0, strings.Index(syntax, "."))
		return syntax[:at] + `\` + syntax[at:]
	})
	return githubReference.ReplaceAllString(text, "$1$3&#8288;$2$4") // a word joiner, which has no width
}
