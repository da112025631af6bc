package detect

import (
	"runtime"
	"time"

	"github.com/outflank-reversi/outflank/worker/internal/process"
)

const (
	// headStart is the least time that the first candidate has to itself. It has more for as long as it computes,
	// so that an engine which loads large files is started only once.
	headStart = 500 * time.Millisecond
	// coreWait is how long a candidate waits for a core, unless the bot is known to need longer to start up. It may
	// loop for ever in a protocol that is not its own.
	coreWait = 700 * time.Millisecond
	// blindGap spaces candidates out where the system does not show which are computing.
	blindGap = 150 * time.Millisecond
)

// pace decides when the next candidate starts.
type pace struct {
	timeout time.Duration
	// startUp is how long the first candidate ran before it ended or waited, and 0 until then. startedAlone is true if
	// no other had begun by then.
	startUp      time.Duration
	startedAlone bool
	// crowded is for how long the candidates have wanted more cores than there are.
	crowded  time.Duration
	lastLook time.Time
}

// mayHaveStarved reports whether a candidate could have failed only because the others took the CPU.
func (p *pace) mayHaveStarved(c *candidate, first bool) bool {
	return p.crowded > p.timeout/5 && (first && !p.startedAlone || !first && c.took > p.timeout)
}

// allowsAnother must be called regularly, even once all have started.
func (p *pace) allowsAnother(started []*candidate) bool {
	if len(started) == 0 {
		p.lastLook = time.Now()
		return true
	}
	busy, known := process.Busy()
	if len(started) > 1 && (!known || busy > runtime.NumCPU()) {
		p.crowded += time.Since(p.lastLook)
	}
	p.lastLook = time.Now()
	last := started[len(started)-1]
	age := time.Since(last.began)
	if len(started) == 1 && known && (last.ended.Load() || last.running.Load() && age > headStart && busy == 0) {
		p.startUp, p.startedAlone = age, true
		return true
	} else if first := started[0]; p.startUp == 0 && first.ended.Load() && first.took < p.timeout {
		p.startUp = first.took
	}
	switch {
	case last.ended.Load():
		return true
	case !last.running.Load():
		return false
	case len(started) == 1:
		return age > p.timeout/3 || !known && age > 2*headStart
	case !known:
		return age > blindGap
	default:
		return busy < runtime.NumCPU() || age > max(coreWait, p.startUp)
	}
}
