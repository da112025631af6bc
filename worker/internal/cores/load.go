package cores

import (
	"cmp"
	"slices"
	"sync"
)

// Load counts the programs that are kept to each core and have their turn now. Its zero value is ready for use.
type Load struct {
	mu    sync.Mutex
	users map[int]int
}

// Take returns the n of the allowed cores that have the fewest users, in order. Among equals it chooses the preferred.
func (l *Load) Take(n int, allowed, preferred []int) []int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users == nil {
		l.users = map[int]int{}
	}
	cost := func(core int) int {
		if slices.Contains(preferred, core) {
			return 2 * l.users[core]
		}
		return 2*l.users[core] + 1
	}
	taken := slices.SortedFunc(slices.Values(allowed), func(a, b int) int { return cmp.Compare(cost(a), cost(b)) })[:min(n, len(allowed))]
	for _, core := range taken {
		l.users[core]++
	}
	slices.Sort(taken)
	return taken
}

// Return undoes Take.
func (l *Load) Return(taken []int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, core := range taken {
		l.users[core]--
	}
}
