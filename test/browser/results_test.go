package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// pick chooses an option of a menu.
func (b *browser) pick(menu, value string) {
	b.Helper()
	b.await(fmt.Sprintf("select[name=%s]:enabled", menu))
	evaluate[bool](b, `((menu) => (menu.value = %s, menu.dispatchEvent(new Event('change'))))(document.getElementsByName(%s)[0])`, value, menu)
}

// download gives the file behind an entry of the Download menu.
func (b *browser) download(entry string) string {
	b.Helper()
	b.await(".menu a", entry)
	return evaluate[string](b, `fetch([...document.querySelectorAll('.menu a')].find((a) => a.textContent === %s).href).then((r) => r.text())`, entry)
}

func TestAClassPageSaysWhatWentWrongWithEachBot(t *testing.T) {
	harness.Parallel(t)
	node := testenv.Program(t, "node", "nodejs")
	b, d := newBrowser(t), harness.DirWithConfig(t, fmt.Sprintf(`format: knockout
games: 2
engines:
  - {glob: bots/*/bot.js, command: ['%s', '{file}'], env: {KEY: open-sesame-123}}
  - builtin: greedy
  - builtin: random
  - builtin: positional
`, node))
	d.Write("bots/ann/bot.js", "console.error('my key is ' + process.env.KEY);\nrequire('left-out');\n")
	d.Write("bots/bob/notes.txt", "")
	const cause, warning = "Error: Cannot find module 'left-out'", `folder "bob" has no bot.js`
	p := d.Run(0, "run", "t.yaml", "--report", "report.html", "--http", "off")
	check.Contains(t, p.Stdout.String(), cause)
	d.Write("bots/cat/notes.txt", "")
	site := d.PlayAndServe()
	defer b.closePage()
	for _, address := range []string{fileURL(d, "report.html"), site.URL + "/tournaments/t"} {
		b.open(address)
		b.await(".notices", cause, warning, "t.yaml, line 4")
		b.await(".bracket", "annwithdrawn", "positionalwalkover")
		b.checkFitsPhone()
		b.click(".notices a", "All the output of ann")
		b.await("pre", "my key is [hidden]", "MODULE_NOT_FOUND", "Node.js v")
		b.checkFitsPhone()
	}
	b.open(site.URL + "/tournaments/t@1?anchor=ann")
	b.await(".notices", `"cat"`, "this run does not rate ann")
	check.Equal(t, "the anchors on offer", b.text(".anchor option"), "the mean|greedy|random|positional")

	d = harness.DirWithConfig(t, "engines: [{name: sad, command: sh sad.sh}, {builtin: greedy}]")
	d.Write("sad.sh", "echo first words >&2; echo last words >&2; exit 1")
	d.Run(1, "run", "t.yaml", "--report", "report.html", "--http", "off")
	b.open(fileURL(d, "report.html"))
	b.click(".notices a", "All the output of sad")
	b.await("pre", "first words\nlast words")
}

func TestFiltersAndTheAnchorReachEveryLinkAndDownload(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, "games: 20\nengines: [{name: a, builtin: random}, {name: b, builtin: random}, {name: c, builtin: greedy}]\n")
	site := d.PlayAndServe("--out", "games.jsonl", "--report", "report.html")
	all := d.Games("games.jsonl")
	losses := slices.DeleteFunc(slices.Clone(all), func(g harness.Game) bool { return g.White != "a" || g.Margin <= 0 })
	defer b.closePage()
	for _, address := range []string{fileURL(d, "report.html"), site.URL + "/tournaments/t?anchor=b"} {
		b.open(address)
		b.click(".toolbar a", "Games")
		b.pick("engine", "b")
		b.pick("opponent", "a")
		b.pick("engine", "a")
		b.await(".card header", "Games40 games")
		check.Equal(t, "the opponents on offer", b.text("select[name=opponent] option"), "Any|b|c")
		b.pick("colour", "white")
		b.pick("result", "loss")
		b.await(".card header", fmt.Sprintf("Games%d games", len(losses)))
	}
	checkDownload := func(want []harness.Game) {
		t.Helper()
		file := b.download("Filtered games (JSON Lines)")
		check.Equal(t, "games in the file", strings.Count(file, "\n"), len(want))
		for _, g := range want {
			check.Contains(t, file, g.ID)
		}
	}
	b.open(evaluate[string](b, `location.href`))
	checkDownload(losses)
	firstMove := losses[0].Moves[:2]
	b.fill("input[name=opening]", firstMove)
	checkDownload(slices.DeleteFunc(losses, func(g harness.Game) bool { return g.Moves[:2] != firstMove }))

	keepsAnchor := func(shown string) {
		t.Helper()
		b.await(shown)
		check.Contains(t, evaluate[string](b, `location.search`), "anchor=b")
		check.Equal(t, "links without the anchor", b.texts(`main a[href^="/tournaments/"]:not([href*="anchor=b"])`), []string{})
	}
	keepsAnchor("tbody a")
	b.click("tbody a", "")
	keepsAnchor(".said")
	b.click(".players a", "")
	keepsAnchor(".results")
	b.click(".top a", "Tournaments")
	b.click("h3 a", "t")
	keepsAnchor(".cross a")
	b.pick("anchor", "")
	b.click(".toolbar a", "Games")
	b.await(".filters")
	check.Equal(t, "the address after choosing the mean", evaluate[string](b, `location.search`), "")
}

