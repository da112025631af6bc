// Package cron says when something that repeats is due. It reads no clock.
package cron

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // for machines and images that have no zones of their own

	cron "github.com/netresearch/go-cron"
)

// Schedule is times on the wall clocks of a zone.
type Schedule struct {
	wall cron.Schedule
	zone *time.Location
}

// No zone has changed its clocks by more than this at once, but to move across the date line.
const greatestChange = 3 * time.Hour

// Zone finds one by its IANA name.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("%.70q is not a time zone; write it like Europe/Paris, or UTC", name)
	}
	return zone, nil
}

// Parse reads five fields from the minute to the day of the week, six with seconds first, or a word such as @daily.
func Parse(text string, zone *time.Location) (Schedule, error) {
	const advice = `write minute, hour, day, month and weekday, like "30 19 * * mon-fri"`
	text = strings.TrimSpace(text)
	if len(text) > 200 || strings.Contains(text, "=") || strings.HasPrefix(text, "@every") {
		return Schedule{}, fmt.Errorf("%.70q is not a time of day; %s", text, advice)
	}
	parser := cron.MustNewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom)
	wall, err := parser.Parse("TZ=UTC " + text)
	if _, byFields := wall.(*cron.SpecSchedule); err != nil || !byFields {
		return Schedule{}, fmt.Errorf("%.70q is not in cron's form; %s", text, advice)
	}
	s := Schedule{wall, zone}
	if s.Next(time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Schedule{}, errors.New("that day never comes; check the day and the month")
	}
	return s, nil
}

// reading is what the zone's clocks show, as if it were UTC, which never changes.
func (s Schedule) reading(t time.Time) time.Time {
	_, offset := t.In(s.zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instant is when clocks first show a reading, or would have if they had not been put forward.
func (s Schedule) instant(reading time.Time) time.Time {
	by := func(t time.Time) time.Time { return reading.Add(t.Sub(s.reading(t))) }
	before, after := by(reading.Add(-24*time.Hour)), by(reading.Add(24*time.Hour))
	if !s.reading(before).Equal(reading) && s.reading(after).Equal(reading) {
		return after
	}
	return before
}

// Next is the first occurrence after a time, or zero if there is none. Each
// reading counts once, even one that a change of the clocks skips or repeats.
func (s Schedule) Next(after time.Time) (next time.Time) {
	// Only near a change can readings and instants come in different orders.
	slack := s.reading(after.Add(greatestChange)).Sub(s.reading(after.Add(-greatestChange))) - 2*greatestChange
	for reading := s.wall.Next(s.reading(after).Add(-slack.Abs())); !reading.IsZero(); reading = s.wall.Next(reading) {
		at := s.instant(reading)
		if at.After(after) && (next.IsZero() || at.Before(next)) {
			next = at
		}
		if at.After(after) && s.reading(at).Equal(reading) {
			break
		}
	}
	return next
}

// Due is the latest occurrence that is after one time and not after now, or zero.
func (s Schedule) Due(after, now time.Time) time.Time {
	due := s.Next(after)
	if due.IsZero() || due.After(now) {
		return time.Time{}
	}
	// Halving the gap keeps a year of missed seconds from being walked through.
	for limit := now; limit.Sub(due) >= time.Second; {
		middle := due.Add(limit.Sub(due) / 2)
		if next := s.Next(middle); !next.IsZero() && !next.After(now) {
			due = next
		} else {
			limit = middle
		}
	}
	return due
}
