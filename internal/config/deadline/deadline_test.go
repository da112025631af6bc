package deadline

import (
	"strings"
	"testing"
	"time"
)

func paris(t testing.TB) *time.Location {
	zone, err := Zone("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

// spellings has the texts that mean each time in UTC, for a reader in Paris.
var spellings = map[string][]string{
	"2027-03-01 16:00:00": {
		"2027-03-01 17:00", "2027-03-01 17:00 Europe/Paris", " 2027-3-1\u00a0 17:00 ", "2027/03/01 17:00:00", "2027-03-01T17:00:00+01:00",
		"2027-03-01t16:00:00.000z", "2027-03-01 11:00:00.10 -5", "2027-03-01 17:00 +0100", "2027-03-01 21:30 UTC+5:30", "2027-03-01 16:00 GMT",
		"2027-03-01 11am America/New_York", "2027-03-01 11:00 (America/New York)", "2027-03-01 17:00 CET", "2027-03-01 17h00", "2027-03-01 17h", "2027–03–01 17.00",
		"1 March 2027 at 5 p.m.", "Monday, March 1st, 2027, 5:00 PM", "1-Mar-2027 17:00", "01.03.2027 17:00", "Mon, 01 Mar 2027 17:00:00 +0100",
		"2027-03-01T17:00:00+01:00[Europe/Paris]", "2027-03-01 17:00 europe/paris",
	},
	"2027-03-01 22:59:59": {"2027-03-01", "Mar 1 2027", "2027-03-01 Europe/Berlin", "2027-03-01 +01:00"},
	"2027-03-01 23:00:00": {"2027-03-01 24:00", "2027-03-02 00:00"},
	"2027-03-01 11:00:00": {"2027-03-01 12pm", "2027-03-01 noon"},
	"2027-07-13 15:00:00": {"2027-07-13 17:00", "13/07/2027 17:00", "7/13/2027 5pm"},
	"2027-10-31 00:30:00": {"2027-10-31 02:30 +02:00", "2027-10-31 02:30 CEST"},
	"2027-10-31 01:30:00": {"2027-10-31 02:30 +01:00", "2027-10-31 02:30 CET"},
	// Santiago's clocks change at midnight.
	"2027-04-04 03:59:59": {"2027-04-03 America/Santiago"},
	"2027-09-05 04:00:00": {"2027-09-04 24:00 America/Santiago"},
}

func TestSpellings(t *testing.T) {
	for want, texts := range spellings {
		for _, text := range texts {
			if got, err := Parse(text, paris(t)); err != nil || got.UTC().Format(time.DateTime) != want {
				t.Errorf("%q is %v (%v), want %s", text, got.UTC(), err, want)
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"2027-03-28 02:30":             "does not exist in Europe/Paris",
		"2027-10-31 02:30":             "write 2027-10-31 02:30 +02:00 for the first or 2027-10-31 02:30 +01:00 for the second",
		"01/03/2027 17:00":             "write 2027-03-01 or 2027-01-03",
		"2027-02-29":                   "not a day in the calendar",
		"1 Smarch 2027":                "not a day in the calendar",
		"Friday 1 March 2027":          "is a Monday",
		"March 1":                      "a date and its year",
		"2027-03-01 25:00":             "not a time of day",
		"2027-03-01 5":                 "not a time of day",
		"2027-03-011":                  "not a time of day",
		"2027-03-01 17pm":              "not a time of day",
		"2027-03-01 12am":              "write 00:00 for the start of that day, or 24:00 for its end",
		"2027-03-01 midnight":          "write 00:00 for the start of that day, or 24:00 for its end",
		"2027-07-01 17:00 EST":         "America/New_York",
		"2027-07-01 17:00 CET":         "full name",
		"2027-03-01 17:00 Europe/Pari": `"Europe/Pari" is not a time zone`,
	} {
		if got, err := Parse(text, paris(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is %v (%v), want %q", text, got, err, want)
		}
	}
}

func TestTheMachinesZoneHasItsName(t *testing.T) {
	for _, setting := range []string{"Asia/Tokyo", ":Asia/Tokyo", ":/usr/share/zoneinfo/Asia/Tokyo"} {
		t.Setenv("TZ", setting)
		if got := MachineZone(time.Now()).String(); got != "Asia/Tokyo" {
			t.Errorf("TZ=%s gives %s", setting, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, texts := range spellings {
		f.Add(texts[0])
	}
	zone := paris(f)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Parse(text, zone)
		if err != nil || got.Year() > 2999 {
			return
		}
		if again, err := Parse(Format(got), time.UTC); !again.Equal(got) {
			t.Errorf("%q is %v, and %q is %v (%v)", text, got, Format(got), again, err)
		}
	})
}
