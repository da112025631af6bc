package index

import (
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// compiledFilter is a filter turned into tables, so that a million games are checked in milliseconds.
type compiledFilter struct {
	// sides has, by pairing, the place in it of the filter's engine. That is 0 if the filter names no
	// engine, and -1 if the pairing is left out.
	sides        []int8
	openings     []bool // nil if every opening passes
	terminations [referee.Terminations]bool
	// results says which results pass, by the colour of the filter's engine and then by Black's half
	// points.
	results [2][3]bool
}

func (r *row) halves(game int) int { return referee.Halves(int(r.margins[game])) }

// EngineNamed returns an engine's index in the config, or an api.Missing error.
func (ix *Index) EngineNamed(name string) (int, error) {
	at := slices.IndexFunc(ix.Run().Spec.Engines, func(e spec.Engine) bool { return e.Name == name })
	if at < 0 {
		return at, api.NotFound("tournament %q has no engine %.70q", ix.Run().Spec.Name, name)
	}
	return at, nil
}

func (ix *Index) compile(f api.Filter) (*compiledFilter, error) {
	s := new(compiledFilter)
	if err := f.Check(); err != nil {
		return nil, err
	}
	for t := range referee.Terminations {
		s.terminations[t] = ix.hasTermination[t] && (f.Termination == "" || f.Termination == t.String() || f.Termination == api.Forfeit && t.Forfeit())
	}
	for colour, name := range []string{api.Black, api.White} {
		if f.Colour != "" && f.Colour != name {
			continue
		}
		for black, result := range []string{api.White, api.Draw, api.Black} {
			own := []string{api.Loss, api.Draw, api.Win}[black+colour*(2-2*black)]
			s.results[colour][black] = f.Result == "" || f.Result == result || f.Result == own
		}
	}
	if f.Opening != "" {
		s.openings = make([]bool, len(ix.openings))
		for i, name := range ix.openings {
			s.openings[i] = strings.HasPrefix(name, f.Opening)
		}
	}
	var err error
	s.sides, err = ix.sides(f)
	return s, err
}

func (ix *Index) sides(f api.Filter) ([]int8, error) {
	pairings := ix.score.Plan().Pairings
	sides := make([]int8, len(pairings))
	if f.Engine == "" {
		return sides, nil
	}
	engine, err := ix.EngineNamed(f.Engine)
	opponent := -1
	if err == nil && f.Opponent != "" {
		opponent, err = ix.EngineNamed(f.Opponent)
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

// each visits the games that pass a filter.
func (ix *Index) each(f api.Filter, order order, visit func(row, game int)) error {
	s, err := ix.compile(f)
	if err != nil || !slices.Contains(s.terminations[:], true) {
		return err
	}
	engine, first := allEngines, 0
	if f.Engine != "" {
		engine, _ = ix.EngineNamed(f.Engine) // compile has checked the name
	}
	if order == newestFirst {
		first = 1
	}
	for at, r := range ix.countedRows(engine, order) {
		side := int(s.sides[r.pairing])
		if side < 0 || s.openings != nil && !s.openings[r.opening] {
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
