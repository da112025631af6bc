package club

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"
	"github.com/outflank-reversi/outflank/engine/board"
)

// A game with a bot repeats an earlier game if its first repeatedMoves moves are the same.
const repeatedMoves = 30

// Game is a finished game, as the log stores it. Unlike a tournament's game it names
// its players, and may lack moves: a game that was played elsewhere has only the
// names and the sign of the margin.
type Game struct {
	ID     string      `json:"id"`
	Names  [2]string   `json:"names"` // by colour, as are Guests and Bots
	Guests [2]bool     `json:"guests,omitzero"`
	Bots   [2]bool     `json:"bots,omitzero"`
	Rules  board.Rules `json:"rules,omitempty"`
	// Moves is a transcript, with two characters a move.
	Moves       string  `json:"moves,omitempty"`
	MoveMS      []int64 `json:"move_ms,omitempty"`
	Margin      int     `json:"margin"` // Black's lead in discs
	Termination string  `json:"termination,omitempty"`
	Cause       string  `json:"cause,omitempty"`
	Rated       bool    `json:"rated,omitempty"`
}

// PlayedElsewhere reports whether the game was reported by its players and not played in a room.
func (g *Game) PlayedElsewhere() bool { return g.Rules == "" }

// GameRecord is a Game with its effect on the ladder. The effect depends on all
// earlier games, so it is never stored: replaying the log works it out. Rated is
// false here if the ladder refused a game that was stored as rated.
type GameRecord struct {
	Game
	Number int // from 1, among all the club's games
	At     time.Time
	// Repeated is true if the game is unrated because it repeats an earlier game with a bot.
	Repeated bool
	// Before and After are the players' places by colour, and zero for an unrated game.
	Before, After [2]ladder.Place
}

// botOpening is the players and the first moves of a game with a bot.
type botOpening struct {
	names [2]string
	moves string
}

// Games lists all finished games, oldest first.
func (c *Club) Games() []*GameRecord { return c.games }

// Game returns the finished game with the given ID, or nil.
func (c *Club) Game(id string) *GameRecord { return c.gamesByID[id] }

// addGame is the only way onto the ladder, for rooms' games and reported games alike.
func (c *Club) addGame(g Game, at time.Time) {
	if c.gamesByID[g.ID] != nil {
		return
	}
	r := &GameRecord{Game: g, Number: len(c.games) + 1, At: at}
	c.games, c.gamesByID[g.ID] = append(c.games, r), r
	// A built-in level always answers a position with the same move, so one win over it could be repeated for ever.
	if g.Rated && (g.Bots[0] || g.Bots[1]) && g.Termination == "normal" {
		opening := botOpening{g.Names, g.Moves[:min(len(g.Moves), 2*repeatedMoves)]}
		r.Repeated = c.botOpenings[opening]
		r.Rated = !r.Repeated
		c.botOpenings[opening] = true
	}
	black := c.creditPlayer(r, board.Black)
	white := c.creditPlayer(r, board.White)
	r.Rated = r.Rated && black != nil && white != nil && black != white
	if r.Rated {
		r.Before = [2]ladder.Place{black.Standing.Place, white.Standing.Place}
		c.ladder.Rate(black.Standing, white.Standing, g.Margin)
		r.After = [2]ladder.Place{black.Standing.Place, white.Standing.Place}
	}
}

// creditPlayer adds a game to the list of the player who had the given colour, and returns
// the player, or nil if that side is not on the ladder. A bot joins with its first rated game,
// and a member whose sign-up is lost with any game.
func (c *Club) creditPlayer(r *GameRecord, colour board.Colour) *Player {
	name := r.Names[colour]
	switch p := c.Player(name); {
	case r.Guests[colour], p == nil && r.Bots[colour] && !r.Rated:
		return nil
	case p != nil && p.IsBot() != r.Bots[colour]:
		return nil // the admin has listed an engine under a name that a member already had
	}
	p := c.findOrAddPlayer(name, r.Bots[colour])
	p.Games = append(p.Games, r)
	return p
}
