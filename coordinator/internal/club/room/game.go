package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Game is one that is being played, or has ended.
type Game struct {
	ID       string         `json:"id"`
	Seats    [2]Seat        `json:"seats"` // by colour
	Position board.Position `json:"position"`
	Moves    []board.Square `json:"moves"`
	MoveMS   []int64        `json:"move_ms"`
	Rated    bool           `json:"rated,omitempty"`
	End      *End           `json:"end,omitempty"`

	// since is when the present turn began, and deserted when one side was left alone.
	since, deserted time.Time
	// waited is when the opponent began to wait for this move, and warned whether the mover has been told.
	waited time.Time
	warned bool
	// waiting says why a bot has not moved.
	waiting string
}

// GameID names a room's first game, its second, and so on.
func GameID(room string, n int) string { return fmt.Sprint(room, "-", n) }

// Seat is a side of a game.
type Seat struct {
	Identity
	Left  time.Duration `json:"left,omitempty"`
	Moved bool          `json:"moved,omitempty"`
}

// End is how a game ended.
type End struct {
	Termination referee.Termination `json:"termination"`
	Margin      int                 `json:"margin"` // Black's
	Cause       string              `json:"cause,omitempty"`
	Text        string              `json:"text"`
	At          time.Time           `json:"at"`
}

var teases = []string{
	"%s has nowhere to go, and admires the scenery for a turn.",
	"No move for %s. Have you tried having more options?",
	"%s passes. All part of the plan, no doubt.",
	"Not one square will have %s. Sit this one out.",
	"%s is out of moves. A fine time to put the kettle on.",
}

func (r *Room) playing() bool { return r.Game != nil && r.Game.End == nil }

// seatOf is -1 for one who is not playing.
func (r *Room) seatOf(id string) int {
	if !r.playing() {
		return -1
	}
	return slices.IndexFunc(r.Game.Seats[:], func(s Seat) bool { return s.ID == id })
}

// Seated reports whether somebody is playing, under that name.
func (r *Room) Seated(who Identity) bool {
	seat := r.seatOf(who.ID)
	return seat >= 0 && r.Game.Seats[seat].Identity == who
}

// Counted tells the room what the ladder made of a game that was played for it.
func (r *Room) Counted(rated bool, text string) {
	r.Game.Rated = rated
	r.changeGame()
	r.announce("%s", text)
}

func (r *Room) changeGame() { r.news.Save, r.news.Game = true, true }

func (r *Room) launch(names [2]string, bots Bots, now time.Time) (err error) {
	if r.playing() && !r.stuck() {
		return input.Errorf("a game is being played")
	}
	players := [2]Identity{r.Moderator}
	for i, name := range names {
		if name != "" && err == nil {
			players[i], err = bots(name, r.Rules)
		}
	}
	if err == nil && names[1] == "" {
		players[1], err = r.draw(players[0])
	}
	if err == nil && players[0].ID == players[1].ID {
		err = input.Errorf("a bot cannot play itself; choose two")
	}
	if err == nil {
		r.begin(players, now)
	}
	return err
}

// draw picks an opponent. In a ladder room members come first, so that the game can count.
func (r *Room) draw(first Identity) (Identity, error) {
	var others, members []Identity
	for _, p := range r.people {
		if p.ID != first.ID && p.away.IsZero() {
			if others = append(others, p.Identity); p.Member && r.Ladder {
				members = append(members, p.Identity)
			}
		}
	}
	if len(members) > 0 {
		others = members
	} else if len(others) == 0 {
		return Identity{}, input.Errorf("nobody else is here yet; share the link, or play a bot")
	}
	return others[r.random.IntN(len(others))], nil
}

func (r *Room) rematch(p *person, bots Bots, now time.Time) error {
	if r.Game == nil || r.playing() || r.Tie != nil {
		return input.Errorf("there is no game to play again")
	}
	players := [2]Identity{r.Game.Seats[0].Identity, r.Game.Seats[1].Identity}
	if p.ID != players[0].ID && p.ID != players[1].ID && p.ID != r.Moderator.ID {
		return input.Errorf("only the players and the moderator can start a rematch")
	}
	for _, who := range players {
		if !who.Bot && !r.present(who.ID) {
			return input.Errorf("a rematch needs %s, who is not here; the moderator can launch a new game", who.Name)
		} else if _, err := bots(who.Name, r.Rules); who.Bot && err != nil {
			return err
		}
	}
	r.begin(players, now)
	return nil
}

