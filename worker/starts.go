package worker

import (
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// startRecord has which engines have started on this worker, and which have failed to, by their identities. An
// assignment hands it on to the tournament's next, since a contest has a new run every few seconds, and trying its
// engines again for each would leave no time to play.
type startRecord struct {
	mu      sync.Mutex
	started map[string]bool
	// failed has only sandboxed engines. Any other may have been put right for the new run, by a change to its machine.
	failed map[string]failedStart
}

type failedStart struct {
	cause string
	at    time.Time
}

func newStartRecord() *startRecord {
	return &startRecord{started: map[string]bool{}, failed: map[string]failedStart{}}
}

func (r *startRecord) noteStart(identity string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.started[identity] = true
}

func (r *startRecord) hasStarted(identity string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.started[identity]
}

func (r *startRecord) noteFailure(identity string, failure *player.StartError) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if failure.Engine.Sandbox {
		r.failed[identity] = failedStart{failure.Error(), time.Now()}
	}
}

// recentFailure returns why an engine did not start, unless it is time to try it again.
func (r *startRecord) recentFailure(identity string) (_ wire.StartFailure, failed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	last, failed := r.failed[identity]
	return wire.StartFailure{Cause: last.cause}, failed && time.Since(last.at) < restartAfter
}
