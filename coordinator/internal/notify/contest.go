package notify

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// WatchContest has the end of a contest told, once its results are fixed. It returns at once.
func (n *Notifier) WatchContest(id string, config *spec.Tournament) {
	n.Watch(id, &tournament.Run{Number: 1, Spec: *config})
}

// lookForContestEnd is lookForEnds for a contest. The message names no entrant, since the table may be hidden.
func (n *Notifier) lookForContestEnd(id string, r *record) {
	p, exists := n.config.Contest(id)
	if exists && p.Contest != report.ContestOver {
		return
	}
	clear(r.Playing)
	r.changed = true
	if exists {
		m := newMessage(id, &report.Report{Progress: p}, nil)
		m.Text += "\nThe contest's final is over, and its results are fixed."
		n.queue(r, m)
	}
}
