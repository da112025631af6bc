package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func reportAgainstAnn(s harness.Dashboard, token, result string) {
	s.Helper()
	s.Post(http.StatusOK, "/ladder/claims", fmt.Sprintf(`{"opponent": "Ann", "result": %q}`, result), token)
}

// doubleClickReport makes the second click only once the next report has moved under the pointer.
func (b *browser) doubleClickReport(button string) {
	b.Helper()
	at, before := b.centreOf(".reports li button", button), len(b.texts(".reports li"))
	b.clickNumber(1, at)
	b.until("the report goes", func() bool { return len(b.texts(".reports li")) < before })
	b.clickNumber(2, b.centreOf(".reports li button", button))
}

func TestReportsCountOnceAndAnAdminMendsTheLadder(t *testing.T) {
	harness.Parallel(t)
	b, c := newBrowser(t), harness.NewCluster(harness.NewDir(t))
	s := c.Coordinator.Dashboard()
	defer b.closePage()
	b.expected = []string{"status of 409"}
	games := func() int { return harness.Fetch[harness.Page[struct{}]](s, "/ladder/games").Total }
	bob, cy, di := s.SignUp("Bob"), s.SignUp("Cy"), s.SignUp("Di")
	b.do(chromedp.EmulateViewport(375, 700))
	b.open(s.URL + "/ladder")
	b.fill("input[name=name]", "B0b")
	b.fill("input[name=password]", "correct horse\n")
	b.await(".join [role=alert]", "looks like one")
	check.Equal(t, "the refusal is on screen", b.isOnScreen(".join [role=alert]"), true)
	b.fill("input[name=name]", "Ann\n")
	b.await(".account", "Ann", "You are on rung 16")

	reportAgainstAnn(s, bob, "lost")
	reportAgainstAnn(s, cy, "won")
	reportAgainstAnn(s, di, "won")
	b.await(".reports li", "Di reports")
	b.doubleClickReport("Confirm")
	b.fill("input[name=opponent]", "Cy\n")
	b.await(".reports .notice", "Cy has reported a different result")
	b.fill("input[name=opponent]", "Bob\n")
	b.await(".reports .notice", "has been counted")
	check.Equal(t, "games after a double click and a second report", games(), 1)
	b.click("button", "It was another game")
	b.await(".reports li", "Ann reports beating Bob", "check that it is another")
	reportAgainstAnn(s, bob, "lost")
	check.Equal(t, "games after a second game", games(), 2)

	b.open(s.URL + "/admin")
	b.fill("input[type=password]", c.Read("outflank-data/admin.token")+"\n")
	b.await(".reports li", "Cy reports", "Di reports")
	b.doubleClickReport("A draw")
	for left := 2; left >= 0; left-- {
		b.await(".history td", "Draw")
		b.click(".history button", "Void")
		b.click(".history button", "Really void")
		b.until("the game is void", func() bool { return len(b.texts(".history td button")) == left })
	}
	check.Equal(t, "games after the admin's double click", games(), 3)
	check.Equal(t, "the ladder", s.Ladder(), []string{"Bob", "Cy", "Di", "Ann"})

	b.fill(".members input[name=member]", "ann\n")
	b.fill("input[name=new_name]", "Dl\n")
	b.await(".members [role=alert]", "Not renamed", "looks like one")
	b.fill("input[name=new_name]", "Anna\n")
	b.await(".reports li", "Di reports beating Anna")
	b.checkFitsPhone()
	b.fill(".members input[name=member]", "Di\n")
	b.await(".chosen h3", "Di")
	b.click(".chosen button", "Remove")
	b.click(".chosen button", "Really remove")
	b.await(".members", "Di is no longer a member")
	b.until("the report goes", func() bool { return !strings.Contains(b.text(".reports"), "Di reports") })
	b.open(s.URL + "/ladder")
	b.await(".account", "Anna", "You are on rung 15")
}

func TestAMembersOwnAccount(t *testing.T) {
	harness.Parallel(t)
	b, c := newBrowser(t), harness.NewCluster(harness.NewDir(t))
	s := c.Coordinator.Dashboard()
	defer b.closePage()
	b.expected = []string{"status of 403"}
	for i := range 38 { // with the twelve levels, these fill the ladder's first page
		s.SignUp(fmt.Sprint("Member ", i))
	}
	b.signUp(s, "Ann")
	b.await(".ladder tr:has([data-state=playing]) .rank", "51")
	// inRoom enters a room from another device, with the browser's present token.
	inRoom := func() *harness.RoomClient {
		token := evaluate[string](b, `JSON.parse(localStorage.getItem('outflank-member')).token`)
		return s.JoinRoom(s.OpenRoom("{}", token), harness.AsMember(token))
	}
	isExpelled := func(v *harness.RoomClient) { v.ReadUntil(func() bool { return v.Refused == "member" }) }

	other := inRoom()
	b.click("summary", "Change your password")
	b.fill("input[name=password]", "a guess")
	b.fill("input[name=new_password]", "battery staple\n")
	b.await(".account [role=alert]", "not your present password")
	b.fill("input[name=password]", "correct horse\n")
	b.await(".account", "signed out everywhere else")
	isExpelled(other)

	other = inRoom()
	b.click("button", "Sign out")
	isExpelled(other)
	b.fill("form ~ form input[name=name]", "Ann")
	b.fill("form ~ form input[name=password]", "battery staple\n")
	b.await(".account", "You are on rung 51")

	other = inRoom()
	b.open(s.URL + "/admin?member=Ann")
	b.fill("input[type=password]", c.Read("outflank-data/admin.token")+"\n")
	b.fill(".chosen input[name=password]", "a third password\n")
	isExpelled(other)
	b.open(s.URL + "/ladder")
	b.await("h2", "Join the ladder")
}
