package dispatch

import "github.com/outflank-reversi/outflank/internal/config/spec"

// jobOrder maps the turns of the schedule to the places in which they go out as jobs. The two differ only within a
// repetition of a round robin. The zero value leaves every turn in its place.
//
// The schedule has one engine meet all the others in a row. That suits a field that is too large to keep warm, since
// a pair then starts at most one engine. But each slot needs its own process of that one engine. So a field that every
// worker can keep warm plays in rounds, in which no engine plays twice.
type jobOrder struct {
	pairings []int // by place
	places   []int // by pairing
}

// SetPool says how many of the run's engines every worker can keep warm. It counts from the next repetition.
func (w *Window) SetPool(engines int) { w.pool = engines }

// chooseOrder sets the order of a repetition, if the cursor is at its start.
func (w *Window) chooseOrder() {
	t := &w.score.Run().Spec
	switch {
	case w.cursor%int64(len(w.plan.Pairings)) != 0:
	case len(t.Engines) > w.pool || t.Format == spec.Gauntlet || t.PlannedFromResults():
		w.order = jobOrder{}
	case w.order.places == nil:
		w.order = inRounds(len(t.Engines), w.plan.Between)
	}
}

// inRounds orders the pairings of n engines by the circle method. between gives the index of a pairing.
func inRounds(n int, between func(a, b int) int) jobOrder {
	o := jobOrder{places: make([]int, n*(n-1)/2)}
	add := func(a, b int) {
		pairing := between(a, b)
		o.places[pairing], o.pairings = len(o.pairings), append(o.pairings, pairing)
	}
	circle := n - 1 + n%2 // of an even number, the last engine stays outside
	for round := range circle {
		if circle < n {
			add(round, circle)
		}
		for step := 1; step <= circle/2; step++ {
			add((round+step)%circle, (round+circle-step)%circle)
		}
	}
	return o
}

func (o *jobOrder) turnAt(place int64) int64 { return moveInRepetition(place, o.pairings) }

func (o *jobOrder) placeOf(turn int64) int64 { return moveInRepetition(turn, o.places) }

func moveInRepetition(at int64, to []int) int64 {
	if to == nil {
		return at
	}
	within := at % int64(len(to))
	return at - within + int64(to[within])
}
