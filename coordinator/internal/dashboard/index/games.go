package index

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Location is a game, and where the log has the rest of it.
type Location struct {
	api.GameLine
	Position uint64
	Key      spec.Key
	Rep      int64
	Game     int
}

// Games finds those that pass a filter.
func (g *Index) Games(f api.Filter, w api.Window) (api.Page[Location], error) {
	page := api.Cut([]Location{}, w)
	err := g.each(f, w.Newest, func(row, game int) {
		if w.Has(page.Total) {
			page.Items = append(page.Items, g.locate(row, game))
		}
		page.Total++
	})
	return page, err
}

// Sample takes up to so many games from the pairings in turn. If not all get a turn,
// those among so many leaders go first, and then those nearest in the standings.
func (g *Index) Sample(games, leaders int) (sample []Location) {
	pairings, ranks := g.score.Plan().Pairings, make([]int, len(g.rowsByEngine))
	for rank, engine := range g.ranking() {
		ranks[engine] = rank
	}
	var met [][]int // each pairing's first rows
	places, horizon := make([]int32, len(pairings)), g.repLimit()
	for at, r := range g.rows {
		if r.rep >= horizon {
			continue
		} else if places[r.pairing] == 0 {
			met = append(met, nil)
			places[r.pairing] = int32(len(met))
		}
		if first := &met[places[r.pairing]-1]; 2*len(*first) < games {
			*first = append(*first, at)
		}
	}
	order := func(first []int) int {
		engines := pairings[g.rows[first[0]].pairing].Engines
		upper, lower := min(ranks[engines[0]], ranks[engines[1]]), max(ranks[engines[0]], ranks[engines[1]])
		return (min(1, lower/leaders)*len(ranks)+lower-upper)*len(ranks) + upper
	}
	slices.SortFunc(met, func(a, b []int) int { return order(a) - order(b) })
	for turn := 0; turn < games && len(sample) < games; turn++ {
		for _, first := range met {
			if turn/2 < len(first) && len(sample) < games {
				sample = append(sample, g.locate(first[turn/2], turn%2))
			}
		}
	}
	slices.SortFunc(sample, func(a, b Location) int { return a.Number - b.Number })
	return sample
}

// Game finds one by its id.
func (g *Index) Game(id string) (Location, error) {
	var key spec.Key
	var rep uint32
	var letter rune
	_, err := fmt.Sscanf(id, "%16x-%d%c", &key, &rep, &letter)
	if pairing, ok := g.score.Plan().Index(key); err == nil && ok && (letter == 'a' || letter == 'b') && rep < g.repLimit() {
		at := slices.IndexFunc(g.rows, func(r row) bool { return r.rep == rep && r.pairing == uint32(pairing) })
		if game := int(letter - 'a'); at >= 0 && key.GameID(int64(rep), game) == id {
			return g.locate(at, game), nil
		}
	}
	return Location{}, api.NotFound("tournament %q has no game %.70q, or not yet", g.Run().Spec.Name, id)
}

func (g *Index) locate(at, game int) Location {
	r, engines := &g.rows[at], g.Run().Spec.Engines
	p := g.score.Plan().Pairings[r.pairing]
	return Location{
		api.GameLine{
			ID: p.Key.GameID(int64(r.rep), game), Number: 2*at + game + 1, Black: engines[p.Engines[game]].Name, White: engines[p.Engines[1-game]].Name,
			Opening: g.openings[r.opening], Result: float64(r.halves(game)) / 2, Margin: int(r.margins[game]), Termination: r.terminations[game].String(),
		},
		g.positionOf(at), p.Key, int64(r.rep), game,
	}
}
