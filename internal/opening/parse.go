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

// Parsed is what a file of transcripts holds.
type Parsed struct {
	Book *Book
	// Duplicates counts the lines left out because an earlier one reaches the
	// same position, or a mirror image of it.
	Duplicates, FirstDuplicate int
	Mistakes                   []Mistake
}

var (
	// A name follows the moves after a wide gap, and starts with a word that
	// has no digit, and so is no mistyped move.
	nameAfterMoves = regexp.MustCompile(`(?:\t|  )\s*(\pL[^\s\d]+)(?:\s|$)`)
	passWord       = regexp.MustCompile(`(?i)^(pass|pa|ps)\W*$`)
	// Some books start with their number of lines, and spreadsheets with a heading.
	heading = regexp.MustCompile(`(?i)^(\d+|(moves?|openings?|transcripts?))$`)
)

// Parse reads one transcript a line.
func Parse(rules board.Rules, text string) Parsed {
	parsed, seen := Parsed{Book: new(Book)}, positions{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		transcript := movesOf(line)
		if transcript == "" || len(seen)+len(parsed.Mistakes) == 0 && heading.MatchString(transcript) {
			continue
		}
		moves, end, err := record.ParseTranscript(rules.Start(), transcript)
		offset, cause := 0, ""
		if bad, ok := errors.AsType[*record.TranscriptError](err); ok {
			offset, cause = bad.Offset, bad.Cause+otherRules(rules, transcript)
		} else if end.Over() {
			cause = "the game is over after these moves; shorten the opening"
		}
		switch {
		case parsed.Book.Len()+parsed.Duplicates == MaxOpenings:
			parsed.Mistakes = append(parsed.Mistakes, Mistake{number, 1, fmt.Sprintf("more than the limit of %d openings; use fewer", MaxOpenings)})
			return parsed
		case cause != "" && len(parsed.Mistakes) == maxMistakes:
			parsed.Mistakes = append(parsed.Mistakes, Mistake{number, 1, "too many mistakes, so the rest was not read; each line should be moves such as f5d6c3"})
			return parsed
		case cause != "":
			column := 1 + utf8.RuneCountInString(line[:strings.Index(line, transcript)+offset])
			parsed.Mistakes = append(parsed.Mistakes, Mistake{number, column, cause})
		case len(moves) == 0:
		case seen.add(end):
			parsed.Book.add(moves)
		default:
			if parsed.Duplicates++; parsed.Duplicates == 1 {
				parsed.FirstDuplicate = number
			}
		}
	}
	if parsed.Book.Len() == 0 && len(parsed.Mistakes) == 0 {
		parsed.Mistakes = []Mistake{{1, 1, "the file holds no openings; write one a line, such as f5d6c3"}}
	}
	return parsed
}

// movesOf strips a line of comments, a name, quotes and document markers.
func movesOf(line string) string {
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

func otherRules(rules board.Rules, transcript string) string {
	other := board.Reversi
	if rules == board.Reversi {
		other = board.Othello
	}
	if _, _, err := record.ParseTranscript(other.Start(), transcript); err == nil {
		return fmt.Sprintf("; this line needs rules: %s", other)
	}
	return "; correct or remove the line"
}
