package tournament

import (
	"slices"
	"sort"
)

// Done is a set of repetitions: all below a watermark, and a few ranges above
// it. Each gap is a job that is still out, which bounds their number.
type Done struct {
	Watermark int64
	Ahead     [][2]int64 // sorted, apart, each from its first to past its last
}

// Has reports whether rep is in the set.
func (d *Done) Has(rep int64) bool {
	if rep < d.Watermark {
		return true
	}
	i := d.reaching(rep + 1)
	return i < len(d.Ahead) && d.Ahead[i][0] <= rep
}

// reaching finds the first range that ends at or after end.
func (d *Done) reaching(end int64) int {
	return sort.Search(len(d.Ahead), func(i int) bool { return d.Ahead[i][1] >= end })
}

// Add reports whether rep was new.
func (d *Done) Add(rep int64) bool {
	if d.Has(rep) {
		return false
	}
	switch i := d.reaching(rep); {
	case rep == d.Watermark:
		if d.Watermark++; len(d.Ahead) > 0 && d.Ahead[0][0] == d.Watermark {
			d.Watermark = d.Ahead[0][1]
			d.Ahead = slices.Delete(d.Ahead, 0, 1)
		}
	case i == len(d.Ahead) || d.Ahead[i][0] > rep+1:
		d.Ahead = slices.Insert(d.Ahead, i, [2]int64{rep, rep + 1})
	case d.Ahead[i][0] == rep+1:
		d.Ahead[i][0] = rep
	case i+1 < len(d.Ahead) && d.Ahead[i+1][0] == rep+1:
		d.Ahead[i][1] = d.Ahead[i+1][1]
		d.Ahead = slices.Delete(d.Ahead, i+1, i+2)
	default:
		d.Ahead[i][1]++
	}
	return true
}
