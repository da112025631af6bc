package report

import "github.com/outflank-reversi/outflank/internal/stats/sprt"

// Passed reports whether the run has finished and, if it is a sequential test, has accepted H1 in a way that forfeits
// could not have decided. A screen must likewise forecast better. Only such a run starts the config of its key then.
func (p Progress) Passed() bool {
	return p.State == Finished && (p.SPRT == nil || p.SPRT.Verdict == sprt.H1 && !p.SPRT.ForfeitsCouldDecide) && (p.Screen == nil || p.Screen.Passed())
}

// FinalVerdict returns the verdict of a sequential test or a screen that has finished, or else "".
func (p Progress) FinalVerdict() (verdict string, forfeitsCouldDecide bool) {
	switch {
	case p.State != Finished:
	case p.SPRT != nil:
		return p.SPRT.Verdict, p.SPRT.ForfeitsCouldDecide
	case p.Screen != nil:
		return p.Screen.Verdict, p.Screen.ForfeitsCouldDecide
	}
	return "", false
}

// Finding says in a sentence what FinalVerdict means for the tested engine. It is empty if there is no verdict.
func (p Progress) Finding(engine, opponent string) string {
	if verdict, _ := p.FinalVerdict(); verdict == "" {
		return ""
	} else if p.Screen != nil {
		return p.Screen.Sentence(engine, opponent)
	}
	return p.SPRT.Sentence(engine, opponent)
}
