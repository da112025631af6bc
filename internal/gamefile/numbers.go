package gamefile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func formatUnlessZero(n float64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// parseNumber reads a number from low to high. It accepts what spreadsheets write: a
// decimal comma, a Unicode minus and apostrophes.
func parseNumber(field, text string, low, high float64) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		n, err = strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-", "'", "").Replace(text), 64)
	}
	if err != nil || !(n >= low && n <= high) {
		return 0, fmt.Errorf("%s is %.20q, not a number from %g to %g", field, text, low, high)
	}
	return n, nil
}

func parseInt(field, text string, low, high int) (int, error) {
	if n, err := strconv.Atoi(text); err == nil && n >= low && n <= high {
		return n, nil
	}
	n, err := parseNumber(field, text, float64(low), float64(high))
	if err == nil && n != math.Trunc(n) {
		err = fmt.Errorf("%s is %.20q, not a whole number", field, text)
	}
	return int(n), err
}
