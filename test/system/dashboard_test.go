package system

import (
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	markup  = `</script><img src=x onerror=alert(1)>&amp;`
	hostile = `name: "<b>a/b?#"
games: 20
engines:
  - {name: "` + markup + `", builtin: random}
  - {name: "..", builtin: greedy}
  - builtin: positional
`
	hostilePath = "/tournaments/%3Cb%3Ea%2Fb%3F%23"
)

func (b *browser) showsMarkupAsText(selector string) {
	b.Helper()
	b.await(selector, markup)
	equal(b, "images", len(b.texts("img")), 0)
}

// stepsThroughAPass starts on the page of a game.
func (b *browser) stepsThroughAPass(g game) {
	b.Helper()
	p, err := record.ParsePosition(g.Start)
	must(b, err)
	moves, _, err := record.ParseTranscript(p, g.Moves)
	must(b, err)
	shows := func(p board.Position, words string) {
		b.Helper()
		b.await(".said", words)
		equal(b, "the board", b.discs(), p.String()[:64])
		equal(b, "legal moves", len(b.texts(".legal")), bits.OnesCount64(p.Moves()))
		equal(b, "the counts", b.text(".players .discs"), fmt.Sprint(strings.Count(p.String()[:64], "X"), "|", strings.Count(p.String()[:64], "O")))
	}
	b.await(".said")
	b.press(kb.Home)
	shows(p, "The start")
	for ply, move := range moves {
		if p.Moves() == 0 {
			b.press(kb.ArrowRight)
			shows(p.Pass(), p.Turn.String()[1:]+" has no move, and passes")
			link := evaluate[string](b, `location.href`)
			contains(b, link, fmt.Sprintf("move=%d-pass", ply))
			b.leave()
			b.open(link)
			shows(p.Pass(), "passes")
			p, _ = p.Follow(move)
			b.click("input[type=range]", "")
			b.click(".move-list a", fmt.Sprint(ply+1)+move.String())
			shows(p, fmt.Sprint("plays ", move))
			return
		}
		b.press(kb.ArrowRight)
		p, _ = p.Play(move)
		shows(p, fmt.Sprint(ply+1, ". "))
	}
	b.Fatal("the game has no pass")
}

func hasPass(g game) bool {
	p, _ := record.ParsePosition(g.Start)
	moves, _, _ := record.ParseTranscript(p, g.Moves)
	return slices.ContainsFunc(moves, func(move board.Square) bool {
		stuck := p.Moves() == 0
		p, _ = p.Follow(move)
		return stuck
	})
}

func TestABrowserFollowsATournamentThroughARestart(t *testing.T) {
	b := newBrowser(t)
	c := newCluster(deskWith(t, hostile+"  - {name: slow, builtin: mcts, limit: {move_time: 2ms}}\n"), false)
	site := c.coordinator.site()
	b.open(site.url)
	defer b.leave()
	b.await("main", "No tournaments yet")
	c.admin("submit", "t.yaml", "--set", "games=100000")
	b.await("main", "Queued", "no worker is connected")
	b.click("h3 a", "<b>a/b?#")
	b.await("main", "No games yet")

	w := c.worker("<i>w")
	changes := func() {
		t.Helper()
		before := b.text(".standings tbody")
		b.until("the standings change", func() bool { return b.text(".standings tbody") != before })
	}
	b.showsMarkupAsText(".standings")
	evaluate[bool](b, `(window.kept = document.querySelector('.toolbar a'), kept.focus(), true)`)
	changes()
	changes()
	equal(t, "the focus stays", evaluate[bool](b, `document.activeElement === kept`), true)
	b.showsMarkupAsText(".cross")
	b.fitsAPhone()

	b.expected = []string{"net::ERR_"}
	c.coordinator.kill()
	b.await(".banner", "The connection is lost")
	c.restart()
	b.until("the banner goes", func() bool { return b.text(".banner") == "" })
	changes()

	b.click("nav a", "Live")
	b.await(".tile", "<i>w")
	before := b.discs()
	b.until("the board changes", func() bool { return b.discs() != before })
	b.fitsAPhone()
	b.click("nav a", "Workers")
	b.await("tbody", "<i>w", "now")
	b.fitsAPhone()
	w.kill()
	b.await("tbody", "Lost", "ago")
}

