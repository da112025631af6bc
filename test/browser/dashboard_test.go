package browser

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

const (
	markup       = `</script><img src=x onerror=alert(1)>&amp;`
	markupConfig = `name: "<b>a/b?#"
games: 20
engines:
  - {name: "` + markup + `", builtin: random}
  - {name: "..", builtin: greedy}
  - builtin: positional
`
	markupPath = "/tournaments/%3Cb%3Ea%2Fb%3F%23"
)

func (b *browser) showsMarkupAsText(selector string) {
	b.Helper()
	b.await(selector, markup)
	check.Equal(b, "images", len(b.texts("img")), 0)
}

// stepsThroughAPass steps through a game, whose page must be open, until just after its first pass.
func (b *browser) stepsThroughAPass(g harness.Game) {
	b.Helper()
	p, err := record.ParsePosition(g.Start)
	check.NoError(b, err)
	moves, _, err := record.ParseTranscript(p, g.Moves)
	check.NoError(b, err)
	shows := func(p board.Position, words string) {
		b.Helper()
		b.await(".said", words)
		check.Equal(b, "the board", b.discs(), p.String()[:64])
		check.Equal(b, "legal moves", len(b.texts(".legal")), bits.OnesCount64(p.Moves()))
		check.Equal(b, "the counts", b.text(".players .discs"), fmt.Sprint(strings.Count(p.String()[:64], "X"), "|", strings.Count(p.String()[:64], "O")))
	}
	b.await(".said")
	b.press(kb.Home)
	shows(p, "The start")
	for ply, move := range moves {
		if p.Moves() == 0 {
			b.press(kb.ArrowRight)
			shows(p.Pass(), p.Turn.String()[1:]+" has no move, and passes")
			link := evaluate[string](b, `location.href`)
			check.Contains(b, link, fmt.Sprintf("move=%d-pass", ply))
			b.closePage()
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

func hasPass(g harness.Game) bool {
	p, _ := record.ParsePosition(g.Start)
	moves, _, _ := record.ParseTranscript(p, g.Moves)
	return slices.ContainsFunc(moves, func(move board.Square) bool {
		stuck := p.Moves() == 0
		p, _ = p.Follow(move)
		return stuck
	})
}

func TestABrowserFollowsATournamentThroughARestart(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	c := harness.NewCluster(harness.DirWithConfig(t, markupConfig+fmt.Sprintf("  - {name: slow, command: ['%s', unhurried]}\n", programs.Bot(t))))
	site := c.Coordinator.Dashboard()
	b.open(site.URL)
	defer b.closePage()
	b.await("main", "No tournaments yet")
	c.Admin("submit", "t.yaml", "--set", "games=100000")
	b.await("main", "Queued", "no worker is connected")
	b.click("h3 a", "<b>a/b?#")
	b.await("main", "No games yet")

	w := c.StartWorker("<i>w", "--trust")
	changes := func() {
		t.Helper()
		before := b.text(".standings tbody")
		b.until("the standings change", func() bool { return b.text(".standings tbody") != before })
	}
	b.showsMarkupAsText(".standings")
	evaluate[bool](b, `(window.kept = document.querySelector('.toolbar a'), kept.focus(), true)`)
	changes()
	changes()
	check.Equal(t, "the focus stays", evaluate[bool](b, `document.activeElement === kept`), true)
	b.showsMarkupAsText(".cross")
	b.checkFitsPhone()

	b.expected = []string{"net::ERR_"}
	c.Coordinator.Kill()
	b.await(".banner", "The connection is lost")
	c.RestartCoordinator()
	b.until("the banner goes", func() bool { return b.text(".banner") == "" })
	changes()

	b.click("nav a", "Live")
	b.await(".tile", "<i>w")
	before := b.discs()
	b.until("the board changes", func() bool { return b.discs() != before })
	b.checkFitsPhone()
	b.click("nav a", "Workers")
	b.await("tbody", "<i>w", "now")
	b.checkFitsPhone()
	w.Kill()
	b.await("tbody", "Lost", "ago")
}

func TestABrowserReplaysAndAnalysesAGame(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, markupConfig+fmt.Sprintf("  - {name: crasher, command: ['%s', crash]}\n", programs.Bot(t)))
	site := d.PlayAndServe("--out", "games.jsonl")
	b.open(site.URL + markupPath)
	defer b.closePage()
	b.await(".notices", `Engine "crasher" forfeited`)
	b.click(".standings a", "crasher")
	b.await("main", "By opponent", "By colour", "By opening", "exit status 7")
	b.await(".evidence", "out of cheese", "> genmove")
	check.Equal(t, "the last line is in sight", evaluate[bool](b, `(() => {
		const box = document.querySelector('.evidence pre');
		box.style.maxHeight = '2rem';
		return box.firstChild.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom;
	})()`), true)
	b.checkFitsPhone()
	b.open(site.URL + markupPath)
	b.click(".standings a", "..")
	b.await("h1", "..")
	b.click("td a", markup)
	b.await(".card header", "20 games")
	b.showsMarkupAsText("tbody")
	b.checkFitsPhone()

	games := d.Games("games.jsonl")
	g := games[slices.IndexFunc(games, func(g harness.Game) bool { return hasPass(g) && g.Black == markup && g.White == ".." })]
	b.fill("input[name=opening]", strings.ToUpper(g.Moves[:2*g.OpeningPlies]))
	b.await(".card header", "Games2 games")
	b.click(fmt.Sprintf(`tbody a[href$="%s"]`, g.ID), "")
	b.showsMarkupAsText("h1")
	b.stepsThroughAPass(g)
	b.click("button", "Analyse")
	b.await(".move-list .blunder", "??")
	b.await(".card", "discs better", "Black’s expected lead")
	b.checkFitsPhone()

	b.open(site.URL + "/tournaments/nothing")
	b.await("main", `No tournament is named "nothing"`)
}

func TestABrowserKeepsItsAnchorAndItsPlace(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, markupConfig)
	address := d.PlayAndServe("--anchor", "..", "--set", "games=100").Server.AwaitStderr(`http://\S+anchor=\S+`)
	b.open(address)
	defer b.closePage()
	anchor := func() string {
		return evaluate[string](b, `document.querySelector('tr:has(+ .note) .name')?.textContent ?? ''`)
	}
	b.until("the flag's engine is the anchor", func() bool { return anchor() == ".." })
	b.checkFitsPhone()
	evaluate[bool](b, `(document.querySelector('.anchor select').focus(), true)`)
	b.press(kb.ArrowDown)
	b.until("the next engine is the anchor", func() bool { return anchor() == "positional" })
	check.Contains(t, evaluate[string](b, `document.querySelector('.menu a').href`), "report.html?anchor=positional")
	b.click(".standings a", "positional")
	b.await(".tiles", "Elo0the anchor")

	b.click(".tiles a", "games")
	b.click(".pager button", "Next")
	b.await(".pager", "26 to 50")
	check.Equal(t, "the list's first row is in sight", evaluate[bool](b, `document.querySelector('tbody tr').getBoundingClientRect().top > 0`), true)
	link := `tbody tr:nth-child(20) a[href*="/games/"]`
	b.click(link, "")
	b.await(".said")
	evaluate[bool](b, `(history.back(), true)`)
	b.until("the game's link has the focus", func() bool { return evaluate[bool](b, `document.activeElement.matches(%s)`, link) })
}

func TestABrowserSubmitsAndPausesAsAdmin(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	c := harness.NewCluster(d)
	d.Write("engines.yaml", fmt.Sprintf("engines: [{name: slow, command: ['%s', unhurried]}]", programs.Bot(t)))
	c.StartWorker("w", "--engines", "engines.yaml")
	b.open(c.Coordinator.Dashboard().URL + "/admin")
	defer b.closePage()
	b.await("main", "This dashboard is private")
	b.fill("input", d.Read("read.token"))
	b.await("main", "Admin token")
	b.fill("input", d.Read("read.token"))
	b.await("main", "That is not the token")
	b.fill("input", d.Read("outflank-data/admin.token"))

	b.fill("#config", "name: <i>club\ngames: 1000000\nengines: [{builtin: gredy}, {builtin: mcts}]\n")
	b.click("button", "Submit")
	b.await("main", "Not submitted", `Line 3: unknown built-in "gredy"; did you mean "greedy"?`)
	check.Equal(t, "the marked line", evaluate[int](b, `[...document.querySelectorAll('.editor li')].findIndex((li) => li.matches('.error')) + 1`), 3)
	check.Equal(t, "tournaments", len(c.Status().Tournaments), 0)
	b.checkFitsPhone()
	b.fill("#config", "name: <i>club\ngames: 1000000\nengines: [{builtin: greedy}, {use: slow}]\n")
	b.until("the mistake goes", func() bool { return !strings.Contains(b.text(".remarks"), "gredy") })
	b.click("button", "Submit")
	b.await("main", "Submitted. See <i>club")

	becomes := func(state report.State, word string) {
		t.Helper()
		b.await(".runs .pill", word)
		check.Equal(t, "the state", c.Status().Tournaments[0].State, state)
	}
	becomes(report.Running, "Running")
	b.fill("#config", "name: <i>club\nengines: [{builtin: greedy}, {command: bot, env: {KEY: '[hidden]'}}]\n")
	b.await(".remarks", `"<i>club" is running; a config that differs ends that run`, "Line 2: warning: the value of KEY was hidden")
	b.click("button", "Pause")
	becomes(report.Paused, "Paused")
	b.fill("input[name=priority]", "7\n")
	b.await(".runs h3", "priority 7")
	check.Equal(t, "the priority", c.Status().Tournaments[0].Priority, 7)
	b.click("button", "Resume")
	becomes(report.Running, "Running")
	b.click("button", "Cancel")
	b.click("button", "Really cancel")
	becomes(report.Cancelled, "Cancelled")
}

func TestTheBrowsersRulesAreTheServers(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, "rules: reversi\nopenings: none\ngames: 300\n"+harness.InstantGames)
	b.open(d.PlayAndServe("--out", "games.jsonl").URL)
	defer b.closePage()
	var records [][2]string
	var want []string
	for _, g := range d.Games("games.jsonl") {
		start, _ := record.ParsePosition(g.Start)
		_, end, _ := record.ParseTranscript(start, g.Moves)
		records, want = append(records, [2]string{g.Start, g.Moves}), append(want, end.String()[:64])
	}
	check.Equal(t, "the last boards", evaluate[[]string](b, `import('/assets/rules.js').then((rules) => %s.map((g) => rules.replay(...g).at(-1).position.squares))`, records), want)
}
