package view

import "time"

// A run's speed is measured over one to two speedWindows, or for longer if no game has ended in that time.
const speedWindow = 30 * time.Second

// Speed measures how fast a run's games come in. The zero value has measured nothing.
type Speed struct{ older, newer sample }

type sample struct {
	at    time.Time
	games int64
}

// Record notes how many games the run has. If that is fewer than before, the measurement starts afresh.
func (s *Speed) Record(now time.Time, games int64) {
	latest := sample{now, games}
	if s.older.at.IsZero() || games < s.newer.games {
		*s = Speed{latest, latest}
	} else if now.Sub(s.newer.at) > speedWindow && games > s.newer.games {
		*s = Speed{s.newer, latest}
	}
}

func (s *Speed) gamesPerSecond(now time.Time, games int64) float64 {
	if s.older.at.IsZero() || !now.After(s.older.at) {
		return 0
	}
	return float64(games-s.older.games) / now.Sub(s.older.at).Seconds()
}
