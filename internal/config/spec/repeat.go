package spec

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/config/cron"
)

// Repeat is the config's "schedule": the times at which a tournament is played again.
type Repeat struct {
	Cron string `json:"cron"`
	Zone string `json:"time_zone"`
}

// Schedule parses the cron text in its time zone.
func (r Repeat) Schedule() (cron.Schedule, error) {
	zone, err := cron.Zone(r.Zone)
	if err != nil {
		return cron.Schedule{}, err
	}
	return cron.Parse(r.Cron, zone)
}

// ScheduledRun is a run's place in its tournament's schedule.
type ScheduledRun struct {
	// At is the run's time in the schedule, or when it was submitted. Only later times are still due.
	At time.Time `json:"at"`
	// ConfigSeed is the config's own seed. It is set only if the schedule started the run.
	ConfigSeed *int64 `json:"config_seed,omitempty"`
}

// ScheduledAt returns the tournament as it is played at one time of its schedule.
// The seed depends on that time, so the run shares no games with any other.
func (t Tournament) ScheduledAt(at time.Time) *Tournament {
	seed := t.AsSubmitted().Seed
	t.setSeed(int64(Mix(Mix(uint64(seed))+uint64(at.Unix())) >> 11))
	t.Occasion = ScheduledRun{at.UTC(), &seed}
	return &t
}

// AsSubmitted returns the tournament with its config's seed, even if a schedule started the run.
func (t Tournament) AsSubmitted() *Tournament {
	if seed := t.Occasion.ConfigSeed; seed != nil {
		t.setSeed(*seed)
		t.Occasion = ScheduledRun{}
	}
	return &t
}
