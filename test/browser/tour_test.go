package browser

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// A tour takes a browser to every page of a dashboard, and uses each as a person would.
type tour struct {
	*browser
	cluster *harness.Cluster
	// api reaches the coordinator directly. The browser goes to url, which may be a proxy's.
	api harness.Dashboard
	url string
	// links has the path of each entrant's link.
	links map[string]string
	// inspect is called at each stop, once the page has its content.
	inspect func(stop string)
	unseen  map[string]bool
	pages   *http.ServeMux
}

// newTour starts a coordinator and a worker, with a finished tournament, a contest and a game on the ladder.
func newTour(b *browser, d *harness.Dir) *tour {
	testenv.Sandbox(d)
	d.Env = append(d.Env, "OUTFLANK_DAILY=0 0 1 1 *")
	d.Write("t.yaml", fmt.Sprintf("name: league\ngames: 4\nengines: [builtin: random, builtin: greedy, builtin: positional, {name: crasher, command: ['%s', crash]}]\n", programs.Bot(d)))
	d.Write("slow.yaml", fmt.Sprintf("format: match\nsprt: {bounds: [0, 1]}\nengines: [{name: slow, command: ['%s', unhurried]}, builtin: random]\n", programs.Bot(d)))
	d.Write("course.yaml", course)
	d.Write("broken/bot.py", brokenBot)
	d.Write("bot.py", workingBot)
	c := harness.NewCluster(d)
	c.StartWorker("lab-1", "--trust", "--sandbox")
	c.Admin("submit", "course.yaml")
	contest := &harness.Contest{Dir: d, Links: map[string]string{}}
	contest.Invite("Ann", "Bob")
	c.SubmitAndWait().Wait(0)

	api := c.Coordinator.Dashboard()
	t := &tour{browser: b, cluster: c, api: api, url: api.URL, inspect: func(string) {}, unseen: map[string]bool{}, pages: http.NewServeMux()}
	t.links = map[string]string{"Ann": contest.LinkPath("Ann"), "Bob": contest.LinkPath("Bob")}
	for _, page := range servedPages(d) {
		t.unseen[page] = true
		t.pages.Handle(page, http.NotFoundHandler())
	}
	return t
}

// servedPages reads the patterns of the pages' URLs from the server's source, which tests here cannot import.
func servedPages(t testing.TB) (pages []string) {
	source, err := os.ReadFile(filepath.Join(testenv.Root(t), "coordinator/internal/dashboard/web/frontend/frontend.go"))
	check.NoError(t, err)
	for _, list := range regexp.MustCompile(`Pages += \[\]string\{((?:\s*"[^"]*",?)+)`).FindAllStringSubmatch(string(source), -1) {
		pages = append(pages, strings.Fields(strings.NewReplacer(`"`, " ", ",", " ").Replace(list[1]))...)
	}
	check.Contains(t, strings.Join(pages, " "), "/workers", "/contests", "/rooms")
	return pages
}

// stop waits until the elements of a selector have some texts, and has the page inspected.
func (t *tour) stop(name, selector string, wants ...string) {
	t.Helper()
	t.await(selector, wants...)
	t.until(name+" has loaded", func() bool { return len(t.texts(".loading")) == 0 })
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, evaluate[string](t.browser, `location.href`), nil)
	check.NoError(t, err)
	_, page := t.pages.Handler(request)
	delete(t.unseen, page)
	t.inspect(name)
}

// visitAll makes the whole tour, and fails if the server has a page that is not on it.
func (t *tour) visitAll() {
	defer t.closePage()
	t.visitAdmin()
	t.visitRun()
	t.visitContest()
	t.visitClub()
	t.visitLive()
	t.visitReport()
	for page := range t.unseen {
		t.Errorf("the tour has no stop at %s", page)
	}
}

func (t *tour) visitAdmin() {
	t.open(t.url + "/admin")
	t.stop("sign-in", "input[name=token]")
	t.fill("input[name=token]", t.cluster.Read("outflank-data/admin.token"))
	t.fill("#new-token input", "kim\n")
	t.await("main", "The token of kim")
	t.fill("#config", "engines: [builtin: gredy]\n")
	t.stop("admin", ".remarks", "gredy")
}

func (t *tour) visitRun() {
	t.click("nav a", "Log")
	t.stop("log", ".test-log", "league@1")
	t.click(".test-log a", "league@1")
	t.stop("standings", ".standings", "positional", "crasher")
	t.click(".menu summary", "")
	t.stop("downloads", ".menu[open] a")
	t.click(".standings a", "crasher")
	t.stop("engine", ".evidence", "out of cheese")
	t.open(t.url + "/tournaments/league/explain?engine=random")
	t.stop("explain", "h2", "Loss by move", "Turning moves")
	t.click(".gallery .tile", "")
	t.await(".said", "plays")
	before := t.discs()
	t.click(".move-list a", "")
	t.until("the replay moves", func() bool { return t.discs() != before })
	t.stop("replay", ".move-list .blunder")
	t.open(t.url + "/tournaments/league/games")
	t.stop("games", "tbody", "greedy")
	t.expected = append(t.expected, "404")
	t.open(t.url + "/nowhere")
	t.stop("not-found", "main", "There is no such page")
}

