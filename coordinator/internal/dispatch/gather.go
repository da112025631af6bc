package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// pairsAtOnce is how many of a pairing's pairs it takes to give its engines all the games that they can play at once.
func (w *Window) pairsAtOnce(pairing [2]int) int64 {
	engines := w.score.Run().Spec.Engines
	return int64(max(engines[pairing[0]].GamesAtOnce(), engines[pairing[1]].GamesAtOnce())+1) / 2
}

// gather holds back a pair of a pairing that plays many games at once, since the schedule goes across all pairings
// in turn. It plans a job of that pairing alone once it has enough, in whole sets of games.
func (w *Window) gather(p schedule.Pairing, span wire.Span, rep, most int64) {
	held := w.gathered[p.Key]
	if held == nil {
		held = new(spanList)
		w.gathered[p.Key] = held
	}
	held.add(span, rep)
	set := w.pairsAtOnce(p.Engines)
	if next := held.pairs + set; held.pairs%set != 0 || next <= most && time.Duration(next)*w.cost(p) <= jobTime {
		return
	}
	delete(w.gathered, p.Key)
	w.planned = append(w.planned, &job{spans: held.list})
}

// releaseGathered queues the pairs that are held back, when the schedule has no more to add to them.
func (w *Window) releaseGathered() {
	for _, key := range slices.Sorted(maps.Keys(w.gathered)) {
		w.planned = append(w.planned, &job{spans: w.gathered[key].list})
	}
	clear(w.gathered)
}
