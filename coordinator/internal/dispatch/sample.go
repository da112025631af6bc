package dispatch

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/recheck"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// Credit is counted in millionths of a pair, so that fifty times 2% is exactly one.
	wholePair = 1_000_000
	// At most the credit for savedSamples is kept, so that a worker that joins late does not only recheck.
	savedSamples = 4
)

// sampler is the part of a Rechecker that chooses pairs. A sample is one job's result, so that its replay has the
// size and shape of any job. It is drawn by lot from the results since the last sample, after they have come, so that
// no worker can foresee it.
type sampler struct {
	// Each pair that the run counts adds share to credit, and each that is played again takes a wholePair.
	share, credit int64
	// played is the run's count of pairs when credit was last added.
	played int64
	// repeats marks the engines whose games are worth comparing.
	repeats []bool
	// drawn is the result that leads the draw, among results of so many entered pairs. The largest had largest.
	drawn            *sample
	entered, largest int64
	// chosen is a replay that waits for credit.
	chosen *replay
}

type sample struct {
	result wire.Result
	spans  []wire.Span
	pairs  int64
}

func (s *sampler) refund(pairs int) { s.credit += int64(pairs) * wholePair }

func (s *sampler) bothRepeat(span wire.Span) bool {
	return s.repeats[span.Engines[0]] && s.repeats[span.Engines[1]]
}

// consider enters a result into the draw, with a chance in proportion to its job's pairs.
func (r *Rechecker) consider(result wire.Result) {
	j := r.window.out[result.Job]
	if r.share == 0 || j == nil || len(result.Pairs) == 0 || r.isFalse(result.Worker) {
		return
	}
	var pairs int64
	for _, span := range j.spans {
		if r.bothRepeat(span) {
			pairs += span.To - span.From
		}
	}
	r.entered, r.largest = r.entered+pairs, max(r.largest, pairs)
	if pairs > 0 && rand.Int64N(r.entered) < pairs {
		result.Pairs = bytes.Clone(result.Pairs)
		r.drawn = &sample{result, j.spans, pairs}
	}
}

// choose returns the replay of a sample, if the credit allows one and another worker is there to play it.
func (r *Rechecker) choose(available func() []string, ending bool) *replay {
	played := r.window.score.Played()
	r.credit, r.played = min(r.credit+r.share*(played-r.played), savedSamples*max(1, r.largest)*wholePair), played
	affordable := r.credit / wholePair
	if s := r.drawn; r.chosen == nil && s != nil && (affordable >= s.pairs || ending && affordable > 0) &&
		slices.ContainsFunc(available(), func(worker string) bool { return worker != s.result.Worker }) {
		r.chosen, r.drawn, r.entered = r.replayOf(s, affordable), nil, 0
	}
	job := r.chosen
	if job == nil || affordable < int64(len(job.cases)) {
		return nil
	}
	r.chosen = nil
	r.refund(-len(job.cases))
	return job
}

// chooseAgain gives a sample another try, since the worker whose games it has took the replay itself.
func (s *sampler) chooseAgain(job *replay) {
	if job.rounds++; job.rounds < maxRounds {
		s.chosen = job
	}
}

// replayOf returns the replay of at most so many of a sample's pairs, or nil if none can be compared.
func (r *Rechecker) replayOf(s *sample, most int64) *replay {
	var cases []*recheck.Case
	var spans []wire.Span
	engines := r.window.score.Run().Spec.Engines
	_ = paircodec.Each(s.result.Pairs, func(p *referee.Pair, _ []byte) error { // the pairs have been decoded once
		if span := spanOf(s.spans, p); span.To > 0 && r.bothRepeat(span) && recheck.Comparable(p) {
			c := &recheck.Case{Key: p.Key, Rep: p.Rep, Engines: [2]*spec.Engine{&engines[span.Engines[0]], &engines[span.Engines[1]]}}
			c.Start, _ = r.window.plan.Opening(r.openings, nil, p.Key, p.Rep)
			c.Add(s.result.Worker, p)
			cases, spans = append(cases, c), append(spans, span)
		}
		return nil
	})
	if len(cases) == 0 {
		return nil
	}
	count := min(len(cases), int(most))
	from := rand.IntN(len(cases) - count + 1)
	var list spanList
	for _, span := range spans[from : from+count] {
		list.add(span, span.From)
	}
	return &replay{spans: list.list, cases: cases[from : from+count]}
}

// spanOf returns a span of just one pair, or the zero Span if the spans lack it.
func spanOf(spans []wire.Span, p *referee.Pair) wire.Span {
	for _, span := range spans {
		if span.Key == p.Key && span.From <= p.Rep && p.Rep < span.To {
			span.From, span.To = p.Rep, p.Rep+1
			return span
		}
	}
	return wire.Span{}
}
