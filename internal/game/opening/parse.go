package opening

import (
	"fmt"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// Bounds on a file of openings.
const (
	MaxFileMiB  = 64
	MaxOpenings = 1_000_000
	maxMistakes = 20
)

// wholeGamePlies is how many plies of a finished game make its opening, unless the config sets plies.
const wholeGamePlies = 8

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
		m.Cause = "too many mistakes, so the rest was not read; a book is a file of games or positions, or lines of moves such as f5d6c3"
	}
	p.Mistakes = append(p.Mistakes, m)
	return len(p.Mistakes) <= maxMistakes
}

// addOpening adds an opening to the book, unless it is a mistake or a duplicate. It reports whether to read on.
func (p *parser) addOpening(line int, start board.Position, moves []board.Square) bool {
	if p.plies > 0 {
		moves = moves[:min(len(moves), p.plies)]
	}
	end := follow(start, moves)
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

// ParseFile reads a book in the format that the name's extension stands for, or else as lines of moves. text is
// what gamefile.LoadBook returns. If plies is not 0, each opening is cut to that many.
func ParseFile(rules board.Rules, name, text string, plies int) Parsed {
	p := &parser{Parsed: Parsed{Book: new(Book)}, rules: rules, plies: plies, seen: positionSet{}}
	gamefile.ReadBook(name, text, rules, p.addGame, p.addBadRecord)
	if p.Book.Len() == 0 && len(p.Mistakes) == 0 {
		p.Mistakes = []Mistake{{1, 1, "the file holds no openings; write one a line, such as f5d6c3"}}
	}
	return p.Parsed
}

func (p *parser) addGame(g *gamefile.Game) bool {
	if p.plies == 0 && len(g.Moves) > wholeGamePlies && (g.HasResult || g.End().Over()) {
		g.Moves = g.Moves[:wholeGamePlies]
		p.Shortened++
	}
	return p.addOpening(g.Place, g.Start, g.Moves)
}

func (p *parser) addBadRecord(bad gamefile.BadRecord) bool {
	advice := "; correct or remove the record"
	if bad.Moves != "" {
		advice = rulesHint(p.rules, bad.Moves)
	}
	return p.addMistake(Mistake{bad.Place, bad.Column, bad.Cause + advice})
}

// rulesHint returns the advice for a transcript that cannot be played, which may be one for the other rules.
func rulesHint(rules board.Rules, transcript string) string {
	other := board.Reversi
	if rules == board.Reversi {
		other = board.Othello
	}
	if _, _, err := record.ParseTranscript(other.Start(), transcript); err == nil {
		return fmt.Sprintf("; this line needs rules: %s", other)
	}
	return "; correct or remove the line"
}