func TestABrowserReplaysAndAnalysesAGame(t *testing.T) {
	b, d := newBrowser(t), deskWith(t, hostile+fmt.Sprintf("  - {name: crasher, command: ['%s', crash]}\n", testBot(t)))
	site := d.stay("--out", "games.jsonl")
	b.open(site.url + hostilePath)
	defer b.leave()
	b.await(".notices", `Engine "crasher" forfeited`)
	b.click(".standings a", "crasher")
	b.await("main", "By opponent", "By colour", "By opening", "exit status 7")
	b.await(".evidence", "out of cheese", "> genmove")
	equal(t, "the last line is in sight", evaluate[bool](b, `(() => {
		const box = document.querySelector('.evidence pre');
		box.style.maxHeight = '2rem';
		return box.firstChild.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom;
	})()`), true)
	b.fitsAPhone()
	b.open(site.url + hostilePath)
	b.click(".standings a", "..")
	b.await("h1", "..")
	b.click("td a", markup)
	b.await(".card header", "20 games")
	b.showsMarkupAsText("tbody")
	b.fitsAPhone()

	games := d.games("games.jsonl")
	g := games[slices.IndexFunc(games, func(g game) bool { return hasPass(g) && g.Black == markup && g.White == ".." })]
	b.fill("input[name=opening]", strings.ToUpper(g.Moves[:2*g.OpeningPlies]))
	b.await(".card header", "Games2 games")
	b.click(fmt.Sprintf(`tbody a[href$="%s"]`, g.ID), "")
	b.showsMarkupAsText("h1")
	b.stepsThroughAPass(g)
	b.click("button", "Analyse")
	b.await(".move-list .blunder", "??")
	b.await(".card", "discs better", "Black’s expected lead")
	b.fitsAPhone()

	b.open(site.url + "/tournaments/nothing")
	b.await("main", `No tournament is named "nothing"`)
}

func TestABrowserKeepsItsAnchorAndItsPlace(t *testing.T) {
	b, d := newBrowser(t), deskWith(t, hostile)
	address := d.stay("--anchor", "..", "--set", "games=100").server.await(`http://\S+anchor=\S+`)
	b.open(address)
	defer b.leave()
	anchor := func() string {
		return evaluate[string](b, `document.querySelector('tr:has(+ .note) .name')?.textContent ?? ''`)
	}
	b.until("the flag's engine is the anchor", func() bool { return anchor() == ".." })
	b.fitsAPhone()
	evaluate[bool](b, `(document.querySelector('.anchor select').focus(), true)`)
	b.press(kb.ArrowDown)
	b.until("the next engine is the anchor", func() bool { return anchor() == "positional" })
	contains(t, evaluate[string](b, `document.querySelector('.menu a').href`), "report.html?anchor=positional")
	b.click(".standings a", "positional")
	b.await(".tiles", "Elo0the anchor")

	b.click(".tiles a", "games")
	b.click(".pager button", "Next")
	b.await(".pager", "26 to 50")
	equal(t, "the list's first row is in sight", evaluate[bool](b, `document.querySelector('tbody tr').getBoundingClientRect().top > 0`), true)
	link := `tbody tr:nth-child(20) a[href*="/games/"]`
	b.click(link, "")
	b.await(".said")
	evaluate[bool](b, `(history.back(), true)`)
	b.until("the game's link has the focus", func() bool { return evaluate[bool](b, `document.activeElement.matches(%s)`, link) })
}

func TestABrowserSubmitsAndPausesAsAdmin(t *testing.T) {
	b, d := newBrowser(t), newDesk(t)
	d.env = append(d.env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	c := newCluster(d, false)
	c.worker("w")
	b.open(c.coordinator.site().url + "/admin")
	defer b.leave()
	b.await("main", "This dashboard is private")
	b.fill("input", d.read("read.token"))
	b.await("main", "Admin token")
	b.fill("input", d.read("read.token"))
	b.await("main", "That is not the token")
	b.fill("input", d.read("outflank-data/admin.token"))

	b.fill("#config", "name: <i>club\ngames: 1000000\nengines: [{builtin: gredy}, {builtin: mcts}]\n")
	b.click("button", "Submit")
	b.await("main", "Not submitted", `Line 3: unknown built-in "gredy"; did you mean "greedy"?`)
	equal(t, "the marked line", evaluate[int](b, `[...document.querySelectorAll('.editor li')].findIndex((li) => li.matches('.error')) + 1`), 3)
	equal(t, "tournaments", len(c.status().Tournaments), 0)
	b.fitsAPhone()
	b.fill("#config", "name: <i>club\ngames: 1000000\nengines: [{builtin: greedy}, {builtin: mcts}]\n")
	b.until("the mistake goes", func() bool { return !strings.Contains(b.text(".remarks"), "gredy") })
	b.click("button", "Submit")
	b.await("main", "Submitted. See <i>club")

	becomes := func(state report.State, word string) {
		t.Helper()
		b.await(".runs .pill", word)
		equal(t, "the state", c.status().Tournaments[0].State, state)
	}
	becomes(report.Running, "Running")
	b.fill("#config", "name: <i>club\nengines: [{builtin: greedy}, {command: bot, env: {KEY: '[hidden]'}}]\n")
	b.await(".remarks", `"<i>club" is running; a config that differs ends that run`, "Line 2: warning: the value of KEY was hidden")
	b.click("button", "Pause")
	becomes(report.Paused, "Paused")
	b.fill("input[name=priority]", "7\n")
	b.await(".runs h3", "priority 7")
	equal(t, "the priority", c.status().Tournaments[0].Priority, 7)
	b.click("button", "Resume")
	becomes(report.Running, "Running")
	b.click("button", "Cancel")
	b.click("button", "Really cancel")
	becomes(report.Cancelled, "Cancelled")
}

func (d *desk) fileURL(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(d.path(name))}).String()
}

