package screen

import (
	"context"
	"math"

	"github.com/outflank-reversi/outflank/engine"
)

// Judge fills in Values and Exact of a pair's disagreements, whose moves must be
// legal. One that is listed twice is judged once. The values depend on the position
// and the moves alone. Judge fails only if ctx ends.
func Judge(ctx context.Context, all []Disagreement) error {
	judged := make(map[Disagreement]Disagreement, len(all))
	for i, d := range all {
		key := Disagreement{Position: d.Position, Moves: d.Moves}
		if _, ok := judged[key]; !ok {
			judged[key] = value(ctx, key)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		all[i] = judged[key]
	}
	return nil
}

func value(ctx context.Context, d Disagreement) Disagreement {
	for _, j := range engine.Judge(ctx, d.Position, engine.Limit{Depth: 6}) {
		for i, move := range d.Moves {
			if j.Move == move {
				d.Values[i], d.Exact = Centidiscs(math.Round(100*j.Discs)), j.Exact
			}
		}
	}
	return d
}
