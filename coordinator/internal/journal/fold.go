package journal

import (
	"context"
	"hash/crc32"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Fold is a tournament as of its last entry. After any of its methods has
// failed it must be dropped and loaded again.
type Fold struct {
	log *Log
	id  string
	state
	// unsaved is the work, in bytes, that loading would have to repeat;
	// savedSize is that of reading the snapshot.
	unsaved, savedSize int
}

// state is what a snapshot holds.
type state struct {
	History tournament.History
	// Score is the latest run's.
	Score    *tournament.Score
	HasGames bool
	Last     mark
}

// mark identifies an entry even if a server that lost its tail used the
// position again.
type mark struct {
	Position uint64
	Checksum uint32
}

func (e entry) mark() mark { return mark{e.position, crc32.ChecksumIEEE(e.data)} }

// Load folds a tournament's log, from its snapshot if that is of use.
func (l *Log) Load(ctx context.Context, id string) (*Fold, error) {
	f := &Fold{log: l, id: id}
	f.restore(ctx)
	last, err := l.last(ctx, id)
	if err == nil {
		err = l.scan(ctx, id, f.Last.Position+1, last.position, f.apply)
	}
	if err == nil {
		err = f.rescore(ctx)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *Fold) passed(e entry) {
	f.Last = e.mark()
	f.unsaved += entryCost + len(e.data)
}

func (f *Fold) apply(e entry) error {
	f.passed(e)
	return e.read(
		func(event tournament.Event) (err error) {
			if f.History, err = f.History.Apply(event, e.position); err != nil {
				return err
			}
			switch run := f.History.Latest(); {
			case f.Score != nil && f.Score.Follow(run):
			case f.HasGames && run.First() != e.position:
				f.Score = nil // left to rescore, as earlier games may count
			default:
				f.Score = tournament.NewScore(run)
			}
			return nil
		},
		func(from tournament.Origin, p *referee.Pair, _ []byte) {
			if f.HasGames = true; f.Score != nil {
				f.Score.Add(p, from)
			}
		})
}

// rescore has a new run take over the games that it shares with earlier ones.
func (f *Fold) rescore(ctx context.Context) (err error) {
	if run := f.History.Latest(); run != nil && f.Score == nil {
		f.Score, err = f.Archive().Score(ctx, run)
		f.unsaved += snapshotAfter
	}
	return err
}

// Current reports whether the log still ends where this fold does.
func (f *Fold) Current(ctx context.Context) (bool, error) {
	last, err := f.log.last(ctx, f.id)
	return err == nil && last.mark() == f.Last, err
}

// Record appends an event and applies it.
func (f *Fold) Record(ctx context.Context, event tournament.Event) error {
	data, err := encodeEvent(event)
	if err != nil {
		return err
	}
	e, err := f.log.append(ctx, f.id, f.Last.Position, data, nil)
	if err == nil {
		err = f.apply(e)
	}
	if err == nil {
		err = f.rescore(ctx)
	}
	return err
}

// Fence appends an entry that says nothing, so that no fold loaded before can append any.
func (f *Fold) Fence(ctx context.Context) error {
	e, err := f.log.append(ctx, f.id, f.Last.Position, []byte{formatVersion, kindPairs}, nil)
	if err == nil {
		f.passed(e)
	}
	return err
}

// Commit appends, in one entry, the pairs of verified results that the latest
// run still needs. It tells seen of each pair, and whether it was one of those.
func (f *Fold) Commit(ctx context.Context, results []wire.Result, seen func(p *referee.Pair, needed bool)) error {
	size := 2
	for _, r := range results {
		size += len(r.Worker) + len(r.Pairs) + 8
	}
	data := append(make([]byte, 0, size), formatVersion, kindPairs)
	for _, r := range results {
		// The pairs kept slide down over those dropped, in place.
		kept := r.Pairs[:0]
		err := paircodec.Each(r.Pairs, func(p *referee.Pair, encoded []byte) error {
			needed := f.Score.Accept(p, tournament.Origin{Worker: r.Worker, Position: f.Last.Position + 1})
			if seen(p, needed); needed {
				kept = append(kept, encoded...)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if len(kept) > 0 {
			data = paircodec.AppendField(paircodec.AppendField(data, []byte(r.Worker)), kept)
		}
	}
	if len(data) == 2 {
		return nil
	}
	e, err := f.log.append(ctx, f.id, f.Last.Position, data, nil)
	if err == nil {
		f.HasGames = true
		f.passed(e)
	}
	return err
}
