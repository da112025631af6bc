package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// hideTab is a script that puts a page in the background, which a headless browser never does, and notes its notifications.
const hideTab = `(() => {
	window.notified = [];
	window.Notification = class { static permission = 'granted'; constructor(title) { notified.push(title); } close() {} };
	Object.defineProperty(document, 'hidden', {value: true});
	return document.dispatchEvent(new Event('visibilitychange', {bubbles: true}));
})()`

func TestTheKnockoutCallsAMemberAnywhere(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_DAILY=* * * * * *")
	s := harness.NewCluster(d).Coordinator.Dashboard()
	defer b.closePage()
	ann, bob := s.SignUp("Ann"), s.SignUp("Bob")

	// Bob is in a room as a guest, and signs in from a frame, whose storage events are those of another tab.
	b.joinRoom(s.URL+"/rooms/"+s.OpenRoom(harness.AsGuest("a"), ""), "Robert")
	evaluate[bool](b, recordSounds)
	evaluate[bool](b, hideTab)
	evaluate[bool](b, `(document.body.appendChild(document.createElement('iframe')).contentWindow.localStorage.setItem('outflank-member', JSON.stringify({name: 'Bob', token: %s})), true)`, bob)
	s.Post(http.StatusOK, "/daily/enter", "", ann)
	s.Post(http.StatusOK, "/daily/enter", "", bob)
	b.await("title", "Your room is ready", "a’s room")
	check.Equal(t, "notifications", evaluate[[]string](b, `notified`), []string{"Your knockout room is ready"})
	check.Equal(t, "there was a sound", evaluate[bool](b, `heard.notes > 0`), true)

	b.do(chromedp.EmulateViewport(375, 400))
	for _, path := range []string{"/", "/ladder/games/none", "/ladder", "/help"} {
		b.open(s.URL + path)
		b.await(".call", "Your knockout room is ready")
		evaluate[bool](b, `(scrollTo(0, 1e6), true)`)
		check.Equal(t, "the call is on screen at the foot of "+path, b.isOnScreen(".call"), true)
	}
	check.Equal(t, "requests as soon as a phone wakes", evaluate[[]string](b, `(() => {
		const [asked, real] = [[], fetch];
		window.fetch = (url, options) => (asked.push(url), real(url, options));
		document.dispatchEvent(new Event('visibilitychange', {bubbles: true}));
		return asked;
	})()`), []string{"/api/v1/members/me"})
	b.click(".call a", "Go there now")
	b.await(".standing", "are both here")
	check.Equal(t, "calls in the room itself", len(b.texts(".call")), 0)
	check.Equal(t, "the title still calls", strings.Contains(b.text("title"), "is ready"), false)
}
