package search

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// solvedPerNode is how many solver positions count as one node. They take about as
// long as one evaluation, so a node limit means much the same time in any phase.
const solvedPerNode = 8

// solve asks the endgame solver for the score of n, with the same window and units
// as search.
func (s *Searcher) solve(n node, alpha, beta int) int {
	// Widen the window to whole discs. Adding infinity keeps the dividends positive,
	// so that the divisions round down.
	low := max(-64, (alpha+infinity)/eval.Disc-infinity/eval.Disc)
	high := min(64, infinity/eval.Disc-(infinity-beta)/eval.Disc)
	if low >= 64 || high <= -64 {
		return max(-64, min(64, low)) * eval.Disc
	}
	s.solver.Deadline = s.deadline
	score, ok := s.solver.Score(s.ctx, n.mover, n.other, low, high, max(1, min(s.nodesLeft, 1<<50))*solvedPerNode)
	s.spendMany(s.solver.Nodes() / solvedPerNode)
	s.spent = s.spent || !ok
	return score * eval.Disc
}
