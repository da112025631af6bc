package journal

import (
	"math/rand/v2"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestANewRunReadsOnlyFromTheFirstGameThatItShares(t *testing.T) {
	log := newLog(t)
	s := load(t, log)
	start(t, s, 1000)
	const entries = 60
	for i := range int64(entries) {
		add(t, s, i, i+1, 1)
	}
	// Runs share games if they have the same seed. Each starts from a snapshot.
	startWithSeed := func(seed, wantPairs int64, wantReading bool) {
		t.Helper()
		s.unsaved = snapshotAfter
		must(t, s.SaveSnapshot(t.Context()))
		s = load(t, log)
		next, before := s.History.Latest().Spec, log.js.Conn().Stats().InMsgs
		next.Seed = seed
		must(t, s.Record(t.Context(), tournament.Event{Started: &next}))
		check.Equal(t, "the pairs taken over", s.Score.Pairs, wantPairs)
		check.Equal(t, "the first run's games were read", log.js.Conn().Stats().InMsgs-before >= entries, wantReading)
	}
	startWithSeed(1, 0, false)
	add(t, s, 0, 3, 3)
	startWithSeed(0, entries, true)
	startWithSeed(1, 3, false)
	s.keys = keyStarts{} // as an earlier release saves it
	startWithSeed(0, entries, true)
	startWithSeed(1, 3, true)
}

func TestSkippingEarlierGamesChangesNoScore(t *testing.T) {
	log, random := newLog(t), rand.New(rand.NewPCG(1, 5))
	s := load(t, log)
	start(t, s, 1000)
	for step := range 150 {
		switch random.IntN(8) {
		case 0, 1:
			next := s.History.Latest().Spec
			next.Seed = random.Int64N(6)
			must(t, s.Record(t.Context(), tournament.Event{Started: &next}))
		case 2:
			if random.IntN(4) == 0 {
				must(t, s.Record(t.Context(), tournament.Event{Voided: &tournament.Voided{Worker: "w"}}))
			}
		case 3:
			if step > 100 {
				s.keys = keyStarts{} // as an earlier release saves it
			}
			s.unsaved = snapshotAfter
			must(t, s.SaveSnapshot(t.Context()))
			fallthrough
		case 4:
			s = load(t, log)
		default:
			from := random.Int64N(100)
			_, err := commit(t, s, from, from+5)
			must(t, err)
		}
		whole, err := s.Reader().Score(t.Context(), s.History.Latest())
		must(t, err)
		same(t, s, &State{Score: whole, last: s.last})
	}
}
