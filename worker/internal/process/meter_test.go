package process

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestOnlyTimeKnownToBeTheProgramsIsCharged(t *testing.T) {
	const ms = time.Millisecond
	steady := func(until time.Duration) (looks []time.Duration) {
		for at := timedPollInterval; at <= until; at += timedPollInterval {
			looks = append(looks, at)
		}
		return looks
	}
	for name, c := range map[string]struct {
		// The polls at the times in looks find no answer, and the poll at found does.
		looks       []time.Duration
		found, used time.Duration
		late        bool
	}{
		"at once":                           {nil, ms / 10, ms / 10, false},
		"in time":                           {steady(40 * ms), 41 * ms, 41 * ms, false},
		"too late":                          {steady(52 * ms), 53 * ms, 52 * ms, true},
		"we came late to the answer":        {steady(10 * ms), 900 * ms, 12 * ms, false},
		"we woke late from an earlier look": {[]time.Duration{900 * ms}, 900 * ms, 4 * ms, false},
		"it was silent all through a delay": {[]time.Duration{900 * ms, 902 * ms}, 903 * ms, 902 * ms, true},
	} {
		m := meter{ctx: t.Context(), limit: 50 * ms, pollInterval: timedPollInterval}
		var err error
		for i := 0; err == nil && i < len(c.looks); i++ {
			err = m.chargeAt(c.looks[i], false)
		}
		if err == nil {
			err = m.chargeAt(c.found, true)
		}
		if m.Used() != c.used || errors.Is(err, ErrLate) != c.late {
			t.Errorf("%s: charged %v, and %v", name, m.Used(), err)
		}
	}
}

func TestTailKeepsTheLastWholeLines(t *testing.T) {
	var kept tail
	for i := range 10_000 {
		kept.addLine('<', fmt.Appendf(nil, "%d%s", i, strings.Repeat(".", i%1000)))
	}
	lines := strings.Split(kept.String(), "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, fmt.Sprint("< ", 10_000-len(lines)+i, ".")) || len(line) != tailWidth+2 {
			t.Fatalf("line %d of %d is %q", i, len(lines), line)
		}
	}
	kept.add([]byte(strings.Repeat("x", 1<<20) + "end\r\n"))
	if text := kept.String(); len(lines) < 8 || len(text) > tailSize || !strings.HasSuffix(text, "xend") {
		t.Errorf("kept %d lines, and then %q", len(lines), text)
	}
}
