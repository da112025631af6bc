package room

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Game is a room's current game, or its last. It holds what is needed to play on
// after a restart: the position, the clocks and the players' IDs. The club's
// permanent record of a finished game, club.Game, has none of these.
type Game struct {
	ID       string         `json:"id"`
	Seats    [2]Seat        `json:"seats"` // by colour
	Position board.Position `json:"position"`
	Moves    []board.Square `json:"moves"`
	MoveMS   []int64        `json:"move_ms"`
	Rated    bool           `json:"rated,omitempty"`
	// End is nil while the game is in progress.
	End *End `json:"end,omitempty"`

	// turnBegan is when the mover's clock started. Just after a restart it is in the future.
	turnBegan time.Time
	// abandonedSince is when one player began to wait opposite a vacant seat, or zero.
	abandonedSince time.Time
	// opponentWaitingSince is when the limit of maxMoveTime began for this move, and
	// moverWarned is true once the room has announced that the limit is near.
	opponentWaitingSince time.Time
	moverWarned          bool
	// botDelay says why the bot to move has not moved yet, or is empty.
	botDelay string
}

// GameID returns the ID of a room's nth game, counting from 1.
func GameID(room string, n int) string { return fmt.Sprint(room, "-", n) }

// Seat is one side of a game.
type Seat struct {
	Identity
	// TimeLeft is what the side's clock showed when its latest turn began or ended.
	TimeLeft time.Duration `json:"left,omitempty"`
	// Moved is true once the side has made a move.
	Moved bool `json:"moved,omitempty"`
	// Undecided is true in a rematch until the side's player has agreed to it or moved.
	Undecided bool `json:"undecided,omitempty"`
}

// End says how a game ended.
type End struct {
	Termination referee.Termination `json:"termination"`
	Margin      int                 `json:"margin"` // Black's lead in discs
	Cause       string              `json:"cause,omitempty"`
	// CalledOff is true if the game has no result, and so is neither rated nor kept.
	CalledOff bool `json:"called_off,omitempty"`
	// Text is the result as it was announced in the room.
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

var passMessages = []string{
	"%s has nowhere to go, and admires the scenery for a turn.",
	"No move for %s. Have you tried having more options?",
	"%s passes. All part of the plan, no doubt.",
	"Not one square will have %s. Sit this one out.",
	"%s is out of moves. A fine time to put the kettle on.",
}

func (r *Room) playing() bool { return r.Game != nil && r.Game.End == nil }

// SetRated records whether the ladder rated the game that has just ended, and announces the explanation.
func (r *Room) SetRated(rated bool, explanation string) {
	r.Game.Rated = rated
	r.gameChanged()
	r.announce("%s", explanation)
}

func (r *Room) gameChanged() { r.changes.State, r.changes.Table = true, true }

// startGame chooses the players' colours at random.
func (r *Room) startGame(players [2]Identity, now time.Time) {
	r.Games++
	g := &Game{ID: GameID(r.ID, r.Games), Position: r.Rules.Start(), Rated: r.Ladder, turnBegan: now, opponentWaitingSince: now}
	first := r.random.IntN(2)
	for i, who := range players {
		g.Seats[first^i] = Seat{Identity: who, TimeLeft: r.Clock}
		g.Rated = g.Rated && (who.Member || who.Bot)
	}
	r.Game = g
	r.gameChanged()
	r.announce("%s plays %s. By lot, %s moves first.", players[0].Name, players[1].Name, g.Seats[g.Position.Turn].Name)
}

func (r *Room) moveBy(p *person, a Action, now time.Time) error {
	seat := r.seatOf(p.ID)
	if seat < 0 {
		return input.Errorf("you are not playing")
	} else if seat != int(r.Game.Position.Turn) || a.Ply != len(r.Game.Moves) {
		return input.Errorf("it is not your turn")
	}
	if square, ok := board.ParseSquare(a.Square); ok {
		legal := r.tryMove(square, now)
		if legal {
			return nil
		}
	}
	return input.Errorf("the square %.4s is not a legal move", a.Square)
}

// tryMove plays a move, and any pass that it forces. An illegal move changes nothing.
func (r *Room) tryMove(square board.Square, now time.Time) (legal bool) {
	g := r.Game
	next, legal := g.Position.Play(square)
	if !legal {
		return false
	}
	if r.awaitsAgreement() {
		g.turnBegan = now
	}
	r.agree(int(g.Position.Turn), now)
	seat, took := &g.Seats[g.Position.Turn], now.Sub(g.turnBegan)
	seat.Moved = true
	if r.hasClock(seat) && !r.awaitsAgreement() {
		seat.TimeLeft += r.Increment - took
	}
	g.Position, g.Moves, g.MoveMS = next, append(g.Moves, square), append(g.MoveMS, took.Milliseconds())
	g.turnBegan, g.opponentWaitingSince = now, now
	g.moverWarned, g.botDelay = false, ""
	r.gameChanged()
	if next.Over() {
		r.endGame(End{Margin: next.Margin(board.Black), Text: r.describeScore()}, now)
	} else if next.Moves() == 0 {
		g.Position = next.Pass()
		r.addLine(Line{Kind: "pass", Text: fmt.Sprintf(passMessages[(r.Games+len(g.Moves))%len(passMessages)], g.Seats[next.Turn].Name)})
	}
	return true
}

func (r *Room) describeScore() string {
	p := r.Game.Position
	if p.Margin(p.Turn) < 0 {
		p = p.Pass() // make the winner the mover
	}
	most, least := bits.OnesCount64(p.Mover), bits.OnesCount64(p.Other)
	if most == least {
		return fmt.Sprintf("It is a draw, with %d stones each.", most)
	}
	return fmt.Sprintf("%s wins by %d stones to %d.", r.Game.Seats[p.Turn].Name, most, least)
}

func (r *Room) endGame(end End, now time.Time) {
	end.At = now.UTC()
	r.Game.End = &end
	r.gameChanged()
	r.announce("%s", end.Text)
	if r.Pairing != nil {
		r.decidePairing()
	}
}

// forfeit ends the game as a loss by all 64 discs, as a forfeit in a tournament does.
func (r *Room) forfeit(loser int, how referee.Termination, cause string, now time.Time) {
	g, seats := r.Game, &r.Game.Seats
	if r.awaitsAgreement() {
		r.callOff(fmt.Sprintf("The rematch is off, as %s %s.", seats[loser].Name, cause), now)
		return
	}
	// A player who was picked or challenged, and never moved, did not agree to play.
	agreed := seats[0].Moved && seats[1].Moved
	// A person is not to blame for giving up on a bot that has no worker.
	gaveUpWaiting := g.botDelay != "" && !seats[loser].Bot
	g.Rated = g.Rated && (r.Pairing != nil || agreed && !gaveUpWaiting)
	r.endGame(End{Termination: how, Margin: 128*loser - 64, Cause: cause, Text: fmt.Sprintf("%s %s. %s wins.", seats[loser].Name, cause, seats[1-loser].Name)}, now)
}

func (r *Room) resign(p *person, now time.Time) error {
	seat := r.seatOf(p.ID)
	if seat < 0 {
		return input.Errorf("you are not playing")
	}
	r.forfeit(seat, referee.Resign, "resigned", now)
	return nil
}
