package gauge

import (
	"math"

	"github.com/outflank-reversi/outflank/engine"
)

// levelRatings is the Elo of each level from 1, with the built-in random at 0. It is measured with
// configs/levels.yaml.
var levelRatings = [engine.Levels]float64{520, 838, 1132, 1384, 1646, 1973, 2243, 2456, 2730, 2917, 3100, 3320}

// nearestLevel returns the level whose rating is closest to elo.
func nearestLevel(elo float64) (level int) {
	for i, rating := range levelRatings {
		if level == 0 || math.Abs(rating-elo) < math.Abs(levelRatings[level-1]-elo) {
			level = i + 1
		}
	}
	return level
}
