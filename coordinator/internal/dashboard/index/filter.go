package index

import (
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

// compiledFilter is a filter turned into tables, so that a million games pass in milliseconds.
type compiledFilter struct {
	// sides has the filter's engine's place in each pairing, 0 without an engine, or -1 to leave it out.
	sides        []int8
	openings     []bool // nil for all
	terminations [referee.Terminations]bool
	// results is by the side's colour, and then by Black's half points.
	results [2][3]bool
	horizon uint32
}

func (r *row) halves(game int) int { return referee.Halves(int(r.margins[game])) }

// EngineNamed finds an engine's place in the config.
func (g *Index) EngineNamed(name string) (int, error) {
	at := slices.IndexFunc(g.Run().Spec.Engines, func(e spec.Engine) bool { return e.Name == name })
	if at < 0 {
		return at, api.NotFound("tournament %q has no engine %.70q", g.Run().Spec.Name, name)
	}
	return at, nil
}

func (g *Index) compile(f api.Filter) (*compiledFilter, error) {
	s := &compiledFilter{horizon: g.repLimit()}
	if f.Engine == "" && (f.Opponent != "" || f.Result == api.Win || f.Result == api.Loss) {
		return nil, input.Errorf("an opponent, a win and a loss are some engine's; name that with engine")
	}
	for t := range referee.Terminations {
		s.terminations[t] = g.hasTermination[t] && (f.Termination == "" || f.Termination == t.String() || f.Termination == api.Forfeit && t.Forfeit())
	}
	for colour := range s.results {
		for black, result := range []string{api.White, api.Draw, api.Black} {
			own := []string{api.Loss, api.Draw, api.Win}[black+colour*(2-2*black)]
			s.results[colour][black] = f.Result == "" || f.Result == result || f.Result == own
		}
	}
	if f.Opening != "" {
		s.openings = make([]bool, len(g.openings))
		for i, name := range g.openings {
			s.openings[i] = strings.HasPrefix(name, f.Opening)
		}
	}
	var err error
	s.sides, err = g.sides(f)
	return s, err
}

func (g *Index) sides(f api.Filter) ([]int8, error) {
	pairings := g.score.Plan().Pairings
	sides := make([]int8, len(pairings))
	if f.Engine == "" {
		return sides, nil
	}
	engine, err := g.EngineNamed(f.Engine)
	opponent := -1
	if err == nil && f.Opponent != "" {
		opponent, err = g.EngineNamed(f.Opponent)
	}
	for i, p := range pairings {
		side := slices.Index(p.Engines[:], engine)
		if side >= 0 && opponent >= 0 && p.Engines[1-side] != opponent {
			side = -1
		}
		sides[i] = int8(side)
	}
	return sides, err
}

// each visits the games that pass a filter, in the order of storing or its reverse.
func (g *Index) each(f api.Filter, newest bool, visit func(row, game int)) error {
	s, err := g.compile(f)
	if err != nil || !slices.Contains(s.terminations[:], true) {
		return err
	}
	var own []uint32
	rows := len(g.rows)
	if f.Engine != "" {
		engine, _ := g.EngineNamed(f.Engine) // the sieve has found it
		own, rows = g.rowsByEngine[engine], len(g.rowsByEngine[engine])
	}
	n, step, first := 0, 1, 0
	if newest {
		n, step, first = rows-1, -1, 1
	}
	for ; n >= 0 && n < rows; n += step {
		at := n
		if own != nil {
			at = int(own[n])
		}
		r := &g.rows[at]
		side := int(s.sides[r.pairing])
		if side < 0 || r.rep >= s.horizon || s.openings != nil && !s.openings[r.opening] {
			continue
		}
		for _, game := range [2]int{first, 1 - first} {
			if colour := side ^ game; s.terminations[r.terminations[game]] && s.results[colour][r.halves(game)] {
				visit(at, game)
			}
		}
	}
	return nil
}
