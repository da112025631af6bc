package browser

import (
	"archive/zip"
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const course = `
name: course
games: 2
limit: {move_time: 10s}
engines: [{name: house, builtin: greedy}]
contest:
  entry: {python: bot.py}
  closes: 2099-01-15 17:00
  time_zone: Asia/Tokyo
  table: aliases
  final_games: 2
  instructions: Be <b>bold</b>.
  marks: [{beats: house, percent: 50, games: 2, points: 20}]
`

const (
	workingBot = "def move(turn):\n    print('pondering')\n    return turn['legal'][0]\n"
	// It errs only if its first turn comes after an opening, which is not so in its check.
	lateBot   = "def move(turn):\n    first = 'seen' not in globals()\n    globals()['seen'] = True\n    return 'a1' if first and turn['moves'] else turn['legal'][0]\n"
	brokenBot = "def move(turn):\n    return no_such_name\n"
)

func zipOf(t *testing.T, name, content string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, err := archive.Create(name)
	check.NoError(t, err)
	_, err = file.Write([]byte(content))
	check.NoError(t, err)
	check.NoError(t, archive.Close())
	return data.String()
}

func (b *browser) choose(selector string, paths ...string) {
	b.Helper()
	b.await(selector)
	b.driver.setFiles(selector, paths)
}

// drop drags files or folders from outside the browser onto an element.
func (b *browser) drop(selector string, paths ...string) {
	b.Helper()
	at := b.centreOf(selector, "")
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: step, X: at[0], Y: at[1], Data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1},
		})
		check.NoError(b, err)
	}
}

func TestAnEntrantHandsInAndPlaysWithOnlyTheirLink(t *testing.T) {
	harness.Parallel(t)
	testenv.Sandbox(t)
	b := newBrowser(t)
	d := harness.NewDir(t)
	d.Write("read.token", "a-token-for-readers-only")
	c := d.OpenContest(course, "--read-token-file", "read.token", "--stay")
	c.Invite("Ann")
	link := c.Links["Ann"]
	c.Write("notes.txt", "no bot")
	c.Write("bot.py", workingBot)
	c.Write("broken.zip", zipOf(t, "my bot/bot.py", brokenBot))
	c.Write("folder/bot.py", lateBot)
	defer b.closePage()
	b.expected = []string{"400", "404"}
	b.open(link)
	b.await("main", "Ann", "Asia/Tokyo", "Be <b>bold</b>.", "20 points")

	b.choose("input[name=files]", c.Path("notes.txt"))
	b.await(".hand-in [role=alert]", "Not handed in", "bot.py")
	b.choose("input[name=files]", c.Path("bot.py"))
	b.await(".verdict", "Version 1", "It passed", "the one in play")
	b.choose("input[name=files]", c.Path("broken.zip"))
	b.await(".verdict", "Version 2", "It failed", "Version 1 stays in play")
	b.await(".verdict pre", "NameError", "no_such_name")
	b.await(".verdict .board")
	b.await(".tiles", "in 2 games")
	b.checkFitsPhone()

	b.click(".tabs a", "Games")
	b.await("td", "Ann", "house")
	b.click("td a", "1")
	b.await(".evidence", "pondering")
	b.click("a", "Colours swapped")
	b.await("main", "Game 2")
	b.click(".crumbs a", "Games")
	b.click(".tabs a", "Advice")
	b.await(".advice")
	b.checkFitsPhone()

	b.click(".tabs a", "Entry")
	b.click("button", "Play your bot")
	for range 2 {
		b.click(".mine .legal", "")
		b.await(".standing", "is thinking")
	}
	b.await(".standing", "Your move")
	check.Equal(t, "the room has the real name", strings.Contains(b.text("main"), "Ann"), false)
	b.click("a", "Back to the contest")
	b.drop(".drop", c.Path("folder"))
	b.await(".verdict", "Version 3", "folder", "It passed")
	b.click(".forfeits a", "See them")
	b.click("td a", "")
	b.await(".notice", "Ann", "a1")

	c.Host("close", "--wait")
	b.open(link)
	b.await("main", "The final has been played", "Your marks")
	b.await(".total", "of 20 points", "Your rank in the final is 1.")
	b.await(".marks li", "Beats house in 50% of games", "95% interval")
	check.Equal(t, "lines of marks", len(b.texts(".marks li")), 1)
}

