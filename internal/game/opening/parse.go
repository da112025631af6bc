package opening

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Bounds on a file of openings.
const (
	MaxFileMiB  = 64
	MaxOpenings = 1_000_000
	maxMistakes = 20
)

// Mistake says where and why a file of openings is wrong.
type Mistake struct {
	Line, Column int
	Cause        string
}

// Parsed is what a file of openings holds.
type Parsed struct {
	Book *Book
	// Duplicates counts the openings left out because an earlier opening reaches the same position, or a mirror
	// image. FirstDuplicate is the line of the first.
	Duplicates, FirstDuplicate int
	// Shortened counts the whole games of which only the first plies were taken.
	Shortened int
	Mistakes  []Mistake
}

type parser struct {
	Parsed
	rules board.Rules
	plies int
	seen  positionSet
}

// addMistake records a mistake, and reports whether to read on.
func (p *parser) addMistake(m Mistake) bool {
	if len(p.Mistakes) == maxMistakes {
		m.Cause = "too many mistakes, so the rest was not read; a book is .obf, .ggf, .pgn, or lines of moves such as f5d6c3"
	}
	p.Mistakes = append(p.Mistakes, m)
	return len(p.Mistakes) <= maxMistakes
}

// addOpening adds an opening to the book, unless it is a mistake or a duplicate. It reports whether to read on.
func (p *parser) addOpening(line int, start board.Position, moves []board.Square) bool {
	if p.plies > 0 {
		moves = moves[:min(len(moves), p.plies)]
	}
	end := start
	for _, move := range moves {
		end, _ = end.Follow(move)
	}
	switch setUp := start != p.rules.Start(); {
	case p.Book.Len()+p.Duplicates == MaxOpenings:
		p.addMistake(Mistake{line, 1, fmt.Sprintf("more than the limit of %d openings; use fewer", MaxOpenings)})
		return false
	case setUp && !playable(start):
		return p.addMistake(Mistake{line, 1, "a centre square is empty; use positions that have all four, or rules: reversi for the empty board"})
	case end.Over():
		return p.addMistake(Mistake{line, 1, "the game is over after these moves; shorten the opening, or add plies: 8 beside file"})
	case len(moves) == 0 && !setUp:
	case !p.seen.add(end):
		p.Duplicates++
		if p.Duplicates == 1 {
			p.FirstDuplicate = line
		}
	case setUp:
		p.Book.addFrom(start, moves)
	default:
		p.Book.add(moves)
	}
	return true
}

// ParseFile reads a book in the format that the name's extension stands for, or else as lines of moves. If plies
// is not 0, each opening is cut to that many.
func ParseFile(rules board.Rules, name, text string, plies int) Parsed {
	p := &parser{Parsed: Parsed{Book: new(Book)}, rules: rules, plies: plies, seen: positionSet{}}
	if read := recordReaders[strings.ToLower(filepath.Ext(name))]; read != nil {
		p.readRecords(read(strings.NewReader(text)))
	} else {
		p.readTranscripts(text)
	}
	if p.Book.Len() == 0 && len(p.Mistakes) == 0 {
		p.Mistakes = []Mistake{{1, 1, "the file holds no openings; write one a line, such as f5d6c3"}}
	}
	return p.Parsed
}
