package games

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressInALogIsOccasional(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		p := newProgress(&log)
		for second := range 12 {
			p.show("at %d", second)
			time.Sleep(time.Second)
		}
		p.erase()
		if log.String() != "at 1\nat 6\nat 11\n" {
			t.Errorf("got %q", log.String())
		}
	})
}
