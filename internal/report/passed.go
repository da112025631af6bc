package report

import "github.com/outflank-reversi/outflank/internal/stats/sprt"

// Passed reports whether the run has finished and, if it is a sequential test, has accepted H1 in a way that forfeits
// could not have decided. Only such a run starts the config of its key then.
func (p Progress) Passed() bool {
	return p.State == Finished && (p.SPRT == nil || p.SPRT.Verdict == sprt.H1 && !p.SPRT.ForfeitsCouldDecide)
}
