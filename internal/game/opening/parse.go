package opening

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// Bounds on a file of openings.
const (
	MaxFileMiB  = 64
	MaxOpenings = 1_000_000
	maxMistakes = 20
)

// Mistake is a line that cannot be an opening.
type Mistake struct {
	Line, Column int
	Cause        string
}

// Parsed is what a file of openings holds.
type Parsed struct {
	Book *Book
	// Duplicates counts the lines left out because an earlier one reaches the
	// same position, or a mirror image of it.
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

// addMistake and take report whether to read on.
func (p *parser) addMistake(m Mistake) bool {
	if len(p.Mistakes) == maxMistakes {
		m.Cause = "too many mistakes, so the rest was not read; a book is .obf, .ggf, .pgn, or lines of moves such as f5d6c3"
	}
	p.Mistakes = append(p.Mistakes, m)
	return len(p.Mistakes) <= maxMistakes
}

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
		if p.Duplicates++; p.Duplicates == 1 {
			p.FirstDuplicate = line
		}
	case setUp:
		p.Book.addFrom(start, moves)
	default:
		p.Book.add(moves)
	}
	return true
}

var (
	// A name follows the moves after a wide gap, and starts with a word that
	// has no digit, and so is no mistyped move.
	nameAfterMoves = regexp.MustCompile(`(?:\t|  )\s*(\pL[^\s\d]+)(?:\s|$)`)
	passWord       = regexp.MustCompile(`(?i)^(pass|pa|ps)\W*$`)
	// Some books start with their number of lines, and spreadsheets with a heading.
	heading = regexp.MustCompile(`(?i)^(\d+|(moves?|openings?|transcripts?))$`)
)

func (p *parser) readTranscripts(text string) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		transcript := stripToMoves(line)
		if transcript == "" || len(p.seen)+len(p.Mistakes) == 0 && heading.MatchString(transcript) {
			continue
		}
		moves, _, err := record.ParseTranscript(p.rules.Start(), transcript)
		if bad, ok := errors.AsType[*record.TranscriptError](err); ok {
			column := 1 + utf8.RuneCountInString(line[:strings.Index(line, transcript)+bad.Offset])
			if !p.addMistake(Mistake{number, column, bad.Cause + rulesHint(p.rules, transcript)}) {
				return
			}
		} else if !p.addOpening(number, p.rules.Start(), moves) {
			return
		}
	}
}

// stripToMoves strips a line of comments, a name, quotes and document markers.
func stripToMoves(line string) string {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	if strings.ContainsAny(line, " \t") {
		for _, m := range nameAfterMoves.FindAllStringSubmatchIndex(line, -1) {
			if !passWord.MatchString(line[m[2]:m[3]]) {
				line = line[:m[0]]
				break
			}
		}
	}
	if line == "---" || line == "..." {
		return ""
	}
	return strings.Trim(line, "\"',; \t")
}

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
