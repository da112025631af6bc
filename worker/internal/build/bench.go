package build

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// benchKept is how much of the start, and of the end, of a bench's output is searched.
const benchKept = 1 << 20

// BenchOutput is an io.Writer that keeps what a bench prints.
type BenchOutput struct{ start, end []byte }

func (o *BenchOutput) Write(data []byte) (int, error) {
	n := min(len(data), benchKept-len(o.start))
	o.start, o.end = append(o.start, data[:n]...), append(o.end, data[n:]...)
	if len(o.end) > 2*benchKept {
		// The filler keeps the words on either side of the gap from passing for whole ones.
		o.end = append([]byte("_"), o.end[len(o.end)-benchKept:]...)
	}
	return len(data), nil
}

func (o *BenchOutput) text() string {
	return escapeCode.ReplaceAllString(string(o.start)+string(o.end), "")
}

// Has reports whether the output has the expected text as whole words. Any run of white space is as good as another.
func (o *BenchOutput) Has(expected string) bool {
	text, expected := singleSpaced(o.text()), singleSpaced(expected)
	for at := 0; ; at++ {
		found := strings.Index(text[at:], expected)
		if found < 0 {
			return false
		}
		at += found
		if !insideWord(text, at) && !insideWord(text, at+len(expected)) {
			return true
		}
	}
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// insideWord reports whether a cut of text at an offset would split a word, or a number such as -1.5.
func insideWord(text string, at int) bool {
	before, size := utf8.DecodeLastRuneInString(text[:at])
	earlier, _ := utf8.DecodeLastRuneInString(text[:at-size])
	after, size := utf8.DecodeRuneInString(text[at:])
	later, _ := utf8.DecodeRuneInString(text[at+size:])
	switch {
	case before == '.':
		return unicode.IsDigit(earlier) && unicode.IsDigit(after)
	case after == '.':
		return unicode.IsDigit(before) && unicode.IsDigit(later)
	case before == '-':
		return !inWord(earlier) && unicode.IsDigit(after)
	}
	return inWord(before) && inWord(after)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

// Closest returns the last of the lines that have most of the expected words, to show in their place.
func (o *BenchOutput) Closest(expected string) (closest string) {
	words, most := strings.FieldsFunc(expected, func(r rune) bool { return !inWord(r) }), 0
	for line := range strings.Lines(o.text()) {
		shared := 0
		for _, word := range words {
			if strings.Contains(line, word) {
				shared++
			}
		}
		if shared >= most {
			closest, most = cmp.Or(singleSpaced(line), closest), shared
		}
	}
	return closest
}
