package report

import "github.com/outflank-reversi/outflank/internal/stats/rating"

// EloText writes a rating or a lead with its 95% interval, within a sentence.
func EloText(e rating.Estimate) string {
	switch {
	case e.Elo != nil:
		return signedElo(*e.Elo) + " Elo (" + intervalText(e) + ")"
	case e.Low != nil || e.High != nil:
		return "Elo " + intervalText(e)
	}
	return "no Elo"
}
