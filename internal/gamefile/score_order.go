package gamefile

import "github.com/outflank-reversi/outflank/engine/record"

// maxHeldGames is how many games may wait for a later one to show the order of scores.
const maxHeldGames = 1000

// scoreOrder settles whose score comes first in a file that names White first. Games
// that were played to the end show it, and the others follow them. Failing those, margins
// that are given beside the results show it.
type scoreOrder struct {
	whiteLead int    // games that showed White's score first, less those that showed Black's
	held      []Game // games that wait for such a game
	released  bool   // games no longer wait
	// Whether a held game's margin went with its left score, and whether one went against it. One
	// against outweighs all others, since those may give the winner's lead, without a sign.
	marginWith, marginAgainst bool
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
	o.marginWith = o.marginWith || g.ScoreOrder == record.BlackByMargin
	o.marginAgainst = o.marginAgainst || g.ScoreOrder == record.WhiteByMargin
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
	o, whiteFirst := &r.order, g.ScoreOrder.White()
	switch {
	case g.ScoreOrder == record.NoDoubt || g.ScoreOrder == record.BlackByMoves || g.ScoreOrder == record.WhiteByMoves:
	case o.whiteLead != 0:
		whiteFirst = o.whiteLead > 0
	case g.ScoreOrder == record.BlackAssumed:
		r.warn("White is named first, but a single score is taken as Black's; if it is White's, write both, as in 1-0")
	case o.marginWith && !o.marginAgainst:
		whiteFirst = false
		r.warn("White is named first, but the margin is taken as Black's lead, and so the left score as Black's; if both are White's, reverse the margins' signs")
	default:
		whiteFirst = true
		r.warn("White is named first, so the left score is taken as White's; if it is Black's, name Black first")
	}
	if whiteFirst != g.ScoreOrder.White() {
		g.ReverseResult()
	}
	return r.acceptGame(g.Place, g, nil)
}

// chooseScoreOrder is for a row or an object that names White first. result is the text of its result.
func (r *fileReader) chooseScoreOrder(place int, g *Game, result string) {
	if result == "" && g.Margin != 0 && !g.End().Over() {
		r.place = place
		r.warn("White is named first, but the margin is taken as Black's lead; if it is White's, reverse its sign")
	}
	g.ChooseScoreOrder(result)
}