func (r *Room) begin(players [2]Identity, now time.Time) {
	r.Games++
	g := &Game{ID: GameID(r.ID, r.Games), Position: r.Rules.Start(), Rated: r.Ladder, since: now, waited: now}
	first := r.random.IntN(2)
	for i, who := range players {
		g.Seats[first^i], g.Rated = Seat{Identity: who, Left: r.Clock}, g.Rated && (who.Member || who.Bot)
	}
	r.Game = g
	r.changeGame()
	r.announce("%s plays %s. By lot, %s moves first.", players[0].Name, players[1].Name, g.Seats[g.Position.Turn].Name)
}

func (r *Room) moveBy(p *person, a Action, now time.Time) error {
	square, ok := board.ParseSquare(a.Square)
	switch seat := r.seatOf(p.ID); {
	case seat < 0:
		return input.Errorf("you are not playing")
	case seat != int(r.Game.Position.Turn) || a.Ply != len(r.Game.Moves):
		return input.Errorf("it is not your turn")
	case !ok || !r.move(square, now):
		return input.Errorf("the square %.4s is not a legal move", a.Square)
	}
	return nil
}

func (r *Room) move(square board.Square, now time.Time) bool {
	g := r.Game
	next, legal := g.Position.Play(square)
	if !legal {
		return false
	}
	seat := &g.Seats[g.Position.Turn]
	if seat.Moved = true; r.timed(seat) {
		seat.Left += r.Increment - now.Sub(g.since)
	}
	g.Moves, g.MoveMS = append(g.Moves, square), append(g.MoveMS, now.Sub(g.since).Milliseconds())
	g.Position, g.since, g.waiting, g.waited, g.warned = next, now, "", now, false
	if r.changeGame(); next.Over() {
		r.finish(End{Margin: next.Margin(board.Black), Text: r.count()}, now)
	} else if next.Moves() == 0 {
		g.Position = next.Pass()
		r.tell(Line{Kind: "pass", Text: fmt.Sprintf(teases[(r.Games+len(g.Moves))%len(teases)], g.Seats[next.Turn].Name)})
	}
	return true
}

func (r *Room) count() string {
	p := r.Game.Position
	if p.Margin(p.Turn) < 0 {
		p = p.Pass()
	}
	most, least := stones(p.Mover), stones(p.Other)
	if most == least {
		return fmt.Sprintf("It is a draw, with %d stones each.", most)
	}
	return fmt.Sprintf("%s wins by %d stones to %d.", r.Game.Seats[p.Turn].Name, most, least)
}

func (r *Room) finish(end End, now time.Time) {
	end.At, r.Game.End = now.UTC(), &end
	r.changeGame()
	if r.announce("%s", end.Text); r.Tie != nil {
		r.settleTie()
	}
}

// lose ends the game as a tournament's forfeit does, by every disc.
func (r *Room) lose(loser int, how referee.Termination, cause string, now time.Time) {
	g, seats := r.Game, &r.Game.Seats
	// One who was drawn or challenged and never moved did not agree to play, and a bot without a worker cannot.
	g.Rated = g.Rated && (r.Tie != nil || seats[0].Moved && seats[1].Moved && (g.waiting == "" || seats[loser].Bot))
	r.finish(End{Termination: how, Margin: 128*loser - 64, Cause: cause, Text: fmt.Sprintf("%s %s. %s wins.", seats[loser].Name, cause, seats[1-loser].Name)}, now)
}

func (r *Room) resign(p *person, now time.Time) error {
	seat := r.seatOf(p.ID)
	if seat < 0 {
		return input.Errorf("you are not playing")
	}
	r.lose(seat, referee.Resign, "resigned", now)
	return nil
}

// vacant is true of a seat whose player has been gone for longer than the grace.
func (r *Room) vacant(seat int) bool {
	return r.playing() && !r.Game.Seats[seat].Bot && r.find(r.Game.Seats[seat].ID) == nil
}

func (r *Room) claim(p *person, seat int, now time.Time) error {
	switch {
	case seat < 0 || seat > 1 || !r.vacant(seat) || r.Tie != nil:
		return input.Errorf("that seat is not free")
	case r.seatOf(p.ID) >= 0:
		return input.Errorf("you have a seat already")
	}
	g := r.Game
	r.resumeClock(seat, now)
	r.announce("%s takes over from %s.", p.Name, g.Seats[seat].Name)
	if g.Seats[seat].Identity, g.Rated = p.Identity, false; r.Clock > 0 && seat == int(g.Position.Turn) {
		// The newcomer needs a moment to look, whatever the last player left on the clock.
		g.Seats[seat].Left = max(g.Seats[seat].Left, now.Sub(g.since)+min(r.Clock, Grace))
	}
	r.changeGame()
	return nil
}
