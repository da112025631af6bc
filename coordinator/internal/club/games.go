package club

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"
	"github.com/outflank-reversi/outflank/engine/board"
)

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
	// Void is true once the admin has ruled that the game does not count.
	Void bool

	storedAsRated bool
	// players has nil for a side that is not on the ladder.
	players [2]*Player
}

// Removed says, by colour, whether the player is a member who has since been removed.
func (r *GameRecord) Removed() (removed [2]bool) {
	for colour, p := range r.players {
		removed[colour] = p != nil && p.removed
	}
	return removed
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
	r := &GameRecord{Game: g, Number: len(c.games) + 1, At: at, storedAsRated: g.Rated}
	r.players = [2]*Player{c.playerOf(g, board.Black), c.playerOf(g, board.White)}
	c.games, c.gamesByID[g.ID] = append(c.games, r), r
	c.record(ladderStep{game: r})
}

// playerOf returns the player who had the given colour, or nil if that side is not on the ladder.
// A member whose sign-up is lost joins with any game.
func (c *Club) playerOf(g Game, colour board.Colour) *Player {
	name := g.Names[colour]
	switch p := c.players[NameKey(name)]; {
	case g.Guests[colour], p == nil && g.Bots[colour] && !g.Rated, p != nil && p.removed:
		return nil
	case p != nil && p.IsBot() != g.Bots[colour]:
		return nil // the admin has listed an engine under a name that a member already had
	}
	return c.findOrAddPlayer(name, g.Bots[colour])
}

func (c *Club) voidGame(id string) {
	if game := c.Game(id); game != nil && !game.Void {
		game.Void = true
		c.rebuildLadder()
	}
}
