package worker

import (
	"testing"
	"testing/synctest"
	"time"
)

// This test moves epoch, and so must not run in parallel with others.
func TestAStallCountsOnlyForGamesThatBeganBeforeIt(t *testing.T) {
	defer func(saved time.Time) { epoch = saved }(epoch)
	synctest.Test(t, func(t *testing.T) {
		epoch = time.Now()
		var d stallDetector
		d.start(t.Context())
		sleep := func() {
			time.Sleep(time.Second)
			synctest.Wait()
		}
		before := elapsed()
		sleep()
		if d.stalledSince(before) {
			t.Error("a quiet second counts as a stall")
		}

		epoch = epoch.Add(-time.Second) // a second passes in which no goroutine runs
		if !d.stalledSince(before) {
			t.Error("the stall is missed before the next tick")
		}
		sleep()
		if !d.stalledSince(before) || d.stalledSince(elapsed()) {
			t.Errorf("stalled since before: %v, since after: %v", d.stalledSince(before), d.stalledSince(elapsed()))
		}
	})
}
