package dialect

import (
	"bytes"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// pattern matches a whole line of a bot's, in any case, and with any spaces beside punctuation. Its groups are
// named after the placeholders that they match.
type pattern struct{ *regexp.Regexp }

const (
	// passGroup is the group that matches when {square} is a pass.
	passGroup = "pass"
	// discGroup names the 64 groups of {board}, each of which matches if its square has a disc.
	discGroup = "disc"
)

func (f *Form) compilePattern(text string) pattern {
	return pattern{regexp.MustCompile(`(?is)^\x{FEFF}?\s*` + f.expression(text) + `\s*$`)}
}

// expression turns a pattern's text into a regular expression.
func (f *Form) expression(text string) string {
	var out strings.Builder
	// Space is needed only between two words, where the pattern has some.
	afterWord, spaced := false, false
	add := func(expression string, word bool) {
		if word && afterWord && spaced {
			out.WriteString(`\s+`)
		} else if !word || !afterWord {
			out.WriteString(`\s*`)
		}
		out.WriteString(expression)
		afterWord, spaced = word, false
	}
	for _, p := range split(text) {
		switch p.name {
		case "":
			for _, c := range p.text {
				if unicode.IsSpace(c) {
					spaced = true
				} else {
					add(regexp.QuoteMeta(string(c)), unicode.IsLetter(c) || unicode.IsDigit(c))
				}
			}
		case anyText:
			add(`.*?`, false)
		case square:
			add(`(?:(?P<`+passGroup+`>`+f.expression(f.Pass)+`)|`+f.expression(f.Square)+`)`, true)
		case boardCells:
			add(f.boardExpression(), false)
		case letter, capitalLetter:
			add(`(?P<`+letter+`>[a-z])`, true)
		default:
			add(`(?P<`+p.name+`>-?\d+)`, true)
		}
	}
	return out.String()
}

// boardExpression matches {board}. Any other sign is an empty square too, since many bots mark the legal moves.
func (f *Form) boardExpression() string {
	cell := `\s*(?:(?P<` + discGroup + `>` + f.expression(f.Discs.Black) + `|` + f.expression(f.Discs.White) + `)|` + f.expression(f.Discs.Empty) + `|\S)`
	row := cell + strings.Repeat(f.expression(f.Between.Cells)+cell, 7)
	return row + strings.Repeat(f.expression(f.Between.Rows)+row, 7)
}

// Answer is a line that has the form of an answer. It may yet be illegal.
type Answer struct {
	line string // set unless the answer is legal
	move board.Square
	why  string
}

// Move returns the answer's move, or a *protocol.Violation. After a forced pass the move means nothing.
func (a Answer) Move() (protocol.Answer, error) {
	if a.why != "" {
		return protocol.Answer{}, &protocol.Violation{Reply: a.line, Why: a.why}
	}
	return protocol.Answer{Move: a.move}, nil
}

// Match reads a line as the answer in position p. It reports false for a line to skip.
func (s *Script) Match(line []byte, p board.Position) (Answer, bool) {
	x, y, found := -1, -1, bytes.EqualFold(line, []byte(s.Pass))
	for i := 0; !found && i < len(s.answers); i++ {
		x, y, found = s.answers[i].coordinates(line, p)
	}
	var a Answer
	switch passed, mustPass := x == -1 && y == -1, p.Moves() == 0; {
	case !found || passed && mustPass:
		return a, found
	case passed:
		a.why = "which is a pass, although it has a move"
	case mustPass:
		a.why = "although it had to pass"
	case x < 0 || x > 7 || y < 0 || y > 7:
		a.why = "which is off the board"
	default:
		a.move = board.Square(8*y + x)
		if p.Moves()&a.move.Bit() != 0 {
			return a, true
		}
		a.why = "which is " + a.move.String() + " and illegal"
	}
	a.line = string(line)
	return a, true
}

// coordinates returns the column and row, from 0, of the move in a line. Both are -1 for a pass.
func (p pattern) coordinates(line []byte, before board.Position) (x, y int, found bool) {
	groups := p.FindSubmatch(line)
	if first := p.SubexpIndex(discGroup); first >= 0 && groups != nil {
		return newDisc(groups[first:], before)
	}
	for i, text := range groups {
		if text == nil {
			continue
		}
		n, _ := strconv.Atoi(string(text)) // a number that is too long is read as the largest, which is off the board
		switch p.SubexpNames()[i] {
		case passGroup:
			return -1, -1, true
		case letter:
			x = int(text[0]|0x20) - 'a'
		case columnFrom1:
			x = n - 1
		case rowFrom1:
			y = n - 1
		case columnFrom0:
			x = n
		case rowFrom0:
			y = n
		case index:
			if x, y = n%8, n/8; n == -1 {
				y = -1
			}
		}
	}
	return x, y, groups != nil
}

// newDisc finds the move in the cells of a board. Any board but one with a single new disc is no answer, so that a bot
// may also print the board that it was given. That board is a pass only where the bot must pass.
func newDisc(cells [][]byte, before board.Position) (x, y int, found bool) {
	var discs uint64
	for at := range board.Square(64) {
		if cells[at] != nil {
			discs |= at.Bit()
		}
	}
	changed := discs ^ (before.Mover | before.Other)
	if changed == 0 {
		return -1, -1, before.Moves() == 0
	}
	at := bits.TrailingZeros64(changed)
	return at % 8, at / 8, changed == discs&(1<<at)
}

// Skips reports whether a line is no answer in any position.
func (s *Script) Skips(line []byte) bool {
	return !bytes.EqualFold(line, []byte(s.Pass)) && !slices.ContainsFunc(s.answers, func(p pattern) bool { return p.Match(line) })
}

// AsksToKeepRunning reports whether a line is the bot's request to be kept for its next turn.
func (s *Script) AsksToKeepRunning(line []byte) bool {
	return s.KeepRunning != "" && s.keepRunning.Match(line)
}
