package index

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Location is a game's line in a list, and where the log has the whole game.
type Location struct {
	api.GameLine
	Position uint64
	Key      spec.Key
	Rep      int64
	Game     int
}

// Games returns a page of the games that pass a filter.
func (ix *Index) Games(f api.Filter, w api.Window) (api.Page[Location], error) {
	page := api.PageOf([]Location{}, w)
	err := ix.each(f, order(w.Newest), func(row, game int) {
		if w.Contains(page.Total) {
			page.Items = append(page.Items, ix.locate(row, game))
		}
		page.Total++
	})
	return page, err
}

// Sample picks up to so many games, from each pairing in turn. If there are too many pairings for that,
// the pairings among the first `leaders` engines go first, and then those whose engines are nearest in the
// standings.
func (ix *Index) Sample(games, leaders int) (sample []Location) {
	pairings, ranks := ix.score.Plan().Pairings, make([]int, len(ix.rowsByEngine))
	for rank, engine := range ix.ranking() {
		ranks[engine] = rank
	}
	var met [][]int // each pairing's first rows
	places := make([]int32, len(pairings))
	for at, r := range ix.countedRows(allEngines, oldestFirst) {
		if places[r.pairing] == 0 {
			met = append(met, nil)
			places[r.pairing] = int32(len(met))
		}
		if first := &met[places[r.pairing]-1]; 2*len(*first) < games {
			*first = append(*first, at)
		}
	}
	priority := func(first []int) int {
		engines := pairings[ix.rows[first[0]].pairing].Engines
		upper, lower := min(ranks[engines[0]], ranks[engines[1]]), max(ranks[engines[0]], ranks[engines[1]])
		return (min(1, lower/leaders)*len(ranks)+lower-upper)*len(ranks) + upper
	}
	slices.SortFunc(met, func(a, b []int) int { return priority(a) - priority(b) })
	for turn := 0; turn < games && len(sample) < games; turn++ {
		for _, first := range met {
			if turn/2 < len(first) && len(sample) < games {
				sample = append(sample, ix.locate(first[turn/2], turn%2))
			}
		}
	}
	slices.SortFunc(sample, func(a, b Location) int { return a.Number - b.Number })
	return sample
}

// Game finds a game by its id.
func (ix *Index) Game(id string) (Location, error) {
	var key spec.Key
	var rep uint32
	var letter rune
	_, err := fmt.Sscanf(id, "%16x-%d%c", &key, &rep, &letter)
	pairing, known := ix.score.Plan().Index(key)
	game := int(letter - 'a')
	if err == nil && known && (game == 0 || game == 1) && key.GameID(int64(rep), game) == id {
		for at, r := range ix.countedRows(allEngines, oldestFirst) {
			if r.rep == rep && r.pairing == uint32(pairing) {
				return ix.locate(at, game), nil
			}
		}
	}
	if run := ix.Run(); run.State.Over() {
		return Location{}, api.NotFound("tournament %q has no game %.70q, and its run has ended", run.Spec.Name, id)
	}
	return Location{}, api.NotFound("tournament %q has no game %.70q, or not yet", ix.Run().Spec.Name, id)
}

func (ix *Index) locate(at, game int) Location {
	r, engines := &ix.rows[at], ix.Run().Spec.Engines
	p := ix.score.Plan().Pairings[r.pairing]
	return Location{
		api.GameLine{
			ID: p.Key.GameID(int64(r.rep), game), Number: 2*at + game + 1, Black: engines[p.Engines[game]].Name, White: engines[p.Engines[1-game]].Name,
			Opening: ix.openings[r.opening], Result: float64(r.halves(game)) / 2, Margin: int(r.margins[game]), Termination: r.terminations[game].String(),
		},
		ix.positionOf(at), p.Key, int64(r.rep), game,
	}
}