func TestPagesAndTablesSayWhatTheTerminalSays(t *testing.T) {
	harness.Parallel(t)
	const long = "resnet-128x10-selfplay-with-a-long-name-step-"
	b, d := newBrowser(t), harness.NewDir(t)
	for name, config := range map[string]string{
		"swiss": fmt.Sprintf("format: swiss\ngames: 10\nengines: [{name: %s100, builtin: random}, {name: %[1]s200, builtin: random}, {name: %[1]s300, builtin: random}]\n", long),
		"tune":  "format: tune\ngames: 200\ntune: {params: {discs: {min: -9, max: 9}}}\nengines: [{builtin: positional, params: {discs: 1}}]\n",
		"sprt":  "format: match\nsprt: {model: discs, bounds: [0, 10]}\nengines: [{builtin: positional}, {builtin: greedy}]\n",
		"groups": "games: 10\nengines: [{name: a, builtin: random}, {name: b, builtin: random}, {name: c, builtin: random}, " +
			"{name: d, builtin: search, limit: {depth: 4}}, {name: e, builtin: search, limit: {depth: 5}}]\n",
	} {
		d.Write(name+".yaml", config)
		d.Run(0, "run", name+".yaml", "--http", "off")
	}
	site := d.Start("dashboard", "--data", "outflank-data", "--http", "127.0.0.1:0").Dashboard().URL + "/tournaments/"
	defer b.closePage()

	b.open(site + "sprt")
	b.await("main", "H1 is accepted", "Taken at a test's stop, they cover about 90%", "discs; 95%: +")
	b.open(site + "groups")
	b.await(".standings", "Above next", "within its group", "games are distinct")
	check.Contains(t, b.download("Standings (CSV)"), ",above_next,group_elo,note\n")

	b.open(site + "tune")
	b.await("td b")
	check.Equal(t, "the tune's table", b.download("Parameters (CSV)"), "parameter,start,tuned,min,max\ndiscs,1,"+b.text("td b")+",-9,9\n")
	b.await("code", "params: {discs: "+b.text("td b")+"}")

	b.open(site + "swiss")
	check.Contains(t, b.download("Standings (CSV)"), ",match_points,buchholz,")
	for _, width := range []int64{375, 1280} {
		b.do(chromedp.EmulateViewport(width, 700))
		b.open(site + "swiss")
		b.checkEndsOfNamesShow(".standings td.name", ".cross tbody th", ".meeting a", ".legend li")
		b.click(".toolbar a", "Games")
		b.checkEndsOfNamesShow("td.name")
		b.click("tbody a", "")
		b.checkEndsOfNamesShow(".player .name")
	}
}

// checkEndsOfNamesShow checks that nothing hides the last character of these elements.
func (b *browser) checkEndsOfNamesShow(selectors ...string) {
	b.Helper()
	for _, selector := range selectors {
		b.await(selector)
		check.Equal(b, "names without their ends in "+selector, evaluate[[]string](b, `[...document.querySelectorAll(%s)].filter((e) => {
			let text = e;
			while (text.lastChild) text = text.lastChild;
			const range = new Range();
			range.setStart(text, text.length - 1);
			range.setEnd(text, text.length);
			const end = range.getBoundingClientRect();
			for (let at = text.parentElement; at !== e.parentElement; at = at.parentElement) {
				const box = at.getBoundingClientRect();
				if (end.right > box.right + 1 || end.bottom > box.bottom + 1) return true;
			}
			return false;
		}).map((e) => e.textContent)`, selector), []string{})
	}
}

func TestAnAnalysisBeginsWithTheMoveThatDecidedTheGame(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, "games: 20\nopenings: {random: 46}\n"+harness.InstantGames)
	site := d.PlayAndServe("--out", "games.jsonl")
	defer b.closePage()
	type verdict struct {
		Ply      int
		Loss     float64
		Decisive bool
	}
	for _, g := range d.Games("games.jsonl") {
		var analysis struct {
			State string
			Moves []verdict
		}
		check.Eventually(t, "the game is analysed", func() bool {
			check.NoError(t, json.Unmarshal([]byte(site.Get("/tournaments/t/games/"+g.ID+"/analysis")), &analysis))
			return analysis.State == "done"
		})
		at := slices.IndexFunc(analysis.Moves, func(v verdict) bool { return v.Decisive })
		if at >= 0 && slices.ContainsFunc(analysis.Moves, func(v verdict) bool { return v.Loss > analysis.Moves[at].Loss }) {
			b.open(site.URL + "/tournaments/t/games/" + g.ID + "?analyse=1")
			b.await(".worst li:first-child", fmt.Sprint(analysis.Moves[at].Ply, ". "), "This decided the game", " instead of a ")
			return
		}
	}
	t.Error("in no game did another move lose more than the one that decided it")
}

func TestALiveGameSaysThatItsRunWasCancelled(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, strings.Replace(harness.BotConfig(t, "plain"), "name: bot", "name: a-bot-with-a-name-that-is-too-long-for-its-tile-v2", 1))
	awaitBot, _ := d.GateBot()
	c := harness.NewCluster(d)
	c.StartWorker("w", "--trust")
	c.Admin("submit", "t.yaml")
	awaitBot()
	b.do(chromedp.EmulateViewport(375, 700))
	b.open(c.Coordinator.Dashboard().URL + "/live")
	defer b.closePage()
	b.checkEndsOfNamesShow(".tile .name")
	b.click(".tile", "")
	b.await("main", "Still being played", "The replay appears here")
	c.Admin("cancel", "t")
	b.await("main", "The run was cancelled", "there will be no replay")
	b.open(evaluate[string](b, `location.href`))
	b.await("main", "its run has ended")
}