func TestAHostManagesAContest(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	c := harness.NewCluster(harness.DirWithConfig(t, course)) // it has no worker
	c.Admin("submit", "t.yaml")
	c.Write("roster.csv", "name\nAnn\n")
	c.Write("bot.py", workingBot)
	oldLink := c.Table(c.Admin("contest", "invite", "course", "roster.csv"))[0]["link"]
	s := c.Coordinator.Dashboard()
	c.Write("more.csv", "Name;Number\r\nAnn;1\r\nCy;2\r\n")
	c.Write("bad.csv", "colour,size\nred,3\n")
	defer b.closePage()
	b.expected = []string{"400", "404"}
	b.open(s.URL)
	b.await(".top .tabs", "Contests")
	b.click(".runs a", "course")
	b.await("main", "Asia/Tokyo", "where you are", "20 points")
	b.checkFitsPhone()
	b.click("a", "For the host")
	b.fill("input[name=token]", c.Read("outflank-data/admin.token"))

	const odd = `O"Neil, <i>`
	b.fill("#invite input", odd+"\n")
	b.await(".entrants", odd)
	b.choose("#invite input[type=file]", c.Path("bad.csv"))
	b.await(".card:has(#invite) .error")
	b.choose("#invite input[type=file]", c.Path("more.csv"))
	b.await(".problems", "Nothing handed in (3)", odd, "Cy")

	const ann, cy = ".entrants [data-key=Ann] ", ".entrants [data-key=Cy] "
	link := func() string { return evaluate[string](b, `document.querySelector(%s).value`, ann+"input") }
	b.click(ann+"summary", "")
	check.Equal(t, "the link", link(), oldLink)
	b.click(ann+"button", "Replace the link")
	b.click(ann+"button", "Really replace")
	b.until("the link changes", func() bool { return link() != oldLink })
	s.Expect(http.StatusOK, http.MethodGet, "/api/v1"+strings.TrimPrefix(link(), s.URL), "")
	extend := func(deadline string) {
		evaluate[string](b, `document.querySelector(%s).value = %s`, ann+"[name=deadline]", deadline)
		b.click(ann+"button", "Set")
	}
	extend("2001-01-01T10:00")
	b.await(ann + ".error")
	extend("2099-02-01T09:30")
	b.await(ann, "Their own deadline is Feb 1, 2099, 9:30")
	b.checkFitsPhone()
	evaluate[bool](b, `(['Di', 'Ed'].forEach((name) => { const form = document.querySelector('#invite'); form.elements.name.value = name; form.requestSubmit(); }), true)`)
	b.await(".problems", "Nothing handed in (5)") // Ed was added while Di's request was under way
	b.click(cy+"summary", "")
	b.click(cy+"button", "Remove")
	b.click(cy+"button", "Really remove")
	b.await(".problems", "Nothing handed in (4)")

	evaluate[bool](b, `(URL.createObjectURL = (blob) => { window.saved = blob; return '#'; }, HTMLAnchorElement.prototype.click = () => {}, true)`)
	b.click("button", "Links (CSV)")
	b.until("the file has the new link", func() bool { return strings.Contains(evaluate[string](b, `window.saved?.text() ?? ''`), link()) })
	b.open(link())
	b.choose("input[name=files]", c.Path("bot.py"))
	b.await("main", "Your own deadline", "Waiting for its check")
	b.open(s.URL + "/contests/course/host")
	b.click("button", "Close now")
	b.click("button", "Really close")
	b.await(".tiles", "entries are closed")

	b.open(oldLink)
	b.await("main", "This link does not work", "replaced")
}
