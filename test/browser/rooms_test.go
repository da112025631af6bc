package browser

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// recordSounds is a script that has a page note the loudest voice that it plays, and count the notes of
// its sounds.
const recordSounds = `(() => {
	window.heard = {voice: 0, notes: 0};
	const [buffer, oscillator] = [AudioBufferSourceNode.prototype.start, OscillatorNode.prototype.start];
	AudioBufferSourceNode.prototype.start = function (...args) {
		if (this.buffer.sampleRate === 16000) heard.voice = Math.max(heard.voice, ...this.buffer.getChannelData(0));
		return buffer.apply(this, args);
	};
	OscillatorNode.prototype.start = function (...args) { heard.notes++; return oscillator.apply(this, args); };
	return true;
})()`

var (
	fakeMicrophone    = chromedp.Flag("use-fake-device-for-media-stream", true)
	microphoneAllowed = []chromedp.ExecAllocatorOption{fakeMicrophone, chromedp.Flag("use-fake-ui-for-media-stream", true)}
	microphoneRefused = []chromedp.ExecAllocatorOption{fakeMicrophone, chromedp.Flag("use-fake-ui-for-media-stream", "deny")}
)

func (b *browser) joinRoom(link, name string) {
	b.Helper()
	b.open(link)
	b.fill("input[name=name]", name+"\n")
	b.await(".people", name)
}

func (b *browser) signUp(s harness.Dashboard, name string) {
	b.Helper()
	b.open(s.URL + "/ladder")
	b.fill("input[name=name]", name)
	b.fill("input[name=password]", "correct horse")
	b.click("button", "Sign up")
	b.await(".ladder .pill", "you")
}

// roomDiscs reads a room's board as the API writes a position.
func (b *browser) roomDiscs() string {
	return evaluate[string](b, `[...document.querySelectorAll('.squares button')].map((s) => s.querySelector('.stone.X') ? 'X' : s.querySelector('.stone.O') ? 'O' : '-').join('')`)
}

