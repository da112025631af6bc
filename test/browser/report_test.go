package browser

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func fileURL(d *harness.Dir, name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(d.Path(name))}).String()
}

func TestAReportOpensFromDisk(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, markupConfig)
	_, r, games := d.Play("--report", "report.html", "--set", "games=400", "--http", "off")
	if size := len(d.Read("report.html")); size > 1<<20 {
		t.Errorf("the report has %d bytes", size)
	}
	b.open(fileURL(d, "report.html"))
	b.showsMarkupAsText(".standings")
	check.Contains(t, b.texts(".standings tbody tr")[0], r.Standings[0].Name, fmt.Sprintf("%+.0f", *r.Standings[0].Elo))
	b.await(".legend", "positional")
	b.checkFitsPhone()
	b.click(".standings a", markup)
	b.showsMarkupAsText("h1")
	b.await("main", "By opponent", "Margins")
	b.click("td a", "positional")
	b.await(".card header", "of the sample")
	for _, g := range games {
		if link := fmt.Sprintf(`tbody a[href$="%s"]`, g.ID); hasPass(g) && len(b.texts(link)) > 0 {
			b.click(link, "")
			b.stepsThroughAPass(g)
			check.Equal(t, "other files loaded", evaluate[int](b, `performance.getEntriesByType('resource').length`), 0)
			return
		}
	}
	t.Error("no game with a pass is listed")
}

func TestEachFormatHasItsPicture(t *testing.T) {
	harness.Parallel(t)
	const five = "engines: [{name: a, builtin: greedy}, {name: b, builtin: random}, {name: c, builtin: random}, {name: d, builtin: greedy}, {name: best, builtin: positional}]\n"
	b := newBrowser(t)
	for config, wants := range map[string]map[string]string{
		"format: knockout\ngames: 20\n" + five: {".champion": "best", ".bracket h3": "Quarter-finals|Semi-finals|Final|Winner"},
		"format: swiss\ngames: 2\n" + five:     {".rounds h3": "Round 1|Round 2|Round 3", ".meeting": "bye", "thead": "Buchholz"},
		"format: ladder\ngames: 20\n" + five:   {".rungs li": "best▲ up"},
		"format: match\nsprt: {bounds: [0, 100]}\nengines: [{builtin: positional}, {builtin: greedy}]\n": {
			".notice": "H1 is accepted: positional is stronger", ".gauge": "H0−2.94LLR +", "h2": "Pairs|Margins", ".bar.win": "2: ",
		},
		"format: tune\ngames: 200\ntune: {params: {discs: {min: -9, max: 9}}}\nengines: [{builtin: positional, params: {discs: 1}}]\n": {"h2": "Path of discs", "path.line": "discs"},
		"engines: [{name: a, step: 10, builtin: random}, {name: b, step: 20, builtin: greedy}, {name: c, command: ./missing}]\n": {
			"h2": "Elo by step", ".notice": `Withdrawn. Engine "c" did not start`,
		},
		"games: 20\nengines: [{name: a, step: 1, builtin: random}, {name: b, step: 2, builtin: random}, {name: c, step: 3, builtin: search, level: 6}]\n": {
			".card p": "With no Elo to plot: step 3 (> +",
		},
	} {
		d := harness.DirWithConfig(t, config)
		d.Run(0, "run", "t.yaml", "--report", "report.html")
		b.open(fileURL(d, "report.html"))
		for selector, want := range wants {
			b.await(selector, want)
		}
		b.checkFitsPhone()
	}
}

func TestAReplayShowsNotesAsTextAndTheWinnerOfAntiOthello(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	d := harness.DirWithConfig(t, "rules: anti-othello\ngames: 2\nengines:\n  - {name: bot, protocol: jsonl, command: [./bot.sh, '"+markup+strings.Repeat("x", 200)+"']}\n  - builtin: search\n")
	d.Write("bot.sh", harness.NoteBot)
	_, _, games := d.Play("--report", "report.html", "--http", "off")
	g := games[slices.IndexFunc(games, func(g harness.Game) bool { return g.Black == "search" })]
	b.open(fileURL(d, "report.html"))
	b.await("main", "anti-othello (the fewest discs win)")
	b.click(".toolbar a", "Games")
	b.click(fmt.Sprintf(`tbody a[href$="%s"]`, g.ID), "")
	b.await(".said", fmt.Sprintf("Black by %d", g.Margin))
	var black int
	_, err := fmt.Sscanf(b.text(".players .discs"), "%d", &black)
	check.NoError(t, err)
	check.Equal(t, "Black's lead on the board", 64-2*black, g.Margin)
	b.click(".move-list .noted", "")
	b.showsMarkupAsText(".move-note")
	b.await(".move-note", "White’s note: "+b.text(".move-list [aria-current] .noted"))
	b.checkFitsPhone()
}
