package browser

import (
	"path"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// focused describes the focused element by its label or text, if its focus can be seen.
func (b *browser) focused() string {
	return evaluate[string](b, `((e) => getComputedStyle(e).outlineStyle === 'none' ? '' : e.getAttribute('aria-label') ?? e.name + e.textContent)(document.activeElement)`)
}

// tabTo presses Tab until the focus is seen on something whose description starts with a text.
func (b *browser) tabTo(text string) {
	b.Helper()
	b.until("Tab reaches "+text, func() bool {
		b.press(kb.Tab)
		return strings.HasPrefix(b.focused(), text)
	})
}

func (b *browser) awaitNo(selector string) {
	b.Helper()
	b.until("there is no "+selector, func() bool { return len(b.texts(selector)) == 0 })
}

func (b *browser) roomID() string { return path.Base(evaluate[string](b, `location.pathname`)) }

// dropOut ends a room's connection until comeBack, as when a page is put away.
func (b *browser) dropOut() { evaluate[bool](b, `dispatchEvent(new Event('pagehide'))`) }

func (b *browser) comeBack() {
	evaluate[bool](b, `dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))`)
}

func TestAGameAndItsRematchByKeyboardAlone(t *testing.T) {
	harness.Parallel(t)
	b, s := newBrowser(t), harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	defer b.closePage()
	b.open(s.URL + "/rooms")
	b.tabTo("name")
	b.press("Ann" + kb.Tab + kb.Tab + strings.Repeat(kb.ArrowDown, 4))
	b.tabTo("Open")
	b.press(kb.Enter)
	b.await(".people", "Ann")
	rival := s.JoinRoom(b.roomID(), harness.AsGuest("Bob"))

	b.tabTo("second")
	b.press("Level")
	check.Equal(t, "the menus, and the chat's field", evaluate[[]string](b, `[...document.querySelectorAll('select, #say')].map((e) => e.value)`), []string{"", "", "Level"})
	b.tabTo("Launch")
	b.press(kb.Enter)
	b.await(".standing[role=status]", " is red, and ")
	b.until("the board has the focus", func() bool { return strings.HasPrefix(b.focused(), "d") })
	b.press(strings.Repeat(kb.ArrowUp, 7) + strings.Repeat(kb.ArrowRight, 7))
	check.Equal(t, "the arrows stop at the edge", b.focused(), "h1, empty")

	rival.ReadUntil(func() bool { return rival.Table.ID != "" })
	passes := 0
	for last := ""; rival.Table.Ended == ""; {
		p, plies := rival.Table.Position(), len(rival.Table.Moves)
		move, mover := harness.FirstLegal(p), rival.Table.Seats[p.Turn].Name
		if rival.ToMove() {
			rival.Move()
		} else {
			b.await(".standing", "Your move")
			b.press(kb.Tab)
			check.Equal(t, "the focus after Tab", b.focused(), move+", empty, legal")
			b.press(kb.Enter)
			rival.ReadUntil(func() bool { return len(rival.Table.Moves) > plies })
		}
		b.await(".standing", mover+" played "+move+", turning ")
		if mover == last && rival.Table.Ended == "" {
			passes++
			check.Equal(t, "a pass is still shown after the next move", b.text(".passed") != "", true)
		}
		last = mover
	}
	check.Equal(t, "there was a pass", passes > 0, true)

	first := rival.StopListening().Table.ID
	b.tabTo("Play again")
	b.press(kb.Enter)
	b.await(".words", "Waiting for Bob to accept", "no clock runs")
	b.await(".to-move .time", "held 10:00")
	rival.Send(`{"type": "stop"}`)
	b.await(".standing", "Bob has called off the rematch")
	check.Equal(t, "links to a replay", len(b.texts(".actions a")), 0)
	rival.Send(`{"type": "rematch"}`)
	b.await(".standing", "A rematch against Bob?")
	b.tabTo("Accept")
	b.press(kb.Enter)
	b.await(".to-move .time", "9:")
	check.Equal(t, "the games that are kept", len(harness.Fetch[harness.Page[struct{}]](s, "/ladder/games").Items), 1)

	// The replay has the room's colours, whichever the viewer has chosen.
	link := evaluate[string](b, `location.href`)
	firstsColour := func() string {
		return evaluate[string](b, `getComputedStyle(document.querySelector('.disc.black')).fill`)
	}
	b.open(s.URL + "/ladder/games/" + first + "?move=1")
	b.await(".said", "Red plays d3")
	check.Equal(t, "the first player's discs", firstsColour(), "rgb(216, 56, 44)")
	check.Equal(t, "talk of Black or White", strings.Contains(b.text("main"), "Black") || strings.Contains(b.text("main"), "White"), false)
	b.open(link)
	b.click("label", "Black and white stones")
	b.open(s.URL + "/ladder/games/" + first + "?move=1")
	b.await(".said", "Black plays d3")
	check.Equal(t, "the first player's discs", firstsColour(), "rgb(20, 23, 22)")
}

func TestARoomsClocksShowTheTruth(t *testing.T) {
	harness.Parallel(t)
	b, c := newBrowser(t), harness.NewCluster(harness.NewDir(t))
	s := c.Coordinator.Dashboard()
	defer b.closePage()
	b.expected = []string{"WebSocket connection", "net::ERR_"}
	b.open(s.URL + "/help") // a browser's start is slow, and must not keep Ann waiting
	room := s.OpenRoom(strings.Replace(harness.AsGuest("Ann"), "{", `{"clock_seconds": 600, `, 1), "")
	b.joinRoom(s.URL+"/rooms/"+room, "Bob")
	ann := s.JoinRoom(room, harness.AsGuest("Ann"))
	ann.Send(`{"type": "launch"}`)
	ann.ReadUntil(func() bool { return ann.Table.ID != "" })
	if ann.ToMove() {
		ann.Move()
	}
	ann.StopListening()
	b.await(".standing", "Your move")
	b.await(".to-move .time", "9:")
	b.dropOut()
	b.await(".deadline", "you lose on time in ", "spectator may take your seat", "Come back within ")
	before := b.text(".to-move .time")
	b.until("the clock runs on", func() bool { return b.text(".to-move .time") < before && before != "10:00" })
	b.comeBack()
	b.click(".mine .legal", "")
	b.await(".standing", "Ann is thinking")

	c.RestartCoordinator()
	b.await(".deadline", "the clock is held until Ann is back", "The seat is kept for Ann for 0:")
	check.Contains(t, b.text(".to-move .time"), "held")
	s.JoinRoom(room, harness.AsGuest("Ann")).StopListening()
	b.until("the clock runs", func() bool { return !strings.Contains(b.text(".to-move .time"), "held") })

	c.Coordinator.Signal(syscall.SIGTERM)
	b.await(".deadline", "no clock runs until it is back")
}

func TestARoomOnAPhoneActsOnceAndRefusesInView(t *testing.T) {
	harness.Parallel(t)
	b, s := newBrowser(t), harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	defer b.closePage()
	b.do(chromedp.EmulateViewport(375, 700))
	b.open(s.URL + "/rooms/nowhere")
	b.await("main", "There is no such room")
	refused := func(selector, text string) {
		t.Helper()
		b.await(selector+" [role=alert]", text)
		check.Equal(t, text+" is on the screen", b.isOnScreen(selector+" [role=alert]"), true)
	}
	// doubleClick gives the page time to change under the pointer.
	doubleClick := func(button, selector, changed string) {
		t.Helper()
		at := b.centreOf("button", button)
		b.clickNumber(1, at)
		b.await(selector, changed)
		b.clickNumber(2, at)
	}
	b.open(s.URL + "/rooms")
	b.fill("input[name=name]", "Ann\n")
	b.click("button", "Launch")
	refused(".actions", "Nobody else is here yet")
	bob := s.JoinRoom(b.roomID(), harness.AsGuest("Bob")).StopListening()
	b.awaitNo("[role=alert]")

	doubleClick("Launch", ".log", "moves first")
	bob.Send(`{"type": "resign"}`)
	doubleClick("Play", ".standing", "Waiting for Bob")
	b.press("once\r")
	b.await(".log", "Ann once")
	check.Equal(t, "the buttons and refusals", b.texts(".actions button, [role=alert]"), []string{"Call off"})
	bob.Send(`{"type": "agree"}`)
	b.await("button", "Resign")
	b.click(".people summary", "Bob")
	doubleClick("Mute for all", ".people", "Unmute")
	b.click("button", "Remove")
	b.click("button", "Really remove")
	b.await(".deadline", "Bob has 2:", "to come back, or loses the game")
	check.Equal(t, "unmuted", strings.Contains(b.text(".log"), "unmuted"), false)
	b.click("button", "Resign")
	b.click("button", "Really resign")
	b.click("button", "Play")
	refused(".actions", "A rematch needs Bob")

	evaluate[bool](b, `(document.querySelectorAll('.actions select').forEach((menu, i) => { menu.selectedIndex = i + 1; }), true)`)
	b.click("button", "Launch")
	b.click("button", "Stop the game")
	b.await(".standing", "Ann has stopped the game")

	b.click(".people summary", "Ann")
	b.fill("input[name=newName]", "Zoe\n")
	b.await("h1, .people, .log", "Zoe’s room", "Zoe you", "Zoe once")
	b.dropOut()
	b.fill("#say", "lost?\n")
	refused(".chat", "Not sent")
	check.Equal(t, "the chat's field", evaluate[string](b, `say.value`), "lost?")
	b.comeBack()
	b.awaitNo("[role=alert]")
}

func TestMutingAndRemovalHoldForABrowser(t *testing.T) {
	harness.Parallel(t)
	b, s := newBrowser(t, microphoneAllowed...), harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	defer b.closePage()
	room := s.OpenRoom(harness.AsGuest("Ann"), "")
	ann, link := s.JoinRoom(room, harness.AsGuest("Ann")).StopListening(), s.URL+"/rooms/"+room
	b.joinRoom(link, "Bob")
	bob := evaluate[string](b, `document.querySelector('.people li:last-child').dataset.key`)
	moderate := func(kind string) { ann.Send(`{"type": %q, "person": %q}`, kind, bob) }
	b.holdTalk("Bob stops speaking once he is muted", func() bool {
		if len(b.texts(".speaking")) > 0 {
			moderate("mute")
		}
		return strings.Contains(b.text(".people"), "muted") && len(b.texts(".speaking")) == 0
	})
	b.fill("#say", "but wait\n")
	b.await(".chat [role=alert]", "The moderator has muted you")
	check.Equal(t, "the chat's field", evaluate[string](b, `say.value`), "but wait")

	moderate("remove")
	b.await("main", "The moderator has removed you")
	b.open(link)
	b.await("main", "The moderator has removed you")
	evaluate[bool](b, `(sessionStorage.clear(), true)`) // as in a new tab
	b.open(link)
	b.fill("input[name=name]", "Not Bob\n")
	b.await("main", "The moderator has removed you")
	neighbour := s.JoinRoom(room, strings.Replace(harness.AsGuest("Cy"), "{", `{"browser": "another", `, 1))
	check.Equal(t, "somebody else at the same address", neighbour.You.Name, "Cy")
}

func TestARoomAsksForATokenThatIsRefused(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t), harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	c := harness.NewCluster(d)
	defer b.closePage()
	b.expected = []string{"WebSocket connection", "net::ERR_", "401"}
	b.open(c.Coordinator.Dashboard().URL + "/rooms")
	b.fill("input[name=token]", strings.TrimSpace(d.Read("read.token"))+"\n")
	b.fill("input[name=name]", "Ann\n")
	b.await(".people", "Ann")
	const token = "another-token-for-readers"
	d.Write("read.token", token)
	c.RestartCoordinator()
	b.fill("input[name=token]", token+"\n")
	b.await(".people", "Ann", "moderator")
}