// holdTalk keeps the TALK button down until a condition holds.
func (b *browser) holdTalk(what string, holds func() bool) {
	b.Helper()
	at := b.centreOf(".talk", "TALK")
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.until(what, holds)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// byColour waits for a game to begin, and sorts the browsers: Black, White, then the spectators.
func byColour(all ...*browser) []*browser {
	colour := func(b *browser) int {
		b.await(".plate.to-move")
		at := slices.IndexFunc(b.texts(".plate small"), func(facts string) bool { return strings.Contains(facts, "you") })
		return (at + 3) % 3
	}
	slices.SortStableFunc(all, func(a, b *browser) int { return colour(a) - colour(b) })
	return all
}

// playOn has the players click the first legal move, and everyone see it, until so many squares are
// empty. The browsers are in byColour's order.
func playOn(p board.Position, empties int, all ...*browser) (_ board.Position, passes int) {
	for !p.Over() && p.Empties() > empties {
		if p.Moves() == 0 {
			p, passes = p.Pass(), passes+1
			all[len(all)-1].await(".log [data-kind=pass]")
		}
		move, _ := board.ParseSquare(harness.FirstLegal(p))
		all[p.Turn].click(fmt.Sprintf(".mine .legal[data-key=%v]", move), "")
		p, _ = p.Play(move)
		for _, b := range all {
			b.until("the board has "+move.String(), func() bool { return b.roomDiscs() == p.String()[:64] })
		}
	}
	return p, passes
}

func TestThreePeopleInARoom(t *testing.T) {
	harness.Parallel(t)
	const odd = "<img src=x>"
	ann := newBrowser(t, append(microphoneAllowed, chromedp.Flag(reducedMotion, false))...)
	bob, cy := newBrowser(t, microphoneAllowed...), newBrowser(t, microphoneRefused...)
	c := harness.NewCluster(harness.NewDir(t))
	defer func() { ann.closePage(); bob.closePage(); cy.closePage() }()
	ann.open(c.Coordinator.Dashboard().URL + "/rooms")
	ann.fill("input[name=name]", "Ann\n")
	ann.await(".people", "Ann", "moderator")
	link := evaluate[string](ann, `document.getElementById('invitation').value`)
	bob.joinRoom(link, "Bob")
	cy.joinRoom(link, odd)
	for _, b := range []*browser{ann, bob, cy} {
		evaluate[bool](b, recordSounds)
	}
	notes := func(b *browser) int { return evaluate[int](b, `heard.notes`) }

	// Chat, sounds and voice. Typing reaches the chat without a click on its field.
	cy.press("hello <b>all</b>\r")
	ann.await(".log", odd+" hello <b>all</b>")
	check.Equal(t, "images", len(ann.texts("img")), 0)
	cy.click("label", "Mute sounds")
	for _, sound := range strings.Fields("honk scream laugh nice wee cackle moo") {
		before := notes(bob)
		ann.press("/" + sound + "\r")
		bob.until("/"+sound+" is heard", func() bool { return notes(bob) > before })
	}
	cy.await(".log", "Ann moos")
	check.Equal(t, "notes for one who has muted them", notes(cy), 0)
	bob.press("/credits\r/dance\r/flip\r")
	bob.await(".log", "Goro Hasegawa", "There is no /dance", "/flip, /who, /credits, /honk")
	bob.await(".files span", "h|g|f")
	bob.press("/flip\r")
	bob.await(".files span", "a|b|c")
	ann.holdTalk("Bob hears Ann", func() bool { return evaluate[float64](bob, `heard.voice`) > 0.02 })
	check.Equal(t, "Ann's own voice", evaluate[float64](ann, `heard.voice`), 0)
	cy.holdTalk("the refusal is explained", func() bool { return strings.Contains(cy.text(".notices"), "The microphone was refused") })
	bob.click(".people summary", odd)
	bob.click(".people details[open] button", "Mute for me")
	bob.until("the lines go", func() bool { return !strings.Contains(bob.text(".log"), "hello <b>") })
	bob.open(link)
	bob.await(".log", "Ann moos")
	check.Equal(t, "the lines after a reload", strings.Contains(bob.text(".log"), "hello <b>"), false)

	// A line that is sent while a page is away appears once when the page is back.
	bob.dropOut()
	ann.await(".people", "away")
	ann.press("meanwhile\r")
	ann.await(".log", "meanwhile")
	bob.comeBack()
	bob.await(".log", "meanwhile")
	check.Equal(t, "an earlier line", strings.Count(bob.text(".log"), "Ann moos"), 1)

	// A game, through a restart and a takeover.
	ann.click("button", "Launch")
	all := byColour(ann, bob, cy)
	check.Equal(t, "the moderator plays", slices.Index(all, ann) < 2, true)
	ann.press("/who\r")
	ann.await(".log", "Players: ", "Spectators: ")
	blinks := func() string {
		return evaluate[string](ann, `getComputedStyle(document.querySelector('.to-move bdi')).animationName`)
	}
	check.Equal(t, "the name's animation", blinks(), "blink")
	_, err := chromedp.Call(ann.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}})
	check.NoError(t, err)
	check.Equal(t, "that under reduced motion", blinks(), "none")
	p, _ := playOn(board.Othello.Start(), 54, all...)
	ann.checkFitsPhone()
	for _, b := range all {
		b.expected = []string{"WebSocket connection", "net::ERR_"}
	}
	c.RestartCoordinator()
	for _, b := range all {
		b.until("all are back", func() bool {
			return len(b.texts(".people li")) == 3 && !strings.Contains(b.text("main"), "away") && !strings.Contains(b.text(".notices"), "connection is lost")
		})
	}
	p, _ = playOn(p, 50, all...)
	leaver := 1 - slices.Index(all, ann)
	all[leaver].closePage()
	all[2].click("button", "Take over")
	all[leaver].open(link)
	all[leaver], all[2] = all[2], all[leaver]
	p, passes := playOn(p, 0, all...)
	check.Equal(t, "there was a pass", passes > 0, true)
	black := strings.Count(p.String()[:64], "X")
	white := 64 - p.Empties() - black
	for _, b := range all {
		b.await(".standing", fmt.Sprintf("wins by %d stones to %d", max(black, white), min(black, white)))
		check.Equal(t, "the counts", b.text(".stones"), fmt.Sprint(black, "|", white))
	}

	watcher := all[2]
	all[leaver].click("button", "Play")
	check.Equal(t, "the rematch has the same players", byColour(all...)[2] == watcher, true)
	playOn(board.Othello.Start(), 58, all...)
	ann.click(".people summary", map[*browser]string{bob: "Bob", cy: odd}[watcher])
	ann.click(".people details[open] button", "Remove")
	ann.click("button", "Really remove")
	watcher.await("main", "The moderator has removed you")
}

