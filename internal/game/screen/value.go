package screen

import (
	"context"
	"math"

	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// effort is the same in every phase. A judge favours an engine that searches as deep as
// it does, so a cheaper one in the opening gets the sign wrong for stronger engines.
var effort = judge.Effort{Depth: 10, Solve: 16}

// Judge fills in Values and Exact of a pair's disagreements. One that is listed twice
// is judged once. The values depend on the position and the moves alone. Judge fails
// only for an illegal move, or if ctx ends.
func Judge(ctx context.Context, all []Disagreement) error {
	judged := make(map[Disagreement]Disagreement, len(all))
	for i, d := range all {
		key := Disagreement{Position: d.Position, Moves: d.Moves}
		if _, ok := judged[key]; !ok {
			first, second, err := judge.Two(ctx, d.Position, d.Moves[0], d.Moves[1], effort)
			if err != nil {
				return err
			}
			d.Values, d.Exact = [2]Centidiscs{centidiscs(first), centidiscs(second)}, first.Exact && second.Exact
			judged[key] = d
		}
		all[i] = judged[key]
	}
	return nil
}

func centidiscs(v judge.Value) Centidiscs { return Centidiscs(math.Round(100 * v.Discs)) }
