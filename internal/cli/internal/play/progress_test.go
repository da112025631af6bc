package play

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestProgressRateCountsOnlyNewGames(t *testing.T) {
	p := report.Progress{Games: 50_000, PlannedGames: 200_000}
	d := NewDisplay(io.Discard, p)
	start := d.samples[0].at
	for _, step := range []struct {
		seconds      time.Duration
		games        int64
		reason, want string
	}{
		{1, 50_000, "", "50,000 of 200,000 games (25%)"},
		{100, 50_000, "waiting: no worker", "50,000 of 200,000 games (25%), waiting: no worker"},
		{110, 62_000, "", "62,000 of 200,000 games (31%), 1,200 games/s, 1m55s left"},
		{150, 62_020, "", "62,020 of 200,000 games (31%), 0.5 games/s, 76h39m left"},
	} {
		p.Games, p.Reason = step.games, step.reason
		if got := d.line(p, start.Add(step.seconds*time.Second)); got != step.want {
			t.Errorf("got %q, want %q", got, step.want)
		}
	}
}

func TestALogGetsFewRepeatedLines(t *testing.T) {
	var log strings.Builder
	p := report.Progress{PlannedGames: 10, Reason: "building", Warnings: []string{"alike"}}
	d, start := NewDisplay(&log, p), time.Now()
	for second := range 100 {
		d.Show(p, start.Add(time.Duration(second)*time.Second))
		d.NextRun(p)
	}
	check.Equal(t, "lines and warnings", []int{strings.Count(log.String(), "building"), strings.Count(log.String(), "alike")}, []int{2, 1})
}
