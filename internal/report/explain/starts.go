package explain

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// addColours compares the engine as each colour with its opponents as that colour. Results could not: in pairs, a
// bad score with Black is as much the openings' doing as the engine's.
func (s *study) addColours(r *Result) {
	var byColour [2]losses
	var games [2]estimate
	for _, side := range []board.Colour{board.Black, board.White} {
		games[side] = s.count(func(g *seat) bool { return g.side == side })
		l := s.discs(func(m *move) bool { return m.Before.Turn == side })
		byColour[side] = losses{l.own.over(games[side]), l.other.over(s.games.minus(games[side]))}
	}
	if games[0].value == 0 || games[1].value == 0 {
		return
	}
	for i, l := range byColour {
		side := board.Colour(i)
		c := Colour{Name: side.String(), Games: int(games[i].value), Loss: s.loss(l)}
		seats := slices.DeleteFunc(slices.Clone(s.seats), func(g *seat) bool { return g.side != side })
		c.Score = meanScore(seats)
		// A colour that was seldom played has a smaller sample than the interval supposes.
		errors := standardErrors(int(min(games[0].value, games[1].value)), intervals)
		if math.IsInf(errors, 1) {
			c.Low, c.High = nil, nil
		}
		c.Weak = c.Low != nil && !r.TooStrong && s.borneOut(l.gap()) && l.gap().minus(byColour[1-i].gap()).positive(errors)
		if c.Weak {
			markNamed(seats)
			r.Weaknesses = append(r.Weaknesses, Weakness{c.Name, "its play as " + c.Name, evidence(c.Loss, "with that colour")})
		}
		r.Colours = append(r.Colours, c)
	}
}

func markNamed(seats []*seat) {
	for _, g := range seats {
		for _, m := range g.moves {
			m.named = true
		}
	}
}

func meanScore(seats []*seat) float64 {
	var points, games float64
	for _, g := range seats {
		if g.hasResult {
			points, games = points+g.score(g.side), games+1
		}
	}
	return ratio(points, games)
}

const (
	// maxLines is the most groups that the games are split into by their first moves.
	maxLines = 16
	// maxLinePlies is the longest line, if the games have no book.
	maxLinePlies = 8
)

// line returns a game's first moves, or its set-up position.
func (g *game) line(plies int) string {
	if g.Start != board.Othello.Start() && g.Start != board.Reversi.Start() {
		return g.Start.String()
	}
	return record.FormatTranscript(canonical(g.Start, g.Moves[:min(plies, len(g.Moves))]))
}

// groupByLine groups the games by as many of their first moves as leave at most maxLines groups.
func (s *study) groupByLine() (lines map[string][]*seat) {
	longest := maxLinePlies
	for _, g := range s.seats {
		longest = max(longest, g.OpeningPlies)
	}
	for plies := 1; plies <= longest; plies++ {
		finer := map[string][]*seat{}
		for _, g := range s.seats {
			line := g.line(plies)
			finer[line] = append(finer[line], g)
		}
		if plies > 1 && len(finer) > maxLines {
			break
		}
		lines = finer
	}
	return lines
}

// addOpenings lists the lines that were played often enough to compare, the worst first.
func (s *study) addOpenings(r *Result) {
	lines := s.groupByLine()
	if len(lines) < 2 {
		return
	}
	overall := s.perGame(ofKind(anyKind)).gap()
	for line, seats := range lines {
		in, pairs := map[*seat]bool{}, map[int]bool{}
		for _, g := range seats {
			in[g], pairs[g.pair] = true, true
		}
		if len(pairs) < minPairs {
			continue
		}
		games := s.count(func(g *seat) bool { return in[g] })
		l := s.discs(func(m *move) bool { return in[m.seat] })
		l = losses{l.own.over(games), l.other.over(games)}
		// A few pairs may be alike by chance, so their spread is taken to be at least that of all pairs.
		spread := max(stat.StdDev(l.gap().parts, nil), stat.StdDev(overall.parts, nil)*math.Sqrt(float64(s.pairs)/float64(len(pairs))))
		reach := standardErrors(s.pairs, intervals*len(lines)) * spread * math.Sqrt(float64(s.pairs))
		low, high := l.gap().value-reach, l.gap().value+reach
		weak := !r.TooStrong && low > max(0, overall.value)
		r.Openings = append(r.Openings, Opening{line, len(seats), meanScore(seats), Loss{l.own.value, l.other.value, &low, &high, weak}})
	}
	slices.SortFunc(r.Openings, func(a, b Opening) int {
		return cmp.Or(cmp.Compare(b.gap(), a.gap()), cmp.Compare(a.Moves, b.Moves))
	})
	for _, o := range r.Openings {
		if o.Weak {
			markNamed(lines[o.Moves])
			r.Weaknesses = append(r.Weaknesses, Weakness{"line", "its play after " + o.Moves, evidence(o.Loss, "in those games")})
		}
	}
}
