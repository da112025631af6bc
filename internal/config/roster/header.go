package roster

import (
	"bufio"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/cells"
)

// maxTitleLines is how far into a file the header is looked for.
const maxTitleLines = 50

// nameHeadings are the headings of the column of names, without case and spaces. An earlier one wins.
var nameHeadings = []string{"name", "fullname", "studentname"}

// header is the layout of a roster's rows.
type header struct {
	splitter cells.Splitter
	// A heading with a line end in it makes lastLine later than line.
	line, lastLine int
	headings       []string
	// width also counts the columns at the end that have no heading.
	width int
	// name is the position of the column of names.
	name int
}

func (h *header) heading(column int) string {
	if column >= len(h.headings) {
		return ""
	}
	return TidyName(h.headings[column])
}

// findHeader finds the first row that has a heading for names, below any title, and the separator that gives it
// the most cells.
func findHeader(file, text string) (*header, error) {
	separators, number, firstLine, first := cells.UsualSeparators, 0, 0, ""
	for line := range strings.Lines(text) {
		number, text = number+1, text[len(line):]
		if m := cells.SeparatorLine.FindStringSubmatch(line); m != nil {
			separators = m[1] + cells.UsualSeparators
			continue
		} else if strings.Trim(line, cells.UsualSeparators+" \n") == "" {
			continue
		} else if firstLine == 0 {
			firstLine, first = number, strings.TrimSpace(line)
		} else if number > firstLine+maxTitleLines {
			break
		}
		var best *header
		for _, separator := range []byte(separators) {
			if h := parseHeader(line, text, separator, number); h != nil && (best == nil || h.width > best.width) {
				best = h
			}
		}
		if best == nil {
			continue
		}
		name := best.headings[best.name]
		if slices.ContainsFunc(best.headings[best.name+1:], func(other string) bool { return plainHeading(other) == plainHeading(name) }) {
			return nil, input.Errorf("%s:%d: two columns are headed %q; rename or remove one", file, number, name)
		}
		return best, nil
	}
	if firstLine == 0 {
		return nil, input.Errorf(`%s is empty; a roster has the heading "name", and a row for each entrant`, file)
	}
	return nil, input.Errorf(`%s:%d: no column is headed "name" in %.80q; put that heading above the entrants' names`, file, firstLine, first)
}

// parseHeader returns nil unless the row that begins with line has a heading for names.
func parseHeader(line, rest string, separator byte, number int) *header {
	h := &header{splitter: cells.Splitter{Separator: separator}, line: number}
	more, err := h.splitter.SplitRow([]byte(line), bufio.NewReaderSize(strings.NewReader(rest), cells.MaxRowAhead))
	if err != nil {
		return nil
	}
	h.lastLine, h.headings, h.width = number+more, cellTexts(h.splitter.Cells), len(h.splitter.Cells)
	for _, wanted := range nameHeadings {
		h.name = slices.IndexFunc(h.headings, func(heading string) bool { return plainHeading(heading) == wanted })
		if h.name >= 0 {
			return h
		}
	}
	return nil
}

var headingFiller = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "", ":", "", "*", "")

func plainHeading(heading string) string {
	return headingFiller.Replace(strings.ToLower(TidyName(heading)))
}
