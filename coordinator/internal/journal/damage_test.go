package journal

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/report"
)

func finish(t *testing.T, s *State) {
	t.Helper()
	must(t, s.Record(t.Context(), tournament.Event{Ended: &tournament.Ended{State: report.Finished}}))
}

// finishedLog has a start, three entries of 10 pairs, and an end, at positions 1 to 5, under a snapshot.
func finishedLog(t *testing.T) *Log {
	log := newLog(t)
	s := load(t, log)
	start(t, s, 60)
	for i := range int64(3) {
		add(t, s, 10*i, 10*i+10, 10)
	}
	finish(t, s)
	s.unsaved = snapshotAfter
	must(t, s.SaveSnapshot(t.Context()))
	return log
}

func lose(t *testing.T, log *Log, positions ...uint64) {
	for _, position := range positions {
		must(t, log.stream.DeleteMsg(t.Context(), position))
	}
}

func auditOne(t *testing.T, log *Log) Audit {
	t.Helper()
	audits, err := log.Verify(t.Context())
	if err != nil || len(audits) != 1 {
		t.Fatalf("the audits are %v, %v", audits, err)
	}
	return audits[0]
}

func wantDamage(t *testing.T, log *Log, fault string) {
	t.Helper()
	if _, err := log.Replay(t.Context(), "ID"); !IsDamage(err) || !strings.Contains(err.Error(), fault) {
		t.Fatalf("replaying gives %v, want damage with %q", err, fault)
	}
}

func TestAfterARepairJustTheLostPairsAreNeeded(t *testing.T) {
	for fault, c := range map[string]struct {
		lost   []uint64
		needed int
	}{
		"lost 1 of 5":        {[]uint64{3}, 10},
		"lost 2 of 5":        {[]uint64{1, 4}, 10},
		"the end of its log": {[]uint64{3, 4, 5}, 20},
	} {
		t.Run(fault, func(t *testing.T) {
			log := finishedLog(t)
			lose(t, log, c.lost...)
			wantDamage(t, log, fault)
			a := auditOne(t, log)
			if a.Name != "a.b *" || a.Games != int64(60-2*c.needed) {
				t.Errorf("%q has %d games", a.Name, a.Games)
			}
			must(t, log.Repair(t.Context(), a))
			if damage := auditOne(t, log).Damage; damage != nil {
				t.Fatal(damage)
			}
			s := load(t, log)
			if s.History == nil {
				start(t, s, 60)
			}
			if state := s.History.Latest().State; state != report.Running {
				t.Errorf("the run is %s", state)
			}
			add(t, s, 0, 30, c.needed)
		})
	}
}

func TestALostTournamentIsNamedAndADeletedOneIsNot(t *testing.T) {
	log := finishedLog(t)
	lose(t, log, 1, 2, 3, 4, 5)
	wantDamage(t, log, "all of its log is lost")
	must(t, log.Repair(t.Context(), auditOne(t, log)))
	if audits, err := log.Verify(t.Context()); len(audits) > 0 || err != nil {
		t.Errorf("after its removal there are %v, %v", audits, err)
	}
}

func TestAnEarlierRunThatLostGamesIsNotFinished(t *testing.T) {
	log := finishedLog(t)
	start(t, load(t, log), 80)
	lose(t, log, 2)
	must(t, log.Repair(t.Context(), auditOne(t, log)))
	s := load(t, log)
	if len(s.History) != 2 || s.History[0].State != report.Failed || s.Score.Pairs != 20 {
		t.Errorf("%d runs, the first %s, and %d pairs", len(s.History), s.History[0].State, s.Score.Pairs)
	}
}

func TestVoidGamesStayVoidWhenTheirRunIsLost(t *testing.T) {
	log := finishedLog(t)
	s := load(t, log)
	must(t, s.Record(t.Context(), tournament.Event{Voided: &tournament.Voided{Worker: "w"}}))
	add(t, s, 0, 4, 4)
	lose(t, log, 1)
	must(t, log.Repair(t.Context(), auditOne(t, log)))
	s = load(t, log)
	start(t, s, 60)
	add(t, s, 0, 30, 26)
}

func TestVoidedForfeitsOutlastALostEvent(t *testing.T) {
	log := finishedLog(t)
	must(t, load(t, log).Record(t.Context(), tournament.Event{VoidedForfeits: &tournament.VoidedForfeits{Engine: "a"}}))
	lose(t, log, 5)
	must(t, log.Repair(t.Context(), auditOne(t, log)))
	if load(t, log).History.Latest().VoidedForfeits["a"] == 0 {
		t.Error("the forfeits count again")
	}
}

