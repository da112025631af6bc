package uci

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/protocol"
)

// maxOptions bounds the memory that an engine's handshake can take.
const maxOptions = 1000

var (
	optionListed = regexp.MustCompile(`^option\s+name\s+(.{1,200}?)\s+type\s+(\w+)(.{0,1000})`)
	optionRange  = regexp.MustCompile(`\bmin\s+(\S+)\s+max\s+(\S+)`)
	optionSet    = regexp.MustCompile(`^setoption\s+name\s+(.+?)(?:\s+value\b\s*(.*))?$`)
)

// optionLine returns the command that sets an option. A button has no value.
func optionLine(name, value string) string {
	if value == "" {
		return "setoption name " + name
	}
	return "setoption name " + name + " value " + value
}

// options holds what an engine has listed, by name in lower case.
type options map[string]option

// option is a line of the handshake: a name, a type, and the rest of the line.
type option struct{ name, kind, rest string }

func (o options) add(line []byte) {
	if m := optionListed.FindSubmatch(line); m != nil && len(o) < maxOptions {
		o[strings.ToLower(string(m[1]))] = option{string(m[1]), string(m[2]), string(m[3])}
	}
}

// check returns a Warning if any of the lines sets an option that is not listed, or to a value that it does not take.
// Engines ignore such a line without a word, but may also have options that they do not list.
func (o options) check(lines []string) error {
	var problems []string
	for _, line := range lines {
		m := optionSet.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		if listed, ok := o[strings.ToLower(m[1])]; !ok {
			problems = append(problems, fmt.Sprintf("does not list the option %.70q (it lists %.300s)", m[1], o.names()))
		} else if takes := listed.refusal(m[2]); takes != "" {
			// Without the value, all the games of a tune give one warning.
			problems = append(problems, fmt.Sprintf("takes only %.200s for the option %.70q", takes, listed.name))
		}
	}
	if problems == nil {
		return nil
	}
	return protocol.Warning(strings.Join(problems, ", and ") + "; it may ignore what the config sets")
}

func (o options) names() string {
	if len(o) == 0 {
		return "none"
	}
	var names []string
	for _, key := range slices.Sorted(maps.Keys(o)) {
		names = append(names, o[key].name)
	}
	return strings.Join(names, ", ")
}

// refusal returns what the option takes if that is not value, and otherwise "".
func (o option) refusal(value string) (takes string) {
	var words []string
	switch o.kind {
	case "spin":
		bounds := optionRange.FindStringSubmatch(o.rest)
		if bounds == nil {
			return ""
		}
		low, _ := strconv.ParseFloat(bounds[1], 64)
		high, _ := strconv.ParseFloat(bounds[2], 64)
		if n, err := strconv.ParseFloat(value, 64); err != nil || n < low || n > high {
			return "numbers from " + bounds[1] + " to " + bounds[2]
		}
	case "check":
		words = []string{"true", "false"}
	case "combo":
		words = strings.Split(strings.Join(strings.Fields(o.rest), " "), " var ")[1:]
	}
	if slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, value) }) {
		return ""
	}
	return strings.Join(words, " or ")
}
