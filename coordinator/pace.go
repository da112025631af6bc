package coordinator

import "time"

// A run's speed is measured over one to two of these, or since its last game if that is longer.
const paceWindow = 30 * time.Second

// pace follows how fast a run's games come.
type pace struct{ older, newer reading }

type reading struct {
	at    time.Time
	games int64
}

func (p *pace) note(now reading) {
	if p.older.at.IsZero() || now.games < p.newer.games {
		*p = pace{now, now}
	} else if now.at.Sub(p.newer.at) > paceWindow && now.games > p.newer.games {
		*p = pace{p.newer, now}
	}
}

func (p pace) gamesPerSecond(now reading) float64 {
	if p.older.at.IsZero() || !now.at.After(p.older.at) {
		return 0
	}
	return float64(now.games-p.older.games) / now.at.Sub(p.older.at).Seconds()
}
