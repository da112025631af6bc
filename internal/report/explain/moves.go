package explain

import (
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// seat is a game as the engine saw it.
type seat struct {
	*game
	side  board.Colour // the engine's
	pair  int          // from 0
	moves []*move      // of both sides
}

// move is a judged move of the engine or of an opponent.
type move struct {
	judge.Judgement
	seat  *seat
	own   bool
	kinds kinds
	// repeated is true if an earlier game has the same side making this move in this position.
	repeated bool
	// named is true if the move is part of a weakness that has been named.
	named bool
}

// study is a judged sample.
type study struct {
	seats []*seat
	moves []*move
	pairs int
	games estimate
	// errors is the reach of every interval, in standard errors.
	errors float64
}

// intervals counts the comparisons of a Result: phases, habits, two colours, the total, and all openings as one.
var intervals = len(phases) + len(habits) + 2 + 1 + 1

func newStudy(sample *Sample, judgements [][]judge.Judgement) *study {
	s := new(study)
	type choice struct {
		after board.Position
		own   bool
	}
	seen := map[choice]bool{}
	for i, g := range sample.games {
		if i == 0 || g.pair != sample.games[i-1].pair {
			s.pairs++
		}
		for _, side := range sample.sides(g) {
			seat := newSeat(g, side, s.pairs-1, judgements[i])
			for _, m := range seat.moves {
				after, _ := m.Before.Play(m.Played)
				key := choice{after.Canonical(), m.own}
				m.repeated, seen[key] = seen[key], true
			}
			s.seats, s.moves = append(s.seats, seat), append(s.moves, seat.moves...)
		}
	}
	s.games, s.errors = s.count(func(*seat) bool { return true }), standardErrors(s.pairs, intervals)
	return s
}

func newSeat(g *game, side board.Colour, pair int, judgements []judge.Judgement) *seat {
	s, hurried := &seat{game: g, side: side, pair: pair}, hurriedMoves(g)
	for i, v := range judgements {
		m := &move{Judgement: v, seat: s, own: v.Before.Turn == side, kinds: kindsOf(v)}
		// An opponent's reply to a hurried move is its fair comparison, being at the same stage of the same game.
		if m.own && hurried[v.Ply] || !m.own && i > 0 && hurried[v.Ply-1] && s.moves[i-1].own {
			m.kinds |= inTimeTrouble
		}
		s.moves = append(s.moves, m)
	}
	return s
}

// count counts the games that pass a test.
func (s *study) count(in func(*seat) bool) estimate {
	byPair := make([]float64, s.pairs)
	for _, seat := range s.seats {
		if in(seat) {
			byPair[seat.pair]++
		}
	}
	return total(byPair)
}

// losses has the discs that the engine and its opponents lost by some moves.
type losses struct{ own, other estimate }

func (l losses) gap() estimate { return l.own.minus(l.other) }

// discs adds up the losses by the moves that pass a test.
func (s *study) discs(in func(*move) bool) losses {
	own, other := make([]float64, s.pairs), make([]float64, s.pairs)
	for _, m := range s.moves {
		switch {
		case !in(m):
		case m.own:
			own[m.seat.pair] += m.Loss()
		default:
			other[m.seat.pair] += m.Loss()
		}
	}
	return losses{total(own), total(other)}
}

// perGame is discs for one game.
func (s *study) perGame(in func(*move) bool) losses {
	l := s.discs(in)
	return losses{l.own.over(s.games), l.other.over(s.games)}
}

// loss returns the published form of l.
func (s *study) loss(l losses) Loss {
	out := Loss{DiscsLost: l.own.value, OpponentDiscsLost: l.other.value}
	if s.pairs >= minPairs {
		low, high := l.gap().bounds(s.errors)
		out.Low, out.High = &low, &high
	}
	return out
}

func ofKind(k kinds) func(*move) bool { return func(m *move) bool { return m.kinds&k != 0 } }
