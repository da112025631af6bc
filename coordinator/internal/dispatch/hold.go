package dispatch

import (
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// holds is what a Window knows of the engines that are busy on every worker.
type holds struct {
	held map[int]string
	// allHeld means that no pairing is left, and skipped that pairs before the cursor have been left out.
	allHeld, skipped bool
	// asked is as far as the cursor had come before it went back for such pairs.
	asked int64
}

// Hold gives out no pairs of the busy engines, until a later call leaves them out. Other pairings go on.
func (w *Window) Hold(busy map[int]string) {
	if maps.EqualFunc(w.held, busy, func(_, _ string) bool { return true }) {
		return
	}
	w.held = busy
	w.allHeld = !slices.ContainsFunc(w.plan.Pairings, func(p schedule.Pairing) bool { return w.score.Run().Plays(p) && !w.isHeld(p.Engines) })
	if w.skipped {
		// The order within a repetition may be another next time, so a begun one counts in full.
		pairings := int64(len(w.plan.Pairings))
		w.asked = max(w.asked, (w.cursor+pairings-1)/pairings*pairings)
		w.cursor, w.skipped = w.score.FirstOpenTurn(), false
		clear(w.gathered)
	}
}

func (w *Window) isHeld(engines [2]int) bool {
	_, first := w.held[engines[0]]
	_, second := w.held[engines[1]]
	return first || second
}

// skip reports whether a pair must be left out for now. The cursor comes back for it.
func (w *Window) skip(engines [2]int) bool {
	held := w.isHeld(engines)
	w.skipped = w.skipped || held
	return held
}

func (w *Window) withoutHeld(spans []wire.Span) []wire.Span {
	return slices.DeleteFunc(spans, func(span wire.Span) bool { return w.skip(span.Engines) })
}

// pending has the spans that are out or about to go out again, by pairing.
type pending map[spec.Key][]wire.Span

// pendingAhead returns nil unless the cursor has gone back or jobs were inherited, since only then can it meet such a span.
func (w *Window) pendingAhead() pending {
	if w.cursor >= max(w.asked, w.inheritedUntil) {
		return nil
	}
	found := pending{}
	for _, j := range slices.AppendSeq(slices.Clone(w.planned), maps.Values(w.out)) {
		for _, span := range j.spans {
			found[span.Key] = append(found[span.Key], span)
		}
	}
	return found
}

func (p pending) has(key spec.Key, rep int64) bool {
	return slices.ContainsFunc(p[key], func(span wire.Span) bool { return span.From <= rep && rep < span.To })
}
