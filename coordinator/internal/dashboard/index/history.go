package index

import (
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// maxTrends is how many of the leaders have their ratings plotted.
	maxTrends = 8
	// Rating a field costs the cube of its size, so a larger field gets fewer points, and a field above
	// largeField none.
	smallField, manyPoints = 50, 64
	largeField, fewPoints  = 300, 12
)

// history has the ratings after every stride pairs. When it has more than `most` points, it drops every
// other point and doubles the stride.
type history struct {
	points []point
	most   int
	stride int64
}

type point struct {
	pairs  int64
	elo    map[string]*float64
	llr    float64
	screen api.Forecast
}

func newHistory(engines int, pairs int64) history {
	h := history{stride: 1}
	if engines <= smallField {
		h.most = manyPoints
	} else if engines <= largeField {
		h.most = fewPoints
	}
	for h.most > 0 && pairs/h.stride > int64(h.most) {
		h.stride *= 2
	}
	return h
}

func pointOf(r *report.Report) point {
	p := point{pairs: r.Games / 2, elo: map[string]*float64{}}
	for _, s := range r.Standings {
		p.elo[s.Name] = s.Elo
	}
	if r.SPRT != nil {
		p.llr = r.SPRT.LLR
	} else if s := r.Screen; s != nil {
		p.screen = api.Forecast{Discs: s.Discs, Low: s.Low, High: s.High}
	}
	return p
}

func (h *history) update(ix *Index) {
	if h.most == 0 || ix.score.Pairs < int64(len(h.points)+1)*h.stride {
		return
	}
	// A sequential test can count many waiting pairs at once, so one point may stand for several strides.
	for p := pointOf(ix.Reporter().Brief()); ix.score.Pairs >= int64(len(h.points)+1)*h.stride; {
		h.points = append(h.points, p)
		if len(h.points) > h.most {
			for i := range len(h.points) / 2 {
				h.points[i] = h.points[2*i+1]
			}
			h.points, h.stride = h.points[:len(h.points)/2], 2*h.stride
		}
	}
}

// rating returns an engine's Elo, relative to the anchor if one is named. It is nil if either has no
// rating.
func (p point) rating(engine, anchor string) *float64 {
	if elo := p.elo[engine]; anchor == "" || elo == nil {
		return elo
	} else if zero := p.elo[anchor]; zero != nil {
		return new(math.Round(100*(*elo-*zero))/100 + 0)
	}
	return nil
}

// History returns the leaders' ratings as the games came in. The anchor may be empty.
func (ix *Index) History(anchor string) api.History {
	now := ix.Reporter().Brief()
	points := slices.CompactFunc(append(slices.Clone(ix.history.points), pointOf(now)), func(a, b point) bool { return a.pairs == b.pairs })
	h := api.History{Games: []int64{}, Engines: []api.Trend{}}
	for _, s := range now.Standings[:min(maxTrends, len(now.Standings))] {
		h.Engines = append(h.Engines, api.Trend{Name: s.Name})
	}
	for _, p := range points {
		h.Games = append(h.Games, 2*p.pairs)
		if now.SPRT != nil {
			h.LLR = append(h.LLR, p.llr)
		} else if now.Screen != nil {
			h.Screen = append(h.Screen, p.screen)
		}
		for i, trend := range h.Engines {
			h.Engines[i].Elo = append(trend.Elo, p.rating(trend.Name, anchor))
		}
	}
	return h
}