func TestALadderGameInBrowsersChangesTheRungs(t *testing.T) {
	harness.Parallel(t)
	ann, bob := newBrowser(t), newBrowser(t)
	s := harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	defer func() { ann.closePage(); bob.closePage() }()
	for i, b := range []*browser{ann, bob} {
		b.signUp(s, []string{"Ann", "<i>Bob"}[i])
	}
	bob.await(".ladder td.name", "Level 1 bot|Ann |<i>Bob you")
	bob.checkFitsPhone()
	ann.click("nav a", "Rooms")
	ann.click("button", "Open")
	bob.click("nav a", "Rooms")
	bob.click("h3 a", "Ann’s room")
	ann.await(".people", "<i>Bob")
	ann.click("button", "Launch")
	p, _ := playOn(board.Othello.Start(), 56, byColour(ann, bob)...)
	ann.click("button", "Resign")
	ann.click("button", "Really resign")
	bob.await(".standing", "Ann resigned. <i>Bob wins.")
	ann.await(".log", "<i>Bob climbs to rung 13 (+16 Elo)", "Ann drops to rung 14 (-16 Elo)")

	bob.click("nav a", "Ladder")
	bob.await(".ladder td.name", "Level 1 bot|<i>Bob you|Ann")
	bob.click(".ladder a", "<i>Bob")
	bob.await("main", "1516", "rung 14 → 13")
	bob.click("td a", "<i>Bob won")
	bob.await(".said", "4. ")
	check.Equal(t, "the replay", bob.discs(), p.String()[:64])

	ann.click("nav a", "Ladder")
	ann.fill("input[name=opponent]", "<i>Bob\n")
	bob.click("nav a", "Ladder")
	bob.click("button", "Confirm")
	bob.await(".ladder td.name", "Level 1 bot|Ann |<i>Bob you")
	bob.open(s.URL + "/help")
	bob.await("main", "Reversi", "Corners")
	bob.checkFitsPhone()
}

func TestTheHistoryHasReversisOpenerFirst(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	s := harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	defer b.closePage()
	room := s.OpenReversiRoom("a")
	a := s.JoinRoom(room, harness.AsGuest("a"))
	s.JoinRoom(room, harness.AsGuest("b"))
	a.Send(`{"type": "launch"}`)
	a.ReadUntil(func() bool { return a.Table.ID != "" })
	opener := a.Table.Seats[board.Reversi.Start().Turn].Name
	a.Send(`{"type": "resign"}`)
	b.open(s.URL + "/ladder")
	b.await(".history td", "b won", "reversi")
	check.Equal(t, "under First", b.texts(".history td bdi")[0], opener)
}

func TestAGuestWhoSignsUpKeepsTheSeatUntilTheGameEnds(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	s := harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	defer b.closePage()
	b.open(s.URL + "/rooms")
	b.fill("input[name=name]", "Bob\n")
	b.await(".people", "Bob", "moderator")
	link := evaluate[string](b, `location.href`)
	room := path.Base(link)
	s.JoinRoom(room, harness.AsGuest("a"))
	b.click("button", "Launch")
	b.await(".plate small", "you")
	b.signUp(s, "Bob")
	b.open(link)
	b.await(".plate small", "you")
	b.open(s.URL + "/ladder")
	a := s.JoinRoom(room, harness.AsGuest("a"))
	a.Send(`{"type": "resign"}`)
	a.ReadUntil(func() bool { return a.Table.Ended != "" })
	b.open(link)
	b.await(".standing", "a resigned")
}

func TestEachSoundIsItsOwn(t *testing.T) {
	harness.Parallel(t)
	b := newBrowser(t)
	b.open(harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard().URL + "/help")
	defer b.closePage()
	// Sounds are told apart by when they fall silent, and by how often they cross zero.
	sounds := evaluate[[][3]float64](b, `import('/assets/club/sounds.js').then(({sounds, playSound}) => Promise.all(Object.keys(sounds).map(async (name) => {
		const audio = new OfflineAudioContext(1, 88200, 44100);
		playSound(audio, name);
		const wave = (await audio.startRendering()).getChannelData(0);
		return [wave.reduce((peak, x) => Math.max(peak, Math.abs(x)), 0), wave.findLastIndex((x) => Math.abs(x) > 0.01), wave.filter((x, i) => x * wave[i - 1] < 0).length];
	})))`)
	check.Equal(t, "sounds", len(sounds), 7)
	for i, sound := range sounds {
		alike := func(other [3]float64) bool {
			return max(sound[1]/other[1], other[1]/sound[1], sound[2]/other[2], other[2]/sound[2]) < 1.1
		}
		if sound[0] < 0.1 || sound[0] > 1 || slices.ContainsFunc(sounds[:i], alike) {
			t.Errorf("sound %d is faint, clipped or like another: %v", i, sounds)
		}
	}
}

func TestAPageWithoutHTTPSExplainsWhyItCannotTalk(t *testing.T) {
	harness.Parallel(t)
	b, d := newBrowser(t, chromedp.Flag("host-resolver-rules", "MAP club.test 127.0.0.1, MAP * ~NOTFOUND")), harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_ALLOW_HOST=club.test")
	s := harness.NewCluster(d).Coordinator.Dashboard()
	defer b.closePage()
	b.joinRoom(strings.Replace(s.URL, "127.0.0.1", "club.test", 1)+"/rooms/"+s.OpenRoom(harness.AsGuest("a"), ""), "Bob")
	b.holdTalk("it is explained", func() bool { return strings.Contains(b.text(".notices"), "HTTPS or localhost") })
}
