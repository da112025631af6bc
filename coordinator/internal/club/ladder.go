package club

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

const (
	firstElo, eloStep = 1500, 32
	// A game against a bot repeats another if so many moves are the same.
	sameMoves = 30
)

// Player is a member or a bot.
type Player struct {
	Account
	Rung                int // from 1 at the top
	Elo                 float64
	Wins, Draws, Losses int
	Games               []*Record
}

// Game is one that has ended. One that was played elsewhere has only its
// players, and the sign of its margin.
type Game struct {
	ID          string      `json:"id"`
	Names       [2]string   `json:"names"` // by colour
	Guests      [2]bool     `json:"guests,omitzero"`
	Bots        [2]bool     `json:"bots,omitzero"`
	Rules       board.Rules `json:"rules,omitempty"`
	Moves       string      `json:"moves,omitempty"`
	MoveMS      []int64     `json:"move_ms,omitempty"`
	Margin      int         `json:"margin"`
	Termination string      `json:"termination,omitempty"`
	Cause       string      `json:"cause,omitempty"`
	Rated       bool        `json:"rated,omitempty"`
}

// Elsewhere is true of a game that was reported by its players.
func (g *Game) Elsewhere() bool { return g.Rules == "" }

// Record is a game, and what it did to the ladder.
type Record struct {
	Game
	Number int
	At     time.Time
	// Repeats is true if it went unrated for following an earlier game against a bot.
	Repeats bool
	// Before and After are by colour, and zero unless it was rated.
	Before, After [2]Place
}

// Place is where a player stands.
type Place struct {
	Rung int
	Elo  float64
}

func (p *Player) place() Place { return Place{p.Rung, p.Elo} }

// enrol puts a newcomer at the bottom.
func (c *Club) enrol(a Account) *Player {
	if c.Player(a.Name) == nil {
		p := &Player{Account: a, Rung: len(c.rungs) + 1, Elo: firstElo}
		c.players[Key(a.Name)], c.rungs = p, append(c.rungs, p)
	}
	return c.Player(a.Name)
}

// Rungs lists the players from the top.
func (c *Club) Rungs() []*Player { return c.rungs }

// Games lists them all, oldest first.
func (c *Club) Games() []*Record { return c.games }

// Game is nil if there is none of that id.
func (c *Club) Game(id string) *Record { return c.byID[id] }

func (c *Club) record(g Game, at time.Time) {
	if c.byID[g.ID] != nil {
		return
	}
	r := &Record{Game: g, Number: len(c.games) + 1, At: at}
	c.games, c.byID[g.ID] = append(c.games, r), r
	// A level always answers alike, so one win over it could be replayed for ever.
	if line := [3]string{g.Names[0], g.Names[1], g.Moves[:min(len(g.Moves), 2*sameMoves)]}; g.Rated && (g.Bots[0] || g.Bots[1]) && g.Termination == "normal" {
		r.Rated, r.Repeats, c.lines[line] = !c.lines[line], c.lines[line], true
	}
	var players [2]*Player
	for colour, name := range g.Names {
		// An engine may have been listed under a name that a member had already.
		if p := c.Player(name); !g.Guests[colour] && (p == nil && r.Rated || p != nil && g.Bots[colour] == (p.Hash == "")) {
			players[colour] = c.enrol(Account{Name: name})
			players[colour].Games = append(players[colour].Games, r)
		}
	}
	if r.Rated = r.Rated && players[0] != nil && players[1] != nil && players[0] != players[1]; r.Rated {
		r.Before = [2]Place{players[0].place(), players[1].place()}
		c.rate(players, g.Margin)
		r.After = [2]Place{players[0].place(), players[1].place()}
	}
}

func (c *Club) rate(players [2]*Player, margin int) {
	winner, loser := players[0], players[1]
	if margin < 0 {
		winner, loser = loser, winner
	}
	score := (1 + math.Abs(float64(cmp.Compare(margin, 0)))) / 2
	// Rounding keeps the fold the same on every CPU.
	gain := math.Round(100*eloStep*(score-1/(1+math.Pow(10, (loser.Elo-winner.Elo)/400)))) / 100
	if winner.Elo, loser.Elo = winner.Elo+gain, loser.Elo-gain; margin == 0 {
		winner.Draws, loser.Draws = winner.Draws+1, loser.Draws+1
		return
	}
	if winner.Wins, loser.Losses = winner.Wins+1, loser.Losses+1; winner.Rung > loser.Rung {
		c.climb(winner, (winner.Rung+loser.Rung)/2)
	}
}

// climb moves those in between down a rung each.
func (c *Club) climb(p *Player, rung int) {
	from := p.Rung
	c.rungs = slices.Insert(slices.Delete(c.rungs, from-1, from), rung-1, p)
	for i := rung; i <= from; i++ {
		c.rungs[i-1].Rung = i
	}
}
