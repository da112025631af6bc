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

// Schedule is a set of wall-clock times in a time zone.
type Schedule struct {
	wall cron.Schedule
	zone *time.Location
}

// greatestChange is the most that any zone has changed its clocks at once, moves across the date line aside.
const greatestChange = 3 * time.Hour

// Zone finds a time zone by its IANA name.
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

// wallTime returns what the zone's clocks show at t, labelled as UTC so that no clock change affects it.
func (s Schedule) wallTime(t time.Time) time.Time {
	_, offset := t.In(s.zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instant returns when the zone's clocks first show a wall time, or would have if they had not been put forward.
func (s Schedule) instant(wall time.Time) time.Time {
	by := func(t time.Time) time.Time { return wall.Add(t.Sub(s.wallTime(t))) }
	before, after := by(wall.Add(-24*time.Hour)), by(wall.Add(24*time.Hour))
	if !s.wallTime(before).Equal(wall) && s.wallTime(after).Equal(wall) {
		return after
	}
	return before
}

// Next is the first occurrence after a time, or zero if there is none. Each
// wall time counts once, even one that a change of the clocks skips or repeats.
func (s Schedule) Next(after time.Time) (next time.Time) {
	// Only near a clock change can wall times and instants come in different orders.
	slack := s.wallTime(after.Add(greatestChange)).Sub(s.wallTime(after.Add(-greatestChange))) - 2*greatestChange
	for wall := s.wall.Next(s.wallTime(after).Add(-slack.Abs())); !wall.IsZero(); wall = s.wall.Next(wall) {
		at := s.instant(wall)
		if at.After(after) && (next.IsZero() || at.Before(next)) {
			next = at
		}
		if at.After(after) && s.wallTime(at).Equal(wall) {
			break
		}
	}
	return next
}

// Due returns the latest occurrence that is later than after and not later than now, or zero.
func (s Schedule) Due(after, now time.Time) time.Time {
	due := s.Next(after)
	if due.IsZero() || due.After(now) {
		return time.Time{}
	}
	// A binary search avoids stepping through every occurrence of a long gap.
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
