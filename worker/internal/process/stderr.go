package process

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// crashReports finds the error in what a language's runtime prints as it gives up. Where end matches the output,
// the error is the groups of message's last match.
var crashReports = []struct{ end, message *regexp.Regexp }{
	// Node points at the source with carets, and then gives what was thrown.
	{nodeEnd, regexp.MustCompile(`(?m)^[ \t]*\^+\n+(.+)`)},
	{nodeEnd, regexp.MustCompile(`(?m)^(\w*Error\b.*)`)},
	// Go
	{goFramesEnd, regexp.MustCompile(`(?m)^((?:panic|fatal error): .*)`)},
	// Rust
	{rustEnd, regexp.MustCompile(`(?m)^thread .* panicked at (?:.*:\d+:\n)?(.+)`)},
	// C++, perhaps with a shell's word on the signal
	{regexp.MustCompile(`\n +what\(\): .*(\n.*Abort.*)?$`), regexp.MustCompile(`an instance of '(.*)'\n +what\(\): +(.*)`)},
	// java, given a source file
	{regexp.MustCompile(`\nerror: compilation failed$`), regexp.MustCompile(`(?s)^(?:.*?\n)??([^\n]*: error: [^\n]*)`)},
	// bash, which quotes the line after its complaint
	{regexp.MustCompile(": line \\d+: `.*'$"), regexp.MustCompile(`(?m)^(.*: syntax error.*)`)},
	// Python and others, whose message may go on in indented lines
	{regexp.MustCompile(`\n[ \t].*$`), regexp.MustCompile(`(?m)^([\w.]*(?:Error|Exception): .*)(?:\n[ \t].*)+\z`)},
}

var (
	nodeEnd     = regexp.MustCompile(`\nNode\.js v[\d.]+$`)
	rustEnd     = regexp.MustCompile(`\nnote: .*RUST_BACKTRACE.*$`)
	goFramesEnd = regexp.MustCompile(`\n\t.*\.(go|s):\d+.*(\nexit status \d+)?$`)
	// stackFrames matches the lines with which Java and C# end an exception, after the one that says what went wrong.
	stackFrames = regexp.MustCompile(`((^|\n)[ \t]+(at .*|\.\.\. \d+ more))+$`)
	// signalNotice matches what a shell adds when the program that it ran is killed. The exit status says as much.
	signalNotice = regexp.MustCompile(`\n(Aborted|Segmentation fault)( \(core dumped\))?$`)
)

// quoteError words the error in the end of a program's stderr, for its cause of death.
func quoteError(stderr, headline string) string {
	message := errorIn(stderr, headline)
	if strings.HasSuffix(stderr, message) {
		return fmt.Sprintf("stderr ends %.200q", message)
	}
	return fmt.Sprintf("stderr says %.200q", message)
}

// errorIn returns the line of stderr that says what went wrong, which by default is the last. headline stands in
// where a stack is so long that only its frames are left.
func errorIn(stderr, headline string) string {
	stderr = strings.ReplaceAll(stderr, "\r\n", "\n")
	for _, report := range crashReports {
		if all := report.message.FindAllStringSubmatch(stderr, -1); all != nil && report.end.MatchString(stderr) {
			return strings.Join(all[len(all)-1][1:], ": ")
		}
	}
	if headline != "" && goFramesEnd.MatchString(stderr) {
		return headline
	}
	rest := cmp.Or(signalNotice.ReplaceAllString(stackFrames.ReplaceAllString(stderr, ""), ""), headline, stderr)
	return rest[strings.LastIndexByte(rest, '\n')+1:]
}

// headlineStarts begin the reports that have their error first, and may go on for longer than a tail.
var headlineStarts = [][]byte{[]byte("Exception in thread "), []byte("Caused by: "), []byte("Unhandled exception"), []byte("panic: "), []byte("fatal error: ")}

// headline keeps the last line of any amount of output that begins such a report, and allocates nothing.
type headline struct {
	current, found         [tailWidth]byte
	currentSize, foundSize int
}

func (h *headline) add(data []byte) {
	for ended := true; ended; {
		var line []byte
		line, data, ended = bytes.Cut(data, []byte{'\n'})
		h.currentSize += copy(h.current[h.currentSize:], line)
		if ended {
			h.endLine()
		}
	}
}

func (h *headline) endLine() {
	for _, start := range headlineStarts {
		if bytes.HasPrefix(h.current[:h.currentSize], start) {
			h.found, h.foundSize = h.current, h.currentSize
		}
	}
	h.currentSize = 0
}

func (h *headline) String() string { return strings.TrimSpace(string(h.found[:h.foundSize])) }
