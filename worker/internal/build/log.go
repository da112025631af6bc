// Package build reads what an engine's build and its bench print. It does no IO.
package build

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Bounds on what a Log keeps.
const (
	maxLine = 240
	// firstLines are kept from the first error on, after contextLines that came before it.
	firstLines, contextLines, lastLines = 12, 2, 5
)

var (
	// errorLine matches how compilers, linkers, interpreters, make and the shell begin to report a failure, and not a
	// command such as "cc -Werror -c error.c".
	errorLine = regexp.MustCompile(`(^|[\s:])(error|ERROR)(\[\w+\]| [A-Z]+\d+)?:|\w*Error(:| at )|^\[ERROR\]|undefined reference|multiple definition|` +
		`^Undefined symbols|: cannot find |^\S+\.go:\d+:\d+: |: \*\*\* |not found$|: No such file or directory$`)
	// shortageLine matches the system's words for running out of disk, memory or processes, and what gcc says of a
	// compiler that was killed.
	shortageLine = regexp.MustCompile(`(?i)(no space left on device|disk quota exceeded|cannot allocate memory|resource temporarily unavailable|` +
		`too many open files( in system)?|cannot fork|killed signal terminated program \S+|: killed)( \(os error \d+\))?['.]?$`)
	// memoryLine matches those of the shortageLines that are about memory.
	memoryLine = regexp.MustCompile(`(?i)cannot allocate memory|killed signal|: killed`)
	// quotedSource matches the lines in which gcc, clang and rustc show the source.
	quotedSource = regexp.MustCompile(`^\s*\d*\s+\|`)
	escapeCode   = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
)

// Log is an io.Writer that keeps the telling lines of any amount of output: the first errors, and the end.
type Log struct {
	// Clean is applied to each line that is shown, before it is cut short. It must be set.
	Clean func(string) string

	partial              []byte
	count                int
	first, last          []line
	firstError, shortage string
}

type line struct {
	number int
	text   string
}

func (l *Log) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		// More than is shown is kept, so that Clean can recognise a secret at the cut.
		l.partial = append(l.partial, piece[:min(len(piece), 4*maxLine-len(l.partial))]...)
		if piece[len(piece)-1] == '\n' {
			l.endLine()
		}
	}
	return len(data), nil
}

func (l *Log) endLine() {
	text := strings.TrimRight(escapeCode.ReplaceAllString(string(l.partial), ""), " \t\r\n")
	text = text[strings.LastIndexByte(text, '\r')+1:] // what a terminal would show of a progress bar
	l.partial = l.partial[:0]
	if text == "" {
		return
	}
	l.count++
	quoted := quotedSource.MatchString(text)
	if l.firstError == "" && !quoted && errorLine.MatchString(text) {
		l.firstError, l.first = text, slices.Clone(l.last[max(0, len(l.last)-contextLines):])
	}
	if l.shortage == "" && !quoted && shortageLine.MatchString(text) {
		l.shortage = text
	}
	if len(l.first) < contextLines+firstLines {
		l.first = append(l.first, line{l.count, text})
	}
	l.last = append(l.last[max(0, len(l.last)-lastLines+1):], line{l.count, text})
}

func (l *Log) show(text string) string {
	text = l.Clean(text)
	if len(text) > maxLine {
		text = text[:maxLine] + "..."
	}
	return strings.ToValidUTF8(text, "")
}

// Shortage returns the line that blames the machine for a failure, or "".
func (l *Log) Shortage() string {
	l.endLine()
	return l.show(l.shortage)
}

// OutOfMemory reports whether the Shortage is one of memory.
func (l *Log) OutOfMemory() bool {
	l.endLine()
	return memoryLine.MatchString(l.shortage)
}

// Headline returns the first error, or else the last line, or "".
func (l *Log) Headline() string {
	l.endLine()
	if l.firstError == "" && l.count > 0 {
		return l.show(l.last[len(l.last)-1].text)
	}
	return l.show(l.firstError)
}

// Excerpt returns the lines that were kept, each after a line end. It is empty if Headline says it all.
func (l *Log) Excerpt() string {
	l.endLine()
	if l.count <= 1 {
		return ""
	}
	var text strings.Builder
	shown := 0
	for _, kept := range slices.Concat(l.first, l.last) {
		if kept.number <= shown {
			continue
		} else if gap := kept.number - shown - 1; gap > 0 {
			fmt.Fprintf(&text, "\n[%d more]", gap)
		}
		text.WriteString("\n" + l.show(kept.text))
		shown = kept.number
	}
	return text.String()
}
