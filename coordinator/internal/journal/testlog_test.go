package journal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// readTestLog reads the test log as a new process would, and counts the messages that it has taken.
func readTestLog(t *testing.T, log *Log, heads ...Head) (lines []scoring.Logged, messages uint64) {
	t.Helper()
	fresh, err := Open(t.Context(), log.js)
	must(t, err)
	before := log.js.Conn().Stats().InMsgs
	all, err := fresh.TestLog(t.Context(), func() []Head { return heads }, true)
	must(t, err)
	for _, line := range all {
		if line.Started.IsZero() {
			t.Errorf("run %d has no time; %s", line.Run, line.Error)
		}
		lines = append(lines, line.Logged)
		lines[len(lines)-1].Started = time.Time{}
	}
	return lines, log.js.Conn().Stats().InMsgs - before
}

func headOf(s *State) Head { return Head{ID: s.id, Name: "t", Last: s.last.Position} }

// scoreEachRun is the slow way to the test log.
func scoreEachRun(t *testing.T, s *State) (lines []scoring.Logged) {
	for _, run := range slices.Backward(s.History) {
		score, err := s.Reader().Score(t.Context(), run)
		must(t, err)
		lines = append(lines, score.Logged())
	}
	return lines
}

func endRun(t *testing.T, s *State) {
	must(t, s.Record(t.Context(), tournament.Event{Ended: &tournament.Ended{State: report.Finished}}))
}

func TestTheTestLogAgreesWithScoringEachRun(t *testing.T) {
	log, random := newLog(t), rand.New(rand.NewPCG(1, 2))
	s := load(t, log)
	start(t, s, 100)
	for step := range 60 {
		switch random.IntN(8) {
		case 0, 1: // runs with the same seed share games
			next := s.History.Latest().Spec
			next.Seed, next.Games, next.Note = random.Int64N(3), 20+2*random.Int64N(40), fmt.Sprint("step ", step)
			must(t, s.Record(t.Context(), tournament.Event{Started: &next}))
		case 2:
			must(t, s.Record(t.Context(), tournament.Event{Voided: &tournament.Voided{Worker: "w"}}))
		case 3, 4:
			endRun(t, s)
		default:
			from := random.Int64N(30)
			_, err := commit(t, s, from, from+10)
			must(t, err)
		}
		if step%20 == 19 {
			must(t, log.purgeLines(t.Context())) // as in a store of an earlier release
		}
		want := scoreEachRun(t, s)
		got, _ := readTestLog(t, log, headOf(s))
		check.Equal(t, fmt.Sprint("a new process's log at step ", step), got, want)
		kept, err := log.TestLog(t.Context(), func() []Head { return []Head{headOf(s)} }, false)
		must(t, err)
		for i, line := range kept {
			check.Equal(t, "an old process's games and state", []any{line.Games, line.State}, []any{want[i].Games, want[i].State})
		}
		check.Equal(t, "an old process's runs", len(kept), len(want))
	}
}

func TestTheTestLogReadsGamesOnlyOnce(t *testing.T) {
	log := newLog(t)
	s := load(t, log)
	start(t, s, 1000)
	const entries = 60
	for i := range int64(entries) {
		add(t, s, i, i+1, 1)
	}
	endRun(t, s)
	start(t, s, 100)
	endRun(t, s)
	reads := func() bool {
		lines, messages := readTestLog(t, log, headOf(s))
		check.Equal(t, "the games", []int64{lines[0].Games, lines[1].Games}, []int64{100, 2 * entries})
		return messages >= entries
	}
	check.Equal(t, "games are read after the writer has stored the lines", reads(), false)
	must(t, log.js.DeleteStream(t.Context(), wire.RunStream))
	check.Equal(t, "games are read without the lines, and then again", []bool{reads(), reads()}, []bool{true, false})
}

func TestTheTestLogDropsADeletedTournamentsLines(t *testing.T) {
	log := newLog(t)
	var heads []Head
	for _, id := range []string{"KEPT", "DELETED"} {
		s, err := log.Replay(t.Context(), id)
		must(t, err)
		start(t, s, 2)
		endRun(t, s)
		heads = append(heads, headOf(s))
	}
	must(t, log.Erase(t.Context(), "DELETED"))
	lines, _ := readTestLog(t, log, heads[0])
	check.Equal(t, "the runs", len(lines), 1)
	var stored testLog
	must(t, stored.readOn(t.Context(), log.js))
	if len(stored.known) != 1 || stored.known[lineKey{"KEPT", heads[0].Last}] == nil {
		t.Errorf("the stored lines are %v", stored.known)
	}
}
