package spec

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/config/cron"
)

// Repeat is when a tournament is played again.
type Repeat struct {
	Cron string `json:"cron"`
	Zone string `json:"time_zone"`
}

// Schedule reads it.
func (r Repeat) Schedule() (cron.Schedule, error) {
	zone, err := cron.Zone(r.Zone)
	if err != nil {
		return cron.Schedule{}, err
	}
	return cron.Parse(r.Cron, zone)
}

// Occasion is a run's place in its tournament's schedule.
type Occasion struct {
	// At is its time in the schedule, or when it was submitted. Only later ones are still to come.
	At time.Time `json:"at"`
	// ConfigSeed is set if the schedule started it.
	ConfigSeed *int64 `json:"config_seed,omitempty"`
}

// Occurrence is the tournament as it is played at a time of its schedule. Its
// seed is its own, so it has no games in common with any other run.
func (t Tournament) Occurrence(at time.Time) *Tournament {
	seed := t.AsSubmitted().Seed
	t.Seed, t.Occasion = int64(Mix(Mix(uint64(seed))+uint64(at.Unix()))>>11), Occasion{at.UTC(), &seed}
	return &t
}

// AsSubmitted reverses Occurrence.
func (t Tournament) AsSubmitted() *Tournament {
	if seed := t.Occasion.ConfigSeed; seed != nil {
		t.Seed, t.Occasion = *seed, Occasion{}
	}
	return &t
}
