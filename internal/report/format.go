package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Printable replaces control characters, so that text from an engine or a worker
// cannot send commands to a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '\ufffd'
		}
		return r
	}, text)
}

// PrintableLine is Printable for a line of output: it first drops the line end and
// turns tabs into spaces.
func PrintableLine(line string) string {
	return Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  "))
}

// oneLine is Printable with a space for each run of white space.
func oneLine(text string) string { return Printable(strings.Join(strings.Fields(text), " ")) }

// shorten cuts a text to so many characters, of which the last is then an ellipsis.
func shorten(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}

// Count writes 1234567 as 1,234,567.
func Count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural writes a count with its noun: "1 game" or "1,200 games".
func Plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// LocalTime writes a time as this machine's clock will show it.
func LocalTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

// TimeLeft writes 45s, 3m05s or 26h10m.
func TimeLeft(seconds int64) string {
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%dh%02dm", seconds/3600, seconds%3600/60)
}

func pointsText(p float64) string { return Count(int64(p)) + fmt.Sprintf("%.1f", p-math.Floor(p))[1:] }

func signedElo(elo float64) string {
	if math.Abs(elo) < 0.5 {
		return "0"
	}
	return fmt.Sprintf("%+.0f", elo)
}

func intervalText(e rating.Estimate) string {
	switch {
	case e.Low != nil && e.High != nil:
		return signedElo(*e.Low) + " to " + signedElo(*e.High)
	case e.Low != nil:
		return "above " + signedElo(*e.Low)
	case e.High != nil:
		return "below " + signedElo(*e.High)
	case e.Elo != nil:
		return "reference"
	}
	return "unknown"
}

func percentText(chance float64) string {
	switch {
	case chance > 0.999:
		return ">99.9%"
	case chance < 0.001:
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*chance)
}

func numberText(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', -1, 64)
}
