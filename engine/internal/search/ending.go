package search

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// The solver visits about this many positions in the time of one evaluation, and
// they count as one node, so that a node limit is much the same time in any phase.
const solvedPerNode = 8

// solve is search for the exact result.
func (s *Searcher) solve(n node, alpha, beta int) int {
	// The window grows to whole discs. The offset makes the divisions round down.
	low := max(-64, (alpha+infinity)/eval.Disc-infinity/eval.Disc)
	high := min(64, infinity/eval.Disc-(infinity-beta)/eval.Disc)
	if low >= 64 || high <= -64 {
		return max(-64, min(64, low)) * eval.Disc
	}
	s.solver.Deadline = s.deadline
	score, ok := s.solver.Score(s.ctx, n.mover, n.other, low, high, max(1, min(s.left, 1<<50))*solvedPerNode)
	s.take(s.solver.Nodes() / solvedPerNode)
	s.spent = s.spent || !ok
	return score * eval.Disc
}