func TestAReportOpensFromDisk(t *testing.T) {
	b, d := newBrowser(t), deskWith(t, hostile)
	_, r, games := d.play("--report", "report.html", "--set", "games=400", "--http", "off")
	if size := len(d.read("report.html")); size > 1<<20 {
		t.Errorf("the report has %d bytes", size)
	}
	b.open(d.fileURL("report.html"))
	b.showsMarkupAsText(".standings")
	contains(t, b.texts(".standings tbody tr")[0], r.Standings[0].Name, fmt.Sprintf("%+.0f", *r.Standings[0].Elo))
	b.await(".legend", "positional")
	b.fitsAPhone()
	b.click(".standings a", markup)
	b.showsMarkupAsText("h1")
	b.await("main", "By opponent", "Margins")
	b.click("td a", "positional")
	b.await(".card header", "of the sample")
	for _, g := range games {
		if link := fmt.Sprintf(`tbody a[href$="%s"]`, g.ID); hasPass(g) && len(b.texts(link)) > 0 {
			b.click(link, "")
			b.stepsThroughAPass(g)
			equal(t, "other files loaded", evaluate[int](b, `performance.getEntriesByType('resource').length`), 0)
			return
		}
	}
	t.Error("no game with a pass is listed")
}

func TestAReportKeepsToItsAnchorAndSamplesEveryPairing(t *testing.T) {
	var engines []string
	for i := range 24 {
		engines = append(engines, fmt.Sprintf("{name: e%d, builtin: random}", i))
	}
	d := deskWith(t, "games: 4\nengines: ["+strings.Join(engines, ", ")+"]")
	_, r, _ := d.play("--report", "report.html", "--anchor", "e7")
	_, data, _ := strings.Cut(d.read("report.html"), `id="data">`)
	var file struct {
		Games   []game
		History struct{ Engines []struct{ Elo []*float64 } }
		Engines []struct {
			Engine struct{ Standing report.Standing }
		}
	}
	must(t, json.NewDecoder(strings.NewReader(data)).Decode(&file))
	met := map[[2]string]bool{}
	for _, g := range file.Games {
		met[[2]string{min(g.Black, g.White), max(g.Black, g.White)}] = true
	}
	equal(t, "games and pairings", []int{len(file.Games), len(met)}, []int{300, 24 * 23 / 2})
	equal(t, "the leader's page", file.Engines[0].Engine.Standing, r.Standings[0])
	if plot := file.History.Engines[0].Elo; math.Abs(*plot[len(plot)-1]-*r.Standings[0].Elo) > 0.02 {
		t.Errorf("the leader's line ends at %v, but it is rated %v", *plot[len(plot)-1], *r.Standings[0].Elo)
	}
}

func TestEachFormatHasItsPicture(t *testing.T) {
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
		d := deskWith(t, config)
		d.run(0, "run", "t.yaml", "--report", "report.html")
		b.open(d.fileURL("report.html"))
		for selector, want := range wants {
			b.await(selector, want)
		}
		b.fitsAPhone()
	}
}

func TestTheBrowsersRulesAreTheServers(t *testing.T) {
	b, d := newBrowser(t), deskWith(t, "rules: reversi\nopenings: none\ngames: 300\n"+instant)
	b.open(d.stay("--out", "games.jsonl").url)
	defer b.leave()
	var records [][2]string
	var want []string
	for _, g := range d.games("games.jsonl") {
		start, _ := record.ParsePosition(g.Start)
		_, end, _ := record.ParseTranscript(start, g.Moves)
		records, want = append(records, [2]string{g.Start, g.Moves}), append(want, end.String()[:64])
	}
	equal(t, "the last boards", evaluate[[]string](b, `import('/assets/rules.js').then((rules) => %s.map((g) => rules.replay(...g).at(-1).position.squares))`, records), want)
}
