package journal

import (
	"context"
	"hash/crc32"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

// State is a tournament as of its last entry: what replaying its log gives. Appending through a State keeps
// the State up to date. After any method has failed, the State must be dropped and the log replayed again.
type State struct {
	History tournament.History
	// Score is the latest run's score, or nil if History is empty.
	Score *scoring.Score

	log *Log
	id  string
	// hasGames says that the log has pairs, which a new run may take over.
	hasGames bool
	keys     keyStarts
	last     mark
	count    count
	// unmarked says that the tournament's endMark is out of date. The State last wrote it at markedAt.
	unmarked bool
	markedAt time.Time
	// unsaved is the work, in bytes of log, that a replay from the last snapshot would have to do.
	unsaved int
	// savedSize is the size of that snapshot.
	savedSize int
}

// mark identifies an entry, even if a server has lost the end of the log and used the position again.
// Snapshots store it by its fields' names.
type mark struct {
	Position uint64
	Checksum uint32
}

func (e Entry) mark() mark { return mark{e.Position, crc32.ChecksumIEEE(e.data)} }

// Replay reads a tournament's log, starting from its snapshot if there is a usable one. It fails with a *Damage
// if the log is not whole.
func (l *Log) Replay(ctx context.Context, id string) (*State, error) {
	s := &State{log: l, id: id}
	s.loadSnapshot(ctx)
	m, err := l.readMark(ctx, id)
	if err != nil {
		return nil, err
	}
	last, err := l.lastAgainst(ctx, id, m)
	if err == nil {
		s.count = last.count
		err = l.scan(ctx, id, s.last.Position+1, last.Position, s.apply)
	}
	if err == nil {
		err = s.rescore(ctx)
	}
	if err != nil {
		return nil, err
	}
	s.unmarked = (!m.Summary.fits(s.count.entries) || m.Summary.Files == nil) && s.summary() != nil
	return s, nil
}

func (s *State) advanceTo(e Entry) {
	s.last = e.mark()
	s.unsaved += entryCost + len(e.data)
}

func (s *State) apply(e Entry) error {
	s.advanceTo(e)
	if err := e.readEvent(func(event tournament.Event) error { return s.applyEvent(event, e.Position) }); err != nil {
		return err
	}
	return e.readPairs(func(from scoring.Origin, p *referee.Pair, _ []byte) {
		s.hasGames = true
		s.keys.add(p.Key, e.Position)
		if s.Score != nil {
			s.Score.Add(p, from)
		}
	})
}

func (s *State) applyEvent(event tournament.Event, position uint64) (err error) {
	if s.History, err = s.History.Apply(event, position); err != nil {
		return err
	}
	run := s.History.Latest()
	switch {
	case s.Score != nil && s.Score.Follow(run):
	case s.hasGames && run.GamesAfter() != position:
		s.Score = nil // left to rescore, as earlier games may count
	default:
		s.Score = scoring.New(run)
	}
	return nil
}

// rescore reads the log again if the latest run has no score, so that the run takes over the games that it
// shares with earlier runs.
func (s *State) rescore(ctx context.Context) (err error) {
	if run := s.History.Latest(); run != nil && s.Score == nil {
		score := scoring.New(run)
		before := min(s.keys.before(score.Plan()), s.last.Position)
		_, err = s.Reader().Since(ctx, run, before, func(from scoring.Origin, p *referee.Pair) { score.Add(p, from) })
		s.Score = score
		s.unsaved += snapshotAfter
	}
	return err
}

// IsCurrent reports whether the log still ends with the entry that the State ends with.
func (s *State) IsCurrent(ctx context.Context) (bool, error) {
	last, err := s.log.Last(ctx, s.id)
	return err == nil && last.mark() == s.last, err
}

func (s *State) append(ctx context.Context, data []byte) (Entry, error) {
	e, err := s.log.append(ctx, s.id, s.last.Position, s.count, data, nil)
	if err == nil {
		s.count, s.unmarked = e.count, true
	}
	return e, err
}

// Mark records, outside the log, how far this State has appended, and the line in the test log of a run that has
// stopped. If that fails, the earlier mark stays true.
func (s *State) Mark(ctx context.Context) {
	if run := s.History.Latest(); run != nil && s.unmarked {
		s.unmarked = s.log.advanceMark(ctx, s.id, endMark{Name: run.Spec.Name, Last: s.last.Position, Summary: s.summary()}) != nil
		s.markedAt = time.Now()
		if !s.unmarked && run.State != report.Running && run.Spec.OfContest == "" {
			s.saveLine(ctx)
		}
	}
}

// Record appends an event and applies it.
func (s *State) Record(ctx context.Context, event tournament.Event) error {
	data, err := encodeEvent(event)
	if err != nil {
		return err
	}
	e, err := s.append(ctx, data)
	if err == nil {
		err = s.apply(e)
	}
	if err == nil {
		if event.Started != nil || event.Ended != nil || voids(&event) {
			s.Mark(ctx)
		}
		err = s.rescore(ctx)
	}
	return err
}

// Fence appends an empty entry, after which no State that was replayed earlier can append.
func (s *State) Fence(ctx context.Context) error {
	e, err := s.append(ctx, []byte{formatVersion, kindPairs})
	if err == nil {
		s.advanceTo(e)
	}
	return err
}

// Commit appends, in one entry, those pairs of the results that the latest run still needs. The results
// must have been verified, and their Pairs are overwritten. Commit calls seen for every pair.
func (s *State) Commit(ctx context.Context, results []wire.Result, seen func(p *referee.Pair, needed bool)) error {
	size := 2
	for _, r := range results {
		size += len(r.Worker) + len(r.Pairs) + 8
	}
	data := append(make([]byte, 0, size), formatVersion, kindPairs)
	for _, r := range results {
		// The pairs that are kept overwrite the dropped ones in place, to spare an allocation.
		kept := r.Pairs[:0]
		err := paircodec.Each(r.Pairs, func(p *referee.Pair, encoded []byte) error {
			needed := s.Score.Accept(p, scoring.Origin{Worker: r.Worker, Position: s.last.Position + 1})
			seen(p, needed)
			if needed {
				s.keys.add(p.Key, s.last.Position+1)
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
	e, err := s.append(ctx, data)
	if err == nil {
		s.hasGames = true
		s.advanceTo(e)
		if time.Since(s.markedAt) > markEvery {
			s.Mark(ctx)
		}
	}
	return err
}
