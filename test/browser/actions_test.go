package browser

import (
	"regexp"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

var namedToken = regexp.MustCompile(`admin\.ann\.\S+`)

// clickNumber sends the first or the second click of a double click.
func (b *browser) clickNumber(count int64, at []float64) {
	b.Helper()
	for _, step := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
		_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: step, X: at[0], Y: at[1], Button: input.MouseButtonLeft, ClickCount: count})
		check.NoError(b, err)
	}
}

// enterAt presses Enter, and stamps the press with a time in seconds, so that the machine's load has no say in it.
func (b *browser) enterAt(seconds float64) {
	b.Helper()
	for _, step := range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: step, Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, Timestamp: input.TimeSinceEpoch(seconds)})
		check.NoError(b, err)
	}
}

// isOnScreen reports whether all of the first element of a selector is within the window.
func (b *browser) isOnScreen(selector string) bool {
	b.Helper()
	return evaluate[bool](b, `((box) => box.width > 0 && box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom < innerHeight + 1)(document.querySelector(%s).getBoundingClientRect())`, selector)
}

func TestTheAdminPageActsOnceAndShowsTheTruth(t *testing.T) {
	harness.Parallel(t)
	b, c := newBrowser(t), harness.NewCluster(harness.DirWithConfig(t, harness.EndlessMatch))
	c.Admin("submit", "t.yaml")
	b.expected = []string{"400"}
	b.open(c.Coordinator.Dashboard().URL + "/admin")
	defer b.closePage()
	b.fill("input[name=token]", c.Read("outflank-data/admin.token"))
	b.await(".runs button", "Pause")
	evaluate[bool](b, `(window.sent = [], window.fetch = ((real) => (url, options) => {
		if (options.method !== 'GET') sent.push(url.split('/').pop());
		return real(url, options);
	})(fetch), true)`)
	value := func(selector string) string { return evaluate[string](b, `document.querySelector(%s).value`, selector) }

	// Each second press comes after the button has changed its meaning.
	at := b.centreOf("button", "Pause")
	b.clickNumber(1, at)
	b.await(".runs button", "Resume")
	b.clickNumber(2, at)
	check.Equal(t, "after a double click", evaluate[[]string](b, `sent`), []string{"pause"})
	now := evaluate[float64](b, `Date.now() / 1000`)
	b.enterAt(now)
	b.await(".runs button", "Pause")
	b.enterAt(now + 0.2)
	check.Equal(t, "after a double Enter", evaluate[[]string](b, `sent`), []string{"pause", "resume"})
	b.enterAt(now + 1)
	b.await(".runs button", "Resume")
	at = b.centreOf("button", "Cancel")
	b.clickNumber(1, at)
	b.await(".runs button", "Really cancel")
	b.clickNumber(2, at)
	check.Equal(t, "after a double click on Cancel", evaluate[[]string](b, `sent`), []string{"pause", "resume", "pause"})

	b.fill("input[name=priority]", "7\n")
	b.await(".runs h3", "priority 7")
	c.Admin("submit", "t.yaml")
	b.until("the box has the config's priority", func() bool { return value("input[name=priority]") == "1" })

	b.do(chromedp.EmulateViewport(375, 500))
	b.fill("#new-token input", "no good")
	evaluate[bool](b, `(document.querySelector('#new-token input').scrollIntoView({block: 'end'}), true)`)
	b.press("\r")
	const refusal = "#new-token + [role=alert]"
	b.await(refusal, "Not added.")
	check.Equal(t, "the refusal is on screen", b.isOnScreen(refusal), true)
	check.Equal(t, "what was typed", value("#new-token input"), "no good")
	b.click("button", "Resume")
	b.until("the next action takes the refusal down", func() bool { return len(b.texts(refusal)) == 0 })

	const draft = "name: draft\nengines: [{builtin: gredy}]\n"
	b.fill("#config", draft)
	b.do(chromedp.Reload())
	b.await(".remarks", "gredy")
	check.Equal(t, "the draft after a reload", value("#config"), draft)
	b.click("button", "Submit")
	b.await("[role=alert]", "Not submitted.")
	b.fill("#config", "name: other")
	b.until("an edit takes the refusal down", func() bool { return len(b.texts(".outcome .error")) == 0 })

	b.click(".runs a", "")
	b.click(".menu summary", "Download")
	b.until("the menu is on screen", func() bool { return b.isOnScreen(".menu ul") })
}

func TestAPageAsksAgainForARevokedToken(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.DirWithConfig(t, course)
	d.Env = append(d.Env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	c := harness.NewCluster(d)
	c.Admin("submit", "t.yaml")
	b.expected = []string{"401", "/events"}
	defer b.closePage()
	// The first page has an event stream, and the second polls.
	for _, page := range [][2]string{{"/admin", "Submit a config"}, {"/contests/course/host", "Add entrants"}} {
		b.open(c.Coordinator.Dashboard().URL + page[0])
		b.fill("input[name=token]", namedToken.FindString(c.Admin("token", "add", "ann", "--role", "admin"))+"\n")
		b.await("main", page[1])
		c.Admin("token", "revoke", "ann")
		b.await("main", "This dashboard is private", "Your token no longer works")
		check.Equal(t, "the banner", b.text(".banner"), "")
	}
	b.fill("input[name=token]", c.Read("outflank-data/admin.token"))
	b.await("main", "Add entrants")
}
