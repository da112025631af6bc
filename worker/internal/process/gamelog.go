package process

import "time"

// TakeStderr returns the last lines of stderr, and forgets them. Another goroutine reads them, and is given a moment
// for those that came with the last move. A line that it has not read by then comes with the next call.
func (p *Process) TakeStderr() string {
	time.Sleep(time.Millisecond)
	p.stderrLock.Lock()
	defer p.stderrLock.Unlock()
	text := p.stderr.String()
	p.stderr.size = 0
	return text
}
