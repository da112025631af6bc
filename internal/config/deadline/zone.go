package deadline

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/cron"
)

var offsetForm = regexp.MustCompile(`(?i)^(?:UTC|GMT)? ?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?$`)

var wordStart = regexp.MustCompile(`(^|[/_])[a-z]`)

// Zone returns the zone with a name such as Europe/Paris, UTC, +01:00 or UTC+1. An empty name is UTC.
func Zone(name string) (*time.Location, error) {
	switch strings.ToUpper(name) {
	case "", "Z", "UTC", "GMT":
		return time.UTC, nil
	}
	if m := offsetForm.FindStringSubmatch(name); m != nil {
		hours, _ := strconv.Atoi(m[2])
		minutes, _ := strconv.Atoi(m[3]) // 0 if there are none
		seconds := hours*3600 + minutes*60
		if m[1] == "-" {
			seconds = -seconds
		}
		return fixedZone(seconds), nil
	}
	if !strings.Contains(name, "/") {
		// The database has a few abbreviations, but its EST, for one, has no summer time.
		return nil, notAZone(name)
	}
	name = strings.ReplaceAll(name, " ", "_")
	if zone, err := cron.Zone(wordStart.ReplaceAllStringFunc(name, strings.ToUpper)); err == nil {
		return zone, nil
	}
	return cron.Zone(name)
}

// fixedZone is named by its offset, in the form that Zone and browsers read.
func fixedZone(seconds int) *time.Location {
	if seconds == 0 {
		return time.UTC
	}
	return time.FixedZone(time.Time{}.In(time.FixedZone("", seconds)).Format("-07:00"), seconds)
}

// MachineZone returns this machine's zone under a name that means the same on other machines. Where the system
// gives no such name, it is the offset that the machine has at the time near.
func MachineZone(near time.Time) *time.Location {
	if zone := Local(); zone != time.Local {
		return zone
	}
	return fixedZone(offset(near.Local()))
}

// Local is time.Local, but has a name such as Europe/Paris where the system gives one.
func Local() *time.Location {
	name, set := os.LookupEnv("TZ")
	if !set {
		name, _ = os.Readlink("/etc/localtime") // no link, no name
	}
	if _, inDatabase, ok := strings.Cut(name, "zoneinfo/"); ok {
		name = inDatabase
	}
	if zone, err := cron.Zone(strings.TrimPrefix(name, ":")); err == nil && strings.Contains(name, "/") && !strings.HasPrefix(name, "Etc/") {
		return zone
	}
	return time.Local
}

func offset(t time.Time) int {
	_, seconds := t.Zone()
	return seconds
}
