// Package deadline reads a date and a time of day as people type them.
package deadline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Example is a deadline for messages to show.
const Example = "2027-03-01 17:00 Europe/Paris"

const (
	weekday = `(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?`
	ordinal = `(?:st|nd|rd|th)?`
)

var (
	dateForms = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^` + weekday + `(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)`),
		regexp.MustCompile(`(?i)^` + weekday + `(?P<day>\d\d?)` + ordinal + `[ -](?P<month>[a-z]{3,9})\.?,?[ -](?P<year>\d{4})`),
		regexp.MustCompile(`(?i)^` + weekday + `(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)` + ordinal + `,? (?P<year>\d{4})`),
		regexp.MustCompile(`(?i)^` + weekday + `(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})`),
		regexp.MustCompile(`(?i)^` + weekday + `(?P<day>\d\d?)(?P<either>[-/])(?P<month>\d\d?)[-/](?P<year>\d{4})`),
	}
	clockForm = regexp.MustCompile(`(?i)^(?:T|,? (?:at )?)(\d\d?)(?:[:h.](\d\d)(?::(\d\d)(?:[.,]\d+)?)?|h)?(?: ?([ap])\.?m\b\.?)?`)
	noon      = regexp.MustCompile(`(?i)\b(?:12 )?noon\b`)
	// Many who write midnight or 12am mean the end of the day, and many its start.
	midnight = regexp.MustCompile(`(?i)\b(?:midnight|12(?:[:.]00)? ?a\.?m)\b`)
	// zoneAfterOffset is how Java and JavaScript write both.
	zoneAfterOffset = regexp.MustCompile(`(\d|Z)\[.*\]$`)
)

// Parse reads a date, then a time of day if there is one, then a zone or an offset if there is one. Without a time
// it is the last second of that day, and without a zone it is in zone. The result is in the zone that was used.
func Parse(text string, zone *time.Location) (time.Time, error) {
	text = strings.Join(strings.Fields(strings.NewReplacer("−", "-", "–", "-", "‐", "-").Replace(norm.NFKC.String(text))), " ")
	day, rest, err := readDate(text)
	if err != nil {
		return time.Time{}, err
	}
	clock, timed, rest, err := readClock(rest)
	if err != nil {
		return time.Time{}, err
	}
	// 24:00 is found from the second before it, which exists even where the clocks change at midnight.
	endOfDay := !timed || clock == 24*time.Hour
	wall := day.Add(min(clock, dayEnd))
	name := strings.Trim(zoneAfterOffset.ReplaceAllString(rest, "$1"), " ,()[]")
	found := instants(wall, zone)
	if byAbbreviation := slices.IndexFunc(found, func(t time.Time) bool { return strings.EqualFold(t.Format("MST"), name) }); byAbbreviation >= 0 {
		found = found[byAbbreviation:][:1]
	} else if name != "" {
		if zone, err = Zone(name); err != nil {
			return time.Time{}, err
		}
		found = instants(wall, zone)
	}
	const layout = "2006-01-02 15:04"
	switch {
	case len(found) == 0:
		return time.Time{}, fmt.Errorf("%s does not exist in %v, where the clocks go forward then; choose another time", wall.Format(layout), zone)
	case len(found) > 1 && !endOfDay:
		return time.Time{}, fmt.Errorf("%s comes twice in %v, where the clocks go back then; write %s for the first or %s for the second",
			wall.Format(layout), zone, found[0].Format(layout+" -07:00"), found[1].Format(layout+" -07:00"))
	}
	return found[len(found)-1].Add(max(0, clock-dayEnd)), nil
}

// dayEnd is the last second of a day, as its clocks show it.
const dayEnd = 24*time.Hour - time.Second

// Format writes a time as Parse reads it: with the name of its zone, or its offset if it comes twice there.
func Format(t time.Time) string {
	if wall := t.UTC().Add(time.Duration(offset(t)) * time.Second); len(instants(wall, t.Location())) > 1 {
		t = t.In(fixedZone(offset(t)))
	}
	return strings.TrimSuffix(t.Format(time.DateTime), ":00") + " " + t.Location().String()
}

// readDate returns midnight in UTC of the date that text begins with.
func readDate(text string) (day time.Time, rest string, err error) {
	for _, form := range dateForms {
		m := form.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		part := func(name string) string { return m[form.SubexpIndex(name)] }
		year, month, date := number(part("year")), monthNumber(part("month")), number(part("day"))
		if form.SubexpIndex("either") >= 0 && month > 12 {
			month, date = date, month
		} else if form.SubexpIndex("either") >= 0 && date <= 12 && date != month {
			return day, "", fmt.Errorf("%q has its day first in some countries and its month in others; write %d-%02d-%02d or %[2]d-%02[4]d-%02[3]d", m[0], year, month, date)
		}
		day = time.Date(year, time.Month(month), date, 0, 0, 0, 0, time.UTC)
		if day.Day() != date || int(day.Month()) != month || year < 2000 || year > 2999 {
			return day, "", fmt.Errorf("%q is not a day in the calendar from 2000 to 2999; write it like %s", m[0], Example)
		}
		if stated := strings.ToLower(text[:3]); slices.Contains(strings.Fields("mon tue wed thu fri sat sun"), stated) && stated != strings.ToLower(day.Format("Mon")) {
			return day, "", fmt.Errorf("%s is a %s; correct the date or the weekday", day.Format(time.DateOnly), day.Weekday())
		}
		return day, text[len(m[0]):], nil
	}
	return day, "", fmt.Errorf("%.70q does not begin with a date and its year; write it like %s", text, Example)
}

// readClock returns the time since midnight that text begins with, or dayEnd if it has none.
func readClock(text string) (clock time.Duration, timed bool, rest string, err error) {
	if midnight.MatchString(text) {
		return 0, false, "", errors.New("midnight can be either end of a day; write 00:00 for the start of that day, or 24:00 for its end")
	}
	text = noon.ReplaceAllString(text, "12:00")
	m := clockForm.FindStringSubmatch(text)
	if m == nil && (text == "" || strings.ContainsAny(text[:1], " ,")) {
		return dayEnd, false, text, nil
	} else if m == nil {
		return 0, false, "", notATime(text)
	}
	hour, minute, second, half := number(m[1]), number(m[2]), number(m[3]), strings.ToLower(m[4])
	if half != "" && (hour < 1 || hour > 12) || half == "" && m[2] == "" && !strings.HasSuffix(m[0], "h") {
		return 0, false, "", notATime(text)
	} else if half != "" {
		hour = hour%12 + map[string]int{"p": 12}[half]
	}
	clock = time.Duration(hour*3600+minute*60+second) * time.Second
	if minute > 59 || second > 59 || clock > 24*time.Hour {
		return 0, false, "", notATime(text)
	}
	return clock, true, text[len(m[0]):], nil
}

func notATime(text string) error {
	return fmt.Errorf("%.70q is not a time of day; write it like 17:00 or 5pm, after the date and a space", strings.TrimSpace(text))
}

func notAZone(name string) error {
	return fmt.Errorf("%.70q is not a time zone's full name; write it like Europe/Paris or America/New_York, or UTC, or an offset such as +01:00", name)
}

// instants returns, in order, the moments at which the clocks of a zone show wall, which is given in UTC.
func instants(wall time.Time, zone *time.Location) (found []time.Time) {
	for _, days := range []int{-1, 1} {
		seconds := offset(wall.AddDate(0, 0, days).In(zone))
		t := wall.Add(-time.Duration(seconds) * time.Second).In(zone)
		if offset(t) == seconds && !slices.ContainsFunc(found, t.Equal) {
			found = append(found, t)
		}
	}
	return found
}

// number is 0 for a part that was left out.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// monthNumber reads digits, or the start of a month's English name. It is 0 for any other word.
func monthNumber(word string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(word)) {
			return int(month)
		}
	}
	return number(word)
}
