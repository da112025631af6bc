package yamlread

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"
)

// Text reads a scalar that is not empty, without the space around it.
func (r *Reader) Text(n *yaml.Node, what string) (string, bool) {
	text := strings.TrimSpace(n.Value)
	if n.Kind != yaml.ScalarNode || text == "" {
		r.Fail(n, "%s must be text, not %s; give it a value, in quotes if it holds punctuation", what, Describe(n))
		return "", false
	}
	return text, true
}

// Choice reads one of the known words, however it is capitalised or hyphenated.
// It returns "" after a mistake.
func (r *Reader) Choice(n *yaml.Node, what string, known []string) string {
	word, ok := r.Text(n, what)
	for _, candidate := range known {
		if Simplify(word) == Simplify(candidate) {
			return candidate
		}
	}
	if ok {
		r.Fail(n, "unknown %s %.70q; %s", what, word, Suggest(word, known))
	}
	return ""
}

var (
	decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// 1.000 is one thousand in some countries and one in others, so it is refused.
	dottedThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	grouped         = regexp.MustCompile(`^[1-9]\d{0,2}([, ']\d{3})+$`)
	nonDigit        = regexp.MustCompile(`\D`)
)

// Whole reads a whole number from low to high, which may be written like
// 1_000, 1,000 or 1e3. It returns low after a mistake.
func (r *Reader) Whole(n *yaml.Node, what string, low, high int64) int64 {
	text := strings.ReplaceAll(strings.TrimSpace(norm.NFKC.String(n.Value)), "_", "")
	if grouped.MatchString(text) {
		text = nonDigit.ReplaceAllString(text, "")
	}
	value, err := strconv.ParseInt(text, 10, 64)
	inRange := err == nil
	if err != nil {
		float, _ := strconv.ParseFloat(text, 64)
		if !decimal.MatchString(text) || dottedThousands.MatchString(text) || float != math.Trunc(float) {
			r.Fail(n, "%s must be a whole number, not %s; write digits only, from %d to %d", what, Describe(n), low, high)
			return low
		}
		value, inRange = int64(float), math.Abs(float) < 1<<53
	}
	if !inRange || value < low || value > high {
		r.Fail(n, "%s is %.70s, which is out of range; use a number from %d to %d", what, n.Value, low, high)
		return low
	}
	return value
}

// Number reads a finite decimal number.
func (r *Reader) Number(n *yaml.Node, what string) float64 {
	n = followAlias(n)
	text := strings.ReplaceAll(strings.TrimSpace(norm.NFKC.String(n.Value)), "−", "-")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimal.MatchString(text) {
		r.Fail(n, "%s must be a number, not %s; write it like 5 or 0.05", what, Describe(n))
		return 0
	}
	return value + 0 // turns -0 into 0
}

// MaxDuration is the longest time that Duration takes.
const MaxDuration = 24 * time.Hour

var unitWords = strings.NewReplacer(" ", "", "milliseconds", "ms", "msec", "ms", "seconds", "s", "second", "s",
	"secs", "s", "sec", "s", "minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h")

// durationText spells a time as package time does.
func durationText(n *yaml.Node) string {
	return unitWords.Replace(strings.ToLower(norm.NFKC.String(strings.TrimSpace(n.Value))))
}

// Duration reads a time with its unit, such as 50ms or "1.5 seconds". It returns 0 after a mistake.
func (r *Reader) Duration(n *yaml.Node, what string) time.Duration {
	text := durationText(n)
	value, err := time.ParseDuration(text)
	switch {
	case err != nil && decimal.MatchString(text):
		r.Fail(n, "%s needs a unit; write %.70sms or %.70ss", what, text, text)
	case err != nil:
		r.Fail(n, "%s must be a time, not %s; write it like 50ms, 1.5s or 2m", what, Describe(n))
	case value < time.Millisecond || value > MaxDuration:
		r.Fail(n, "%s is %.70s, which is out of range; use a time from 1ms to 24h", what, n.Value)
	default:
		return value
	}
	return 0
}

// DurationOrZero is Duration, but also takes 0.
func (r *Reader) DurationOrZero(n *yaml.Node, what string) time.Duration {
	if value, err := time.ParseDuration(durationText(n)); err == nil && value == 0 {
		return 0
	}
	return r.Duration(n, what)
}