func (t *tour) visitContest() {
	t.open(t.url + t.links["Ann"])
	t.stop("entrant-new", "main", "Ann", "20 points")
	t.choose("input[name=files]", t.cluster.Path("broken/bot.py"))
	t.stop("entrant-failed", ".verdict", "It failed", "NameError")
	t.choose("input[name=files]", t.cluster.Path("bot.py"))
	t.await(".verdict", "Version 2", "It passed")
	t.stop("entrant-passed", ".tiles", "in 2 games")
	t.click(".tabs a", "Games")
	t.stop("entrant-games", "td", "Ann", "house")
	t.click("td a", "1")
	t.stop("entrant-replay", ".evidence", "pondering")
	t.click(".crumbs a", "Games")
	t.click(".tabs a", "Advice")
	t.stop("entrant-advice", ".advice")
	t.open(t.url + "/contests")
	t.stop("contests", "main", "course")
	t.click("main a", "course")
	t.stop("contest", "main", "Asia/Tokyo", "house")
	t.click("a", "For the host")
	t.click(".entrants [data-key=Ann] summary", "")
	t.stop("contest-host", ".problems", "Bob")
}

func (t *tour) visitClub() {
	t.open(t.url + "/ladder")
	t.stop("ladder-guest", "main", "Nobody has joined yet")
	t.signUp(harness.Dashboard{URL: t.url}, "Cy")
	t.click("nav a", "Rooms")
	t.click("button", "Open")
	t.await(".people", "Cy")
	room := evaluate[string](t.browser, `location.href`)
	rival := t.api.JoinRoom(path.Base(room), harness.AsMember(t.api.SignUp("Di")))
	t.stop("room-waiting", ".people", "Di")
	t.press("good luck\r")
	t.await(".log", "good luck")
	t.click("button", "Launch")
	rival.ReadUntil(func() bool { return rival.Table.ID != "" })
	t.playAgainst(rival, 6)
	t.stop("room-playing", ".plate.to-move")
	rival.Send(`{"type": "resign"}`)
	t.stop("room-ended", ".standing", "Di resigned")
	t.click("nav a", "Rooms")
	t.stop("rooms", "h3", "Cy’s room")
	t.click("nav a", "Ladder")
	t.stop("ladder", ".history", "Cy won")
	t.click(".ladder a", "Cy")
	t.stop("player", "main", "1516")
	t.click("td a", "Cy won")
	t.stop("club-replay", ".said")
	t.open(t.url + "/help")
	t.stop("help", "main", "Corners")
}

// playAgainst plays so many moves of a room's game, by clicking, with a rival who has no browser.
func (b *browser) playAgainst(rival *harness.RoomClient, plies int) {
	b.Helper()
	for ply := range plies {
		if rival.ToMove() {
			rival.Move()
		} else {
			move, _ := board.ParseSquare(harness.FirstLegal(rival.Table.Position()))
			b.click(fmt.Sprintf(".mine .legal[data-key=%v]", move), "")
			rival.ReadUntil(func() bool { return len(rival.Table.Moves) > 2*ply })
		}
		b.until("the board has the move", func() bool { return b.roomDiscs() == rival.Table.Position().String()[:64] })
	}
}

// visitLive sees pages change without a reload, while a test is being played.
func (t *tour) visitLive() {
	t.open(t.url)
	t.await(".runs", "league")
	t.cluster.Admin("submit", "slow.yaml")
	t.stop("overview", ".runs", "slow", "Running")
	t.click("nav a", "Live")
	t.await(".tile", "lab-1")
	before := t.discs()
	t.until("the board changes", func() bool { return t.discs() != before })
	t.stop("live", ".tile .board")
	t.click("nav a", "Workers")
	t.stop("workers", "tbody", "lab-1")
	t.open(t.url + "/tournaments/slow")
	t.await(".bar")
	t.cluster.Admin("pause", "slow")
	t.stop("sequential-test", "main", "Paused", "LLR")
}

func (t *tour) visitReport() {
	t.cluster.Write("report.html", t.api.Get("/tournaments/league/report.html"))
	t.open(fileURL(t.cluster.Dir, "report.html"))
	t.stop("report", ".standings", "positional")
	t.click(".standings a", "random")
	t.stop("report-engine", "main", "By opponent")
	t.click(".invitation a", "Explain")
	t.stop("report-explain", "h2", "Turning moves")
	t.click(".gallery .tile", "")
	t.stop("report-replay", ".said", "plays")
	t.click(".crumbs a", "Games")
	t.stop("report-games", "tbody", "greedy")
}
