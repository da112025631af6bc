package rating

// Clusters measures how much less a pairing's pairs are worth as evidence
// because they share openings. Its fields are sums that go into snapshots.
type Clusters struct {
	Openings []Cluster
	// These are over pairs,
	Pairs, Sum, Squares float64
	// and these over openings: of pairs², of pairs times sum, and of sum².
	PairsPairs, PairsSums, SumsSums, Used float64
}

// Cluster is the pairs of one opening.
type Cluster struct {
	Pairs int32
	Sum   int64
}

// Add counts a pair's value. It reports whether that was the mean of the opening's earlier pairs.
func (c *Clusters) Add(opening int, value int64) (asBefore bool) {
	if opening >= len(c.Openings) {
		c.Openings = append(c.Openings, make([]Cluster, opening+1-len(c.Openings))...)
	}
	o := &c.Openings[opening]
	if asBefore = o.Pairs > 0 && o.Sum == value*int64(o.Pairs); o.Pairs == 0 {
		c.Used++
	}
	x, pairs, sum := float64(value), float64(o.Pairs), float64(o.Sum)
	c.Pairs, c.Sum, c.Squares = c.Pairs+1, c.Sum+x, c.Squares+x*x
	c.PairsPairs += 2*pairs + 1
	c.PairsSums += pairs*x + sum + x
	c.SumsSums += 2*sum*x + x*x
	o.Pairs, o.Sum = o.Pairs+1, o.Sum+value
	return asBefore
}

// Share is the variance of the total if pairs were independent, over that with
// the opening as the independent unit. It is 1 until an opening recurs, and
// where there is no second opening or outcome to compare with.
func (c *Clusters) Share() float64 {
	if c.Used == c.Pairs || c.Used < 2 {
		return 1
	}
	mean := c.Sum / c.Pairs
	independent := (c.Squares - mean*c.Sum) * c.Pairs / (c.Pairs - 1)
	clustered := (c.SumsSums - 2*mean*c.PairsSums + mean*mean*c.PairsPairs) * c.Used / (c.Used - 1)
	if independent <= 0 {
		return 1
	}
	return independent / max(independent, clustered)
}
