package gauge

import (
	"math"

	"github.com/outflank-reversi/outflank/engine"
)

// Ratings is the scale: the Elo of each level from 1, with random at 0. It is
// measured by configs/levels.yaml, and must be again whenever search changes.
var Ratings = [engine.Levels]float64{520, 838, 1132, 1384, 1646, 1973, 2243, 2456, 2730, 2917}

// Nearest gives the level whose rating is closest.
func Nearest(elo float64) (level int) {
	for i, rating := range Ratings {
		if level == 0 || math.Abs(rating-elo) < math.Abs(Ratings[level-1]-elo) {
			level = i + 1
		}
	}
	return level
}
