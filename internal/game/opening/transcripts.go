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

var (
	// An opening's name may follow its moves after a tab or two spaces. Its first word has no digit, and so is not
	// a mistyped move.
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

// stripToMoves removes what books have around the moves on a line: a comment, the opening's name, quotes and
// YAML's document markers. record.ParseTranscript reads what is left.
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
