// Package roster reads a contest's list of entrants as a spreadsheet saves it, and writes their links for one.
package roster

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/cells"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

const (
	maxMiB        = 1
	mistakesShown = 10
)

// Roster is a file that was read without mistakes.
type Roster struct {
	Entrants []wire.Invitee
	Warnings []string
}

// Read reads a roster, and calls it file in its messages. Its error is an input error that lists the mistakes by line.
func Read(file string, r io.Reader) (*Roster, error) {
	in := bufio.NewReader(r)
	start, _ := in.Peek(4) // the next read meets any error again
	if string(start) == "PK\x03\x04" || string(start) == "\xd0\xcf\x11\xe0" {
		return nil, input.Errorf("%s is a spreadsheet's own file, such as .xlsx, .xls or .ods; save it as CSV, and give that", file)
	}
	text, err := textfile.Read(in, maxMiB)
	if err != nil {
		return nil, input.Errorf("cannot read the roster %s: %v", file, err)
	}
	h, err := findHeader(file, text.Content)
	if err != nil {
		return nil, err
	}
	p := &parser{header: h, file: file, lines: map[string]int{}}
	if text.GuessedLine > 0 {
		p.warn(text.GuessedLine, "the file is not UTF-8 and was read as Windows-1252; save it as UTF-8 if names look wrong")
	}
	p.readRows(text.Content)
	if more := len(p.mistakes) - mistakesShown; more > 0 {
		p.mistakes = append(p.mistakes[:mistakesShown], fmt.Sprintf("and %d more", more))
	}
	if len(p.mistakes) > 0 {
		return nil, input.Errorf("%s", strings.Join(p.mistakes, "\n"))
	} else if len(p.Entrants) == 0 {
		return nil, input.Errorf("%s:%d: no name follows the header; add a row for each entrant", file, h.line)
	}
	return &p.Roster, nil
}

// parser turns the rows below a header into entrants.
type parser struct {
	*header
	Roster
	file     string
	mistakes []string
	// lines has the line of each entrant so far, by NameKey.
	lines map[string]int
}

func (p *parser) warn(line int, message string) {
	p.Warnings = append(p.Warnings, fmt.Sprintf("%s:%d: %s", p.file, line, message))
}

func (p *parser) readRows(text string) {
	in := bufio.NewReaderSize(strings.NewReader(text), cells.MaxRowAhead)
	for number := 1; ; number++ {
		line, _ := in.ReadBytes('\n') // text in memory can only end
		if len(line) == 0 {
			return
		} else if number <= p.lastLine {
			continue
		}
		more, err := p.splitter.SplitRow(line, in)
		if err == nil {
			err = p.addRow(number, line)
		}
		if err != nil {
			p.mistakes = append(p.mistakes, fmt.Sprintf("%s:%d: %v", p.file, number, err))
		}
		number += more
	}
}

var totalsLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|average|summe|gesamt)\PL*$`)

func (p *parser) addRow(number int, line []byte) error {
	row := cellTexts(p.splitter.Cells)
	switch {
	case !strings.ContainsFunc(strings.Join(row, ""), func(r rune) bool { return !strings.ContainsRune("-:;, ", r) }):
		return nil // blank, or a line under the header
	case slices.EqualFunc(row, p.headings, strings.EqualFold), cells.SeparatorLine.Match(line):
		return nil // files were joined
	case len(row) == 1 && strings.HasPrefix(row[0], "# "), totalsLabel.MatchString(row[0]):
		p.warn(number, fmt.Sprintf("%.40q is not taken for an entrant", row[0]))
		return nil
	case len(row) > 1 && p.width == 1 && !bytes.ContainsAny(line, "\"@\t"):
		// Where semicolons separate cells, a spreadsheet puts no quotes around Lee, Ann.
		row = []string{strings.TrimRight(string(line), ", \n")}
		p.warn(number, fmt.Sprintf("the header has one column, so all of %.70q is taken as the name", row[0]))
	case len(row) > p.width:
		return fmt.Errorf("the row has %d cells and the header %d; give each column a heading, and put quotes around a cell with %q in it", len(row), p.width, p.splitter.Separator)
	}
	row = append(row, make([]string, p.width-len(row))...)
	entrant := wire.Invitee{Name: TidyName(row[p.name])}
	if err := checkName(entrant.Name); err != nil {
		return err
	} else if first, repeated := p.lines[NameKey(entrant.Name)]; repeated {
		return fmt.Errorf("%q is on line %d too; remove one, or tell the two apart with an initial or a number", entrant.Name, first)
	}
	if strings.ContainsAny(row[p.name], "\u200c\u200d") {
		p.warn(number, "a name can have no invisible joiner, so that of "+entrant.Name+" is left out")
	}
	for i, value := range row {
		heading := p.heading(i)
		if i != p.name && !strings.EqualFold(heading, linkHeading) && heading+value != "" {
			entrant.Columns = append(entrant.Columns, wire.Column{Heading: cmp.Or(heading, fmt.Sprint("column ", i+1)), Value: value})
		}
	}
	p.lines[NameKey(entrant.Name)], p.Entrants = number, append(p.Entrants, entrant)
	return nil
}

// cellTexts undoes what keeps a spreadsheet from evaluating a cell, and drops the empty cells at the row's end.
func cellTexts(row [][]byte) (texts []string) {
	for _, cell := range row {
		text := string(cell)
		if inner, is := strings.CutPrefix(text, `="`); is && strings.HasSuffix(inner, `"`) {
			text = strings.TrimSuffix(inner, `"`)
		}
		texts = append(texts, textfile.UnguardCell(text))
	}
	for len(texts) > 0 && texts[len(texts)-1] == "" {
		texts = texts[:len(texts)-1]
	}
	return texts
}

// TidyName makes spellings that look the same equal.
func TidyName(name string) string {
	return norm.NFC.String(strings.Join(strings.Fields(invisible.Replace(name)), " "))
}

// invisible drops what comes along when a name is copied: a zero-width space, a soft hyphen, joiners, marks of direction.
var invisible = strings.NewReplacer("\u200b", "", "\u00ad", "", "\u200c", "", "\u200d", "", "\u200e", "", "\u200f", "")

// NameKey is the same for names that differ only in case, in Unicode form, or in a curled apostrophe.
func NameKey(name string) string {
	return strings.ReplaceAll(cases.Fold().String(norm.NFKC.String(name)), "’", "'")
}

func checkName(name string) error {
	at := strings.IndexFunc(name, func(r rune) bool { return !unicode.IsPrint(r) })
	switch length := utf8.RuneCountInString(name); {
	case length == 0:
		return errors.New("the name is empty; fill it in, or remove the row")
	case length > spec.MaxNameLength:
		return fmt.Errorf("the name %.20q... has %d characters; shorten it to %d", name, length, spec.MaxNameLength)
	case at >= 0:
		return fmt.Errorf("the name %q holds the unprintable character %U; remove it", name, []rune(name[at:])[0])
	}
	return nil
}
