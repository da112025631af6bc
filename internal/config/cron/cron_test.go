package cron

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func parse(t *testing.T, text, zoneName string) Schedule {
	t.Helper()
	zone, err := Zone(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Parse(text, zone)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEachWallTimeCountsOnceAcrossClockChanges(t *testing.T) {
	for _, c := range []struct{ cron, zone, from, want string }{
		{"30 2 * * *", "Europe/Berlin", "2027-03-26T12:00:00Z", "27 02:30+01, 28 03:30+02, 29 02:30+02"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-29T12:00:00Z", "30 02:30+02, 31 02:30+02, 01 02:30+01"},
		{"30 2 * * *", "America/New_York", "2027-03-12T12:00:00Z", "13 02:30-05, 14 03:30-04, 15 02:30-04"},
		{"30 1 * * *", "America/New_York", "2027-11-05T12:00:00Z", "06 01:30-04, 07 01:30-04, 08 01:30-05"},
		{"15,45 2,3 * * *", "Europe/Berlin", "2027-03-28T00:00:00Z", "28 03:15+02, 28 03:45+02, 29 02:15+02"},
		{"0 0 1 * 7", "UTC", "2027-01-29T00:00:00Z", "31 00:00+00, 01 00:00+00, 07 00:00+00"},
		{"@daily", "Pacific/Auckland", "2027-04-02T00:00:00Z", "03 00:00+13, 04 00:00+13, 05 00:00+12"},
	} {
		s := parse(t, c.cron, c.zone)
		at, _ := time.Parse(time.RFC3339, c.from)
		var got []string
		for range 3 {
			at = s.Next(at)
			got = append(got, at.In(s.zone).Format("02 15:04-07"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s in %s: %q, want %s", c.cron, c.zone, got, c.want)
		}
	}
}

func TestDueIsTheLastThatAWalkFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{"30 2 * * *", "*/20 * * * *", "5 4 * * sun"} {
		s := parse(t, text, "Europe/Berlin")
		for range 40 {
			after := time.Date(2027, []time.Month{time.March, time.October}[random.IntN(2)], 27, 0, 0, random.IntN(400_000), 0, time.UTC)
			now, want := after.Add(time.Duration(random.IntN(400_000)-50_000)*time.Second), time.Time{}
			for at := s.Next(after); !at.After(now); at = s.Next(at) {
				want = at
			}
			if got := s.Due(after, now); !got.Equal(want) {
				t.Errorf("%s from %v to %v: %v, want %v", text, after, now, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0 19 * * *", "*/2 * * * * *", "@every 1s", "TZ=", "0 0 30 2 *", "@triggered", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		start := time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)
		if s, err := Parse(text, time.UTC); err == nil && !s.Next(start).After(start) {
			t.Errorf("%q is taken, but never due", text)
		}
	})
}
