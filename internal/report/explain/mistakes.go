package explain

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// minOpinion is the smallest loss or lead, in discs, for which the search's opinion is evidence.
const minOpinion = 3

// isMistake reports whether a move is the engine's, and lost discs beyond the judge's doubt.
func (m *move) isMistake(tooStrong bool) bool {
	return m.own && m.Loss() > 0 && (m.Exact || !tooStrong && m.Loss() >= minOpinion)
}

func worstFirst(a, b *move) int { return cmp.Compare(b.Loss(), a.Loss()) }

// turningMoves finds in each lost game the last move that gave away a win or a draw. The opponent gave any earlier one back.
func (s *study) turningMoves(tooStrong bool) []TurningMove {
	var moves []*move
	for _, g := range s.seats {
		if !g.hasResult || g.score(g.side) > 0 {
			continue
		}
		for _, m := range slices.Backward(g.moves) {
			if m.own && m.BestDiscs >= 0 {
				if m.PlayedDiscs < 0 && m.isMistake(tooStrong) {
					moves = append(moves, m)
				}
				break
			}
		}
	}
	slices.SortStableFunc(moves, worstFirst)
	all := make([]TurningMove, len(moves))
	for i, m := range moves {
		all[i] = TurningMove{
			Game: m.seat.id, Opponent: m.seat.players[m.seat.side.Opponent()], Move: m.Ply + 1,
			Position: m.Before.String(), Moves: record.FormatTranscript(m.seat.Moves[:m.Ply]),
			Played: m.Played.String(), Best: m.Best.String(),
			BestDiscs: m.BestDiscs, PlayedDiscs: m.PlayedDiscs, DiscsLost: m.Loss(), Exact: m.Exact,
		}
	}
	return all
}

// Link sets the addresses of the page and of each turning move's replay, on the dashboard at base.
func (r *Result) Link(base, run string) {
	r.Page = fmt.Sprintf("%s/tournaments/%s/explain?engine=%s", base, url.PathEscape(run), url.QueryEscape(r.Engine))
	for i := range r.TurningMoves {
		m := &r.TurningMoves[i]
		m.Replay = fmt.Sprintf("%s/tournaments/%s/games/%s?move=%d&analyse=1", base, url.PathEscape(run), url.PathEscape(m.Game), m.Move)
	}
}

// mistakes returns the engine's mistakes, the worst first, and one for each position.
func (s *study) mistakes(tooStrong bool) []*move {
	moves := slices.DeleteFunc(slices.Clone(s.moves), func(m *move) bool { return !m.isMistake(tooStrong) })
	slices.SortStableFunc(moves, worstFirst)
	seen := map[board.Position]bool{}
	return slices.DeleteFunc(moves, func(m *move) bool {
		p := m.Before.Canonical()
		again := seen[p]
		seen[p] = true
		return again
	})
}

// Suite returns at most size of the positions in which the engine went most wrong, the worst first. Up to three
// quarters are chosen from its named weaknesses: the largest blunders come late in a game, and would crowd out a bad opening.
func (r *Result) Suite(size int) []gamefile.SuitePosition {
	var chosen, others []*move
	for _, m := range r.mistakes {
		if m.named && len(chosen) < size-size/4 {
			chosen = append(chosen, m)
		} else {
			others = append(others, m)
		}
	}
	chosen = append(chosen, others[:min(len(others), size-len(chosen))]...)
	slices.SortStableFunc(chosen, worstFirst)
	suite := make([]gamefile.SuitePosition, len(chosen))
	for i, m := range chosen {
		suite[i] = gamefile.SuitePosition{
			Rules: m.seat.rules, Start: m.seat.Start, Moves: m.seat.Moves[:m.Ply],
			Scores: []judge.Value{{Move: m.Best, Discs: m.BestDiscs, Exact: m.Exact}, {Move: m.Played, Discs: m.PlayedDiscs, Exact: m.Exact}},
			Remark: fmt.Sprintf("game %s, move %d: played %v and lost %.0f", m.seat.id, m.Ply+1, m.Played, m.Loss()),
		}
	}
	return suite
}
