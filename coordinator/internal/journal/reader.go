package journal

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Reader reads the games of any run of one tournament, up to a fixed position of the log. Any goroutine
// may use a Reader while more is appended.
type Reader struct {
	log  *Log
	id   string
	last uint64
}

// Reader returns a Reader that stops at the State's present last entry.
func (s *State) Reader() Reader { return Reader{s.log, s.id, s.last.Position} }

// Last returns the position at which the Reader stops.
func (r Reader) Last() uint64 { return r.last }

// end returns the position at which a run stops taking games, which is where the next run starts.
func (r Reader) end(run *tournament.Run) uint64 { return cmp.Or(run.Until, r.last) }

// Whole returns a run with its engines, which it reads from the run's events if the run is Trimmed.
func (r Reader) Whole(ctx context.Context, run *tournament.Run) (*tournament.Run, error) {
	if !run.Trimmed() {
		return run, nil
	}
	var alone tournament.History
	err := r.log.scan(ctx, r.id, run.From, run.Until, func(e Entry) error {
		return e.readEvent(func(event tournament.Event) (err error) {
			alone, err = alone.Apply(event, e.Position)
			return err
		})
	})
	if err != nil {
		return nil, err
	} else if len(alone) == 0 || alone[0].From != run.From {
		return nil, r.log.explainLoss(ctx, r.id, run.From)
	}
	return run.WithEnginesOf(alone[0]), nil
}

// Score adds up a run's games from the start of the log.
func (r Reader) Score(ctx context.Context, run *tournament.Run) (*scoring.Score, error) {
	run, err := r.Whole(ctx, run)
	if err != nil {
		return nil, err
	}
	score := scoring.New(run)
	_, err = r.Since(ctx, run, 0, func(from scoring.Origin, p *referee.Pair) { score.Add(p, from) })
	return score, err
}

// Since visits, in the order of the log, the pairs after a position that may belong to a run. It returns
// the position that it has reached, even when it fails.
func (r Reader) Since(ctx context.Context, run *tournament.Run, position uint64, visit func(scoring.Origin, *referee.Pair)) (uint64, error) {
	err := r.log.scan(ctx, r.id, max(position, run.GamesAfter())+1, r.end(run), func(e Entry) error {
		err := e.readPairs(func(from scoring.Origin, p *referee.Pair, _ []byte) { visit(from, p) })
		if err == nil {
			position = e.Position
		}
		return err
	})
	return position, err
}

// Began returns the time at which a run started.
func (r Reader) Began(ctx context.Context, run *tournament.Run) (time.Time, error) {
	msg, err := r.log.next(ctx, wire.LogPrefix+r.id, run.From)
	if err != nil {
		return time.Time{}, fmt.Errorf("reading the log: %w", err)
	}
	return entryOf(msg).Written, nil
}

// At visits the pairs of the entry at a log position.
func (r Reader) At(ctx context.Context, position uint64, visit func(scoring.Origin, *referee.Pair)) error {
	var msg *jetstream.RawStreamMsg
	var err error
	broker.Confirm(ctx, r.log.js, func() bool {
		msg, err = r.log.next(ctx, wire.LogPrefix+r.id, position)
		return errors.Is(err, jetstream.ErrMsgNotFound)
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && msg.Sequence != position {
		return r.log.explainLoss(ctx, r.id, position)
	} else if err != nil {
		return fmt.Errorf("reading the log: %w", err)
	}
	return entryOf(msg).readPairs(func(from scoring.Origin, p *referee.Pair, _ []byte) { visit(from, p) })
}

const (
	// pageTurns is the size of a page: the part of the schedule that is sorted in memory at once.
	pageTurns = 1 << 16
	// Skipping up to stretchGap entries within a scan is quicker than starting a new scan.
	stretchGap = 32
)

// Pairs visits a run's pairs in the order of its schedule, whatever order they
// were logged in. One pass finds the stretches of the log that hold each page
// of the schedule, and then each page is read and sorted.
func (r Reader) Pairs(ctx context.Context, score *scoring.Score, visit func(worker string, p *referee.Pair) error) error {
	pages := map[int64][][2]uint64{}
	err := r.log.scan(ctx, r.id, score.Run().GamesAfter()+1, r.end(score.Run()), func(e Entry) error {
		noted := int64(-1)
		return e.readPairs(func(from scoring.Origin, p *referee.Pair, _ []byte) {
			turn, ok := score.Order(p, from)
			if !ok || turn/pageTurns == noted {
				return
			}
			noted = turn / pageTurns
			if stretches := pages[noted]; len(stretches) > 0 && e.Position <= stretches[len(stretches)-1][1]+stretchGap {
				stretches[len(stretches)-1][1] = e.Position
			} else {
				pages[noted] = append(stretches, [2]uint64{e.Position, e.Position})
			}
		})
	})
	for _, page := range slices.Sorted(maps.Keys(pages)) {
		if err == nil {
			err = r.visitPage(ctx, score, page, pages[page], visit)
		}
	}
	return err
}

func (r Reader) visitPage(ctx context.Context, score *scoring.Score, page int64, stretches [][2]uint64, visit func(string, *referee.Pair) error) error {
	type held struct {
		worker  string
		encoded []byte
	}
	turns := make([]held, pageTurns)
	for _, stretch := range stretches {
		err := r.log.scan(ctx, r.id, stretch[0], stretch[1], func(e Entry) error {
			return e.readPairs(func(from scoring.Origin, p *referee.Pair, encoded []byte) {
				// If a pair is stored twice, the first copy counts, as it does in a Score.
				if turn, ok := score.Order(p, from); ok && turn/pageTurns == page && turns[turn%pageTurns].encoded == nil {
					turns[turn%pageTurns] = held{from.Worker, bytes.Clone(encoded)}
				}
			})
		})
		if err != nil {
			return err
		}
	}
	for _, h := range turns {
		if h.encoded == nil {
			continue
		}
		if err := paircodec.Each(h.encoded, func(p *referee.Pair, _ []byte) error { return visit(h.worker, p) }); err != nil {
			return err
		}
	}
	return nil
}
