package club

import "github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"

// A game with a bot repeats an earlier game if its first repeatedMoves moves are the same.
const repeatedMoves = 30

// ladderStep is one thing that happened to the ladder. One field is set.
type ladderStep struct {
	joined, left *Player
	game         *GameRecord
}

// botOpening is the players and the first moves of a game with a bot.
type botOpening struct {
	players [2]*Player
	moves   string
}

// record is the only way to change the ladder. It keeps each step, for rebuildLadder.
func (c *Club) record(step ladderStep) {
	c.history = append(c.history, step)
	c.take(step)
}

// rebuildLadder works out every rung, Elo and career again, since each game's effect depends on all before it.
func (c *Club) rebuildLadder() {
	c.ladder = ladder.Ladder{}
	clear(c.botOpenings)
	for _, p := range c.players {
		p.Standing, p.Games = nil, nil
	}
	for _, step := range c.history {
		c.take(step)
	}
}

func (c *Club) take(step ladderStep) {
	switch {
	case step.joined != nil:
		c.putOnLadder(step.joined)
	case step.left != nil:
		c.ladder.Remove(step.left.Standing)
		step.left.Standing = nil
	default:
		c.rate(step.game)
	}
}

func (c *Club) putOnLadder(p *Player) {
	if p.Standing == nil {
		p.Standing = c.ladder.Add(p.Name)
	}
}

// rate adds a game to its players' lists and, if it counts, moves them. A bot joins with its first rated game.
func (c *Club) rate(r *GameRecord) {
	r.Rated, r.Repeated = r.storedAsRated && !r.Void, false
	r.Before, r.After = [2]ladder.Place{}, [2]ladder.Place{}
	// A built-in level always answers a position with the same move, so one win over it could be repeated for ever.
	if r.Rated && (r.Bots[0] || r.Bots[1]) && r.Termination == "normal" {
		opening := botOpening{r.players, r.Moves[:min(len(r.Moves), 2*repeatedMoves)]}
		r.Repeated = c.botOpenings[opening]
		r.Rated = !r.Repeated
		c.botOpenings[opening] = true
	}
	for _, p := range r.players {
		if p != nil && p.bot && r.Rated {
			c.putOnLadder(p)
		}
		if p != nil && p.Standing != nil {
			p.Games = append(p.Games, r)
		}
	}
	black, white := r.players[0], r.players[1]
	r.Rated = r.Rated && black != nil && white != nil && black != white
	if r.Rated {
		r.Before = [2]ladder.Place{black.Standing.Place, white.Standing.Place}
		c.ladder.Rate(black.Standing, white.Standing, r.Margin)
		r.After = [2]ladder.Place{black.Standing.Place, white.Standing.Place}
	}
}
