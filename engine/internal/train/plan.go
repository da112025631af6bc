package train

// MaxDepth is the greatest Plan.Depth.
const MaxDepth = 8

// Plan holds the settings of a training. The same Plan gives the same weights on
// any CPU and any number of threads.
type Plan struct {
	Seed  uint64
	Games int // total over all the rounds
	Depth int // depth of the search that plays the games
	// Network trains the network, and not the pattern weights.
	Network bool
}

// BuiltinPlan returns the Plan that made the built-in network, or else the built-in pattern weights.
func BuiltinPlan(network bool) Plan {
	if network {
		return Plan{Seed: 1, Games: networkRounds * 200_000, Depth: 2, Network: true}
	}
	return Plan{Seed: 1, Games: 600_000, Depth: 4}
}

const (
	patternRounds = 12
	networkRounds = 14
	// The network's rounds after its first shallowRounds are played deeperPlies deeper.
	shallowRounds, deeperPlies = 8, 2
)

// networkFit is a fit of the network to the rounds from first up to end.
type networkFit struct {
	first, end, epochs int
	// refines makes it begin with the network of the fit before, and learn the move patterns too.
	refines bool
}

// networkFits are few, since a fit costs as much as a round.
var networkFits = [...]networkFit{
	{end: 2, epochs: 1},
	{end: shallowRounds, epochs: 3},
	{end: 11, epochs: 2, refines: true},
	{first: shallowRounds, end: networkRounds, epochs: 5, refines: true},
}

// Rounds is the number of rounds in the training.
func (p Plan) Rounds() int {
	if p.Network {
		return networkRounds
	}
	return patternRounds
}

// gamesBefore counts the games of all the rounds before round n, which is numbered from 0. The pattern weights' later
// rounds are larger, because they begin from nothing and better weights play more useful games.
func (p Plan) gamesBefore(n int) int {
	if p.Network {
		return p.Games * n / networkRounds
	}
	return n + int(int64(p.Games-patternRounds)*int64(n*n*n)/(patternRounds*patternRounds*patternRounds))
}

func (p Plan) round(n int) round {
	r := round{roundSettings{depth: p.Depth, lambda: 13, exactEmpties: 10}, p.Seed, p.gamesBefore(n), p.gamesBefore(n+1) - p.gamesBefore(n)}
	switch {
	case p.Network && n >= shallowRounds:
		r.depth, r.selective, r.evenOpenings, r.exactEmpties = p.Depth+deeperPlies, true, true, 12
	case p.Network:
		r.exactEmpties = 12
	case n == 0:
		r.depth, r.lambda = 1, 16 // there are no weights yet to search with
	case n < patternRounds/2-1:
		r.depth = min(2, p.Depth)
	}
	return r
}
