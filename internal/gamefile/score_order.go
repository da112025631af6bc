package gamefile

import "github.com/outflank-reversi/outflank/engine/record"

// maxHeldGames is how many games may wait for a later one to show the order of scores.
const maxHeldGames = 1000

// scoreOrder settles whose score comes first in a file that names White first. Games
// that were played to the end show it, and the others follow them.
type scoreOrder struct {
	whiteLead int    // games that showed White's score first, less those that showed Black's
	held      []Game // games that wait for such a game
	released  bool   // games no longer wait
}

// acceptInOrder is acceptGame, after any doubt about the order of the scores is settled.
func (r *fileReader) acceptInOrder(place int, g *Game, damage error) error {
	o := &r.order
	if damage != nil || g.ScoreOrder == record.NoDoubt && len(o.held) == 0 {
		return r.acceptGame(place, g, damage)
	}
	g.Place = place
	switch g.ScoreOrder {
	case record.WhiteByMoves:
		o.whiteLead++
	case record.BlackByMoves:
		o.whiteLead--
	default: // the game shows nothing
	}
	if o.released {
		return r.acceptSettled(g)
	}
	o.held = append(o.held, *g)
	if o.whiteLead == 0 && len(o.held) < maxHeldGames {
		return nil
	}
	return r.releaseHeld()
}

func (r *fileReader) releaseHeld() error {
	held := r.order.held
	r.order.held, r.order.released = nil, true
	for i := range held {
		if err := r.acceptSettled(&held[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *fileReader) acceptSettled(g *Game) error {
	r.place = g.Place
	switch lead, whiteAssumed := r.order.whiteLead, g.ScoreOrder == record.WhiteAssumed; {
	case !whiteAssumed && g.ScoreOrder != record.BlackAssumed:
	case lead != 0:
		if whiteAssumed != (lead > 0) {
			g.ReverseResult()
		}
	case whiteAssumed:
		r.warn("White is named first, so the left score is taken as White's; if it is Black's, name Black first")
	default:
		r.warn("White is named first, but a single score is taken as Black's; if it is White's, write both, as in 1-0")
	}
	return r.acceptGame(g.Place, g, nil)
}
