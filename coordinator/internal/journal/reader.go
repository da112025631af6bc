package journal

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Reader reads any run's games, up to where a fold stood. It is safe to use
// while the fold moves on.
type Reader struct {
	log  *Log
	id   string
	last uint64
}

// Reader is the log up to the fold's last entry.
func (s *State) Reader() Reader { return Reader{s.log, s.id, s.last.Position} }

// end is where a run stops taking games: those of later runs are not its own.
func (a Reader) end(run *tournament.Run) uint64 { return cmp.Or(run.Until, a.last) }

// Score folds a run's games from the start of the log.
func (a Reader) Score(ctx context.Context, run *tournament.Run) (*scoring.Score, error) {
	score := scoring.New(run)
	_, err := a.Since(ctx, run, 0, func(from scoring.Origin, p *referee.Pair) { score.Add(p, from) })
	return score, err
}

// Since visits the pairs after a position that may be a run's, in the order of
// the log. It gives the position that it has come to, even when it fails.
func (a Reader) Since(ctx context.Context, run *tournament.Run, position uint64, visit func(scoring.Origin, *referee.Pair)) (uint64, error) {
	err := a.log.scan(ctx, a.id, max(position, run.GamesAfter())+1, a.end(run), func(e Entry) error {
		err := e.read(nil, func(from scoring.Origin, p *referee.Pair, _ []byte) { visit(from, p) })
		if err == nil {
			position = e.Position
		}
		return err
	})
	return position, err
}

// At visits the pairs of one entry.
func (a Reader) At(ctx context.Context, position uint64, visit func(scoring.Origin, *referee.Pair)) error {
	msg, err := a.log.next(ctx, wire.LogPrefix+a.id, position)
	if err != nil {
		return fmt.Errorf("reading the log: %w", err)
	}
	return entryOf(msg).read(nil, func(from scoring.Origin, p *referee.Pair, _ []byte) { visit(from, p) })
}

const (
	// pageTurns is how much of the schedule is sorted in memory at once.
	pageTurns = 1 << 16
	// Reading across this many entries beats starting a new scan.
	stretchGap = 32
)

// Pairs visits a run's pairs in the order of its schedule, whatever order they
// were logged in. One pass finds the stretches of the log that hold each page
// of the schedule, and then each page is read and sorted.
func (a Reader) Pairs(ctx context.Context, score *scoring.Score, visit func(worker string, p *referee.Pair) error) error {
	pages := map[int64][][2]uint64{}
	err := a.log.scan(ctx, a.id, score.Run().GamesAfter()+1, a.end(score.Run()), func(e Entry) error {
		noted := int64(-1)
		return e.read(nil, func(from scoring.Origin, p *referee.Pair, _ []byte) {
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
			err = a.visitPage(ctx, score, page, pages[page], visit)
		}
	}
	return err
}

func (a Reader) visitPage(ctx context.Context, score *scoring.Score, page int64, stretches [][2]uint64, visit func(string, *referee.Pair) error) error {
	type held struct {
		worker  string
		encoded []byte
	}
	turns := make([]held, pageTurns)
	for _, stretch := range stretches {
		err := a.log.scan(ctx, a.id, stretch[0], stretch[1], func(e Entry) error {
			return e.read(nil, func(from scoring.Origin, p *referee.Pair, encoded []byte) {
				// As in a Score, the first of two copies counts.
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
