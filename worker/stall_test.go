package worker

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAStallCountsOnlyForGamesThatBeganBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d stallDetector
		d.resumed.Store(int64(elapsed())) // on the fake clock, elapsed does not start at 0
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

		d.lastTick.Add(int64(-time.Second)) // as if no goroutine had run for a second
		if !d.stalledSince(before) {
			t.Error("the stall is missed before the next tick")
		}
		sleep()
		if !d.stalledSince(before) || d.stalledSince(elapsed()) {
			t.Errorf("stalled since before: %v, since after: %v", d.stalledSince(before), d.stalledSince(elapsed()))
		}
	})
}