func TestAnInterruptedRepairCanBeRepeated(t *testing.T) {
	log := finishedLog(t)
	lose(t, log, 3)
	must(t, log.writeMark(t.Context(), "ID", endMark{Name: "a.b *", Repairing: &span{1, 5}}))
	first, err := log.stream.GetMsg(t.Context(), 1)
	must(t, err)
	_, err = log.append(t.Context(), "ID", 5, count{}, first.Data, nats.Header{timeHeader: {first.Time.Format(time.RFC3339Nano)}})
	must(t, err)
	wantDamage(t, log, "interrupted")
	must(t, log.Repair(t.Context(), auditOne(t, log)))
	if s := load(t, log); len(s.History) != 1 || s.Score.Pairs != 20 {
		t.Errorf("%d runs and %d pairs", len(s.History), s.Score.Pairs)
	}
}

func TestTheMarkOfAFinishedRepairCostsNoGamesWhenItComesBack(t *testing.T) {
	for _, c := range []struct {
		name      string
		source    span
		playedOn  bool
		wantPairs int64
	}{
		{"of the old entries", span{1, 5}, false, 20},
		{"of the old entries, after more games", span{1, 5}, true, 30},
		{"of the copy, after more games", span{6, 8}, true, 30},
	} {
		t.Run(c.name, func(t *testing.T) {
			log := finishedLog(t)
			lose(t, log, 3)
			must(t, log.Repair(t.Context(), auditOne(t, log)))
			if c.playedOn {
				add(t, load(t, log), 10, 20, 10)
			}
			must(t, log.writeMark(t.Context(), "ID", endMark{Name: "a.b *", Repairing: &c.source}))
			must(t, log.Repair(t.Context(), auditOne(t, log)))
			if s := load(t, log); s.Score.Pairs != c.wantPairs {
				t.Errorf("%d pairs, want %d", s.Score.Pairs, c.wantPairs)
			}
		})
	}
}

func TestAnUnreadableFirstEntryHidesNoOtherTournament(t *testing.T) {
	log := finishedLog(t)
	_, err := log.append(t.Context(), "BAD", 0, count{}, []byte{formatVersion, kindEvent, '{'}, nil)
	must(t, err)
	ids, err := log.Catalog(t.Context())
	if err != nil || len(ids) != 2 || ids["a.b *"] != "ID" || ids["unnamed-BAD"] != "BAD" {
		t.Errorf("the catalogue is %v, %v", ids, err)
	}
	if _, err := log.Replay(t.Context(), "BAD"); !IsDamage(err) {
		t.Errorf("replaying gives %v", err)
	}
}

func TestAReaderTellsDamageFromDeletion(t *testing.T) {
	log := finishedLog(t)
	s := load(t, log)
	lose(t, log, 3)
	if _, err := s.Reader().Score(t.Context(), s.History[0]); !IsDamage(err) {
		t.Errorf("after a loss: %v", err)
	}
	must(t, log.Erase(t.Context(), "ID"))
	if _, err := s.Reader().Score(t.Context(), s.History[0]); !errors.Is(err, errDeleted) {
		t.Errorf("after a deletion: %v", err)
	}
}

func TestTheClubKeepsWhatFollowsDamage(t *testing.T) {
	log, events := newLog(t), ""
	replay := func() (*EventLog, error) {
		events = ""
		return log.ReplayClub(t.Context(), func(event []byte) error {
			events += string(event)
			return nil
		})
	}
	club, err := replay()
	must(t, err)
	for _, event := range []string{"1", "2", "3", "4"} {
		must(t, club.Append(t.Context(), []byte(event)))
	}
	lose(t, log, 2, 4)
	if _, err := replay(); err == nil || !strings.Contains(err.Error(), "members and the ladder is damaged") {
		t.Errorf("replaying gives %v", err)
	}
	must(t, log.Repair(t.Context(), auditOne(t, log)))
	if _, err := replay(); err != nil || events != "13" {
		t.Errorf("the events are %q, %v", events, err)
	}
}

func TestALateMarkDoesNotBringBackADeletedTournament(t *testing.T) {
	log := newLog(t)
	deposed := load(t, log)
	start(t, deposed, 60)
	add(t, deposed, 0, 10, 10)
	must(t, log.Erase(t.Context(), "ID"))
	deposed.unmarked = true
	deposed.Mark(t.Context())
	if damage, err := log.KnownDamage(t.Context()); len(damage) > 0 || err != nil {
		t.Errorf("there are %v, %v", damage, err)
	}
}
