package worker

import (
	"errors"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestWhenAnIdleWorkerStops(t *testing.T) {
	// Each letter is a heartbeat, a minute after the last: with work or idle, and in capitals without a coordinator.
	for beats, want := range map[string]string{
		"iii": "idle", "III": "idle", "iiwii": "", "wwwwwwww": "", "wWWWWWwWW": "", "wWWWWWW": "away", "iiwiii": "idle",
	} {
		timer, never, now, got := idleTimer{limit: 2 * time.Minute}, idleTimer{}, time.Now(), ""
		for _, beat := range beats {
			now = now.Add(time.Minute)
			check.NoError(t, never.check(now, beat == 'w' || beat == 'W', beat >= 'a'))
			check.Equal(t, beats+" stopped early", got, "")
			if err := timer.check(now, beat == 'w' || beat == 'W', beat >= 'a'); errors.Is(err, errIdle) {
				got = "idle"
			} else if err != nil {
				got = "away"
			}
		}
		check.Equal(t, beats, got, want)
	}
}
