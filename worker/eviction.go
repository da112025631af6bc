package worker

// leastNeeded returns the index of the idle player to close first. Of the players of the run that has been idle
// longest, it is the one that is likely to be needed last. Closing the oldest would be the worst choice in a round
// robin, where that engine is the next to play. The caller must hold p.mu.
func (p *playerPool) leastNeeded() int {
	a := p.idle[0].assignment
	found, longest := 0, -1
	for i, idle := range p.idle {
		if idle.assignment != a {
			continue
		}
		wait := untilNeeded(idle.engine, a.lastPairing, len(a.engines))
		if a.players[idle.engine] > 1 {
			wait = untilNeededTwice(idle.engine, a.lastPairing, len(a.engines))
		}
		if wait > longest {
			found, longest = i, wait
		}
	}
	return found
}

// untilNeeded ranks an engine, one of n, by how soon it plays after the given pairing. It expects the order of a
// round robin, where engine 0 meets each later engine, then engine 1 does, and so on, over and over. That suits a
// gauntlet too. In any other order a wrong guess costs only a start.
func untilNeeded(engine int, after [2]int, n int) int {
	leader, other := min(after[0], after[1]), max(after[0], after[1])
	switch {
	case engine > other, engine == leader && other < n-1:
		return leader*n + engine
	case engine > leader:
		return (leader+1)*n + engine
	}
	return n*n + engine
}

// untilNeededTwice is untilNeeded for an engine's second player, which has work only while that engine meets each
// later one, on several slots at once.
func untilNeededTwice(engine int, after [2]int, n int) int {
	if engine < min(after[0], after[1]) {
		engine += n
	}
	return engine*n + n - 1
}
