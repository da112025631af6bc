package rating

// Clusters measures how much less a pairing's pairs are worth as evidence because they share openings. Its fields
// are stored in snapshots, so their names must not change.
type Clusters struct {
	Openings []Cluster
	// Pairs counts the pairs. Sum and Squares add up their values, and their values squared.
	Pairs, Sum, Squares float64
	// PairsPairs, PairsSums and SumsSums add up, over Openings, Pairs², Pairs times Sum, and Sum². Used counts the
	// openings that have a pair.
	PairsPairs, PairsSums, SumsSums, Used float64
}

// Cluster counts the pairs of one opening, and sums their values.
type Cluster struct {
	Pairs int32
	Sum   int64
}

// Add counts a pair's value. It reports whether the opening has earlier pairs whose mean is that same value.
func (c *Clusters) Add(opening int, value int64) (asBefore bool) {
	if opening >= len(c.Openings) {
		c.Openings = append(c.Openings, make([]Cluster, opening+1-len(c.Openings))...)
	}
	o := &c.Openings[opening]
	asBefore = o.Pairs > 0 && o.Sum == value*int64(o.Pairs)
	if o.Pairs == 0 {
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

// IndependentShare returns the share of the pairs that counts as independent evidence: the variance of the total if pairs
// were independent, divided by its variance with the opening as the independent unit. The share is 1 until an
// opening recurs, and while there is only one opening or one outcome.
func (c *Clusters) IndependentShare() float64 {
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
