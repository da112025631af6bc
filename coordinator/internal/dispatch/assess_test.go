package dispatch

import (
	"maps"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAFailedBuildWaitsForTheWorkersThatAreStillBuilding(t *testing.T) {
	offer := func(failed, building int) (o wire.Offer) {
		if failed >= 0 {
			o.Broken = map[int]wire.StartFailure{failed: {Cause: "why", Step: wire.StepBuild}}
		}
		if building >= 0 {
			o.Preparing = map[int]wire.Step{building: wire.StepBuild}
		}
		return o
	}
	for name, c := range map[string]struct {
		offers              []wire.Offer
		preparing, obstacle string
		unstartable         []int
	}{
		"all build":        {[]wire.Offer{offer(-1, 0), offer(-1, 0)}, `building engine "a" on worker w, and on 1 more`, "", nil},
		"one is ready":     {[]wire.Offer{offer(-1, 0), offer(0, -1), {}}, "", "", nil},
		"one is slow":      {[]wire.Offer{offer(0, -1), offer(-1, 0)}, `building engine "a" on worker w`, "", nil},
		"all have failed":  {[]wire.Offer{offer(0, -1), offer(0, 1)}, `building engine "b" on worker w`, "", []int{0}},
		"played elsewhere": {[]wire.Offer{offer(2, -1)}, "", `engine "c" did not build on worker w: why`, nil},
		"no such engine":   {[]wire.Offer{offer(-1, 9)}, "", "", nil},
	} {
		w := newWindow(2, "abc")
		w.score.Engines[2].Games = 2
		var workers []Worker
		for _, o := range c.offers {
			workers = append(workers, Worker{Heartbeat: wire.Heartbeat{Name: "w", Slots: 1, Offers: map[string]wire.Offer{"id": o}}})
		}
		a := Assess(w.score.Run(), w.score, "id", workers)
		check.Equal(t, name, []any{a.Preparing, a.Obstacle, slices.Sorted(maps.Keys(a.Unstartable))}, []any{c.preparing, c.obstacle, c.unstartable})
	}
}
