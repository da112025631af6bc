package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/report/explain"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// followsTurningMove checks that the first turning move is drawn, and leads to that move of its replay.
func (b *browser) followsTurningMove(m explain.TurningMove) {
	b.Helper()
	b.await(".gallery .tile:first-child", m.Played+" played", m.Best+" best", fmt.Sprint("Move ", m.Move))
	check.Equal(b, "the board", b.discs(), m.Position[:64])
	b.checkFitsPhone()
	b.click(".gallery .tile", "")
	b.await(".said", fmt.Sprint(m.Move, ". "), "plays "+m.Played)
}

func TestAnEnginesPageLeadsToItsExplanationAndAReportKeepsIt(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	d := harness.DirWithConfig(t, "format: match\ngames: 4\nengines: [{name: '"+markup+"', builtin: random}, {builtin: greedy}]\n")
	s := d.PlayAndServe()
	openReport := func() {
		d.Write("saved.html", s.Get("/tournaments/t/report.html"))
		b.closePage()
		b.open(fileURL(d, "saved.html"))
		b.click(".standings a", markup)
	}
	openReport()
	b.click(".invitation a", "Explain")
	b.await(".empty", "Not in this report", "outflank explain t@1 --engine '", "--report report.html")

	b.open(s.URL + "/tournaments/t/engine")
	b.click(".invitation a", "Explain")
	b.await("h2", "Loss by move", "By phase", "Habits", "Turning moves")
	b.showsMarkupAsText("h1")
	r := harness.Fetch[struct{ Result explain.Result }](s, "/tournaments/t/explain").Result
	check.Equal(t, "the sentences", b.texts(".advice > p:not(.notice)"), r.Summary)
	b.await(`[data-key="By phase"] tbody tr:last-child`, fmt.Sprintf("All%.1f%.1f", r.Total.DiscsLost, r.Total.OpponentDiscsLost))
	check.Equal(t, "the plot's lines", b.texts("path.line"), []string{markup, "Its opponents"})
	b.followsTurningMove(r.TurningMoves[0])
	b.await(".said", r.TurningMoves[0].Best+" was ")

	openReport()
	b.await(".invitation", r.Summary[0])
	b.click(".invitation a", "Explain")
	b.followsTurningMove(r.TurningMoves[0])
}

func (b *browser) showsScreen(f *report.Screen) {
	b.Helper()
	b.await(".forecast", "only a match gives a verdict", f.Sentence(markup, "greedy"))
	b.await(`[data-key="forecast"]`, fmt.Sprintf("%+.1fdiscs a game", f.Discs))
	check.Equal(b, "phases", len(b.texts(`[data-key="Where they differ"] .error-bar`)), len(f.Phases))
	check.Equal(b, "boards", len(b.texts(".gallery .board")), len(f.Examples))
	b.showsMarkupAsText(".gallery")
	b.checkFitsPhone()
	position := b.discs()
	b.click(".gallery .tile", "")
	b.await(".said")
	check.Equal(b, "the replay's board", b.discs(), position)
}

func TestAScreenIsShownAsAForecast(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	d := harness.DirWithConfig(t, "format: screen\ngames: 24\nengines: [{name: '"+markup+"', builtin: search, limit: {depth: 2}}, {builtin: greedy}]\n")
	s := d.PlayAndServe()
	f := harness.Fetch[report.Report](s, "/tournaments/t").Screen
	b.open(s.URL)
	b.await(".runs", "Screen", fmt.Sprintf("forecast: %s, %+.1f discs", f.Verdict, f.Discs))
	if text := b.text(".runs"); strings.Contains(text, "Won by") {
		t.Errorf("a forecast has a winner: %s", text)
	}
	b.click("nav a", "Log")
	b.await(".test-log", "Forecast: better", fmt.Sprintf("%+.1f discs forecast", f.Discs))
	b.click(".test-log a", "t@1")
	b.await(".forecast path.line", "Lead in discs")
	b.showsScreen(f)

	d.Write("saved.html", s.Get("/tournaments/t/report.html"))
	b.open(fileURL(d, "saved.html"))
	b.showsScreen(f)
}
