// Package hold tracks which worker has a task that it took by a poll, such as a game to judge or an entry to check. A
// worker keeps a task for as long as its heartbeats name it. The package reads no clock.
package hold

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Hold is a worker's hold on one task. It is zero while no worker has the task.
type Hold struct {
	// Worker is the worker's id.
	Worker       string
	taken, heard time.Time
}

// By returns the hold of a worker that has just taken a task.
func By(worker string, now time.Time) Hold { return Hold{worker, now, now} }

// Held reports whether a worker has the task.
func (h *Hold) Held() bool { return h.Worker != "" }

// Renew notes that a worker's heartbeat has named the task, and reports whether that worker holds it.
func (h *Hold) Renew(worker string, now time.Time) bool {
	holds := h.Held() && h.Worker == worker
	if holds {
		h.heard = now
	}
	return holds
}

// Lapsed reports whether the worker has stopped naming the task, or has had it for more than longest.
func (h *Hold) Lapsed(now time.Time, longest time.Duration) bool {
	return now.Sub(h.heard) > wire.WorkerTimeout || now.Sub(h.taken) > longest
}
