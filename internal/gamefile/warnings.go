package gamefile

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/internal/report"
)

// warningSummary groups a file's warnings by their text, so that a million games give
// a few lines.
type warningSummary struct {
	file string
	unit string // what place counts: line, record or game
	// place is the line, record or game number of the current game.
	place int
	kinds []warningKind
}

type warningKind struct {
	text   string
	count  int64  // of games; 0 for a warning about the whole file
	first  int    // the place of the first such game
	detail string // about the first such game
}

// warnAboutFile adds a warning about the file as a whole.
func (s *warningSummary) warnAboutFile(format string, args ...any) {
	s.kinds = append(s.kinds, warningKind{text: fmt.Sprintf(format, args...)})
}

// warn counts the current game under text. Each distinct text is a line of output, so
// text must not vary by game.
func (s *warningSummary) warn(text string) { s.warnWithDetail(text, "") }

// warnWithDetail is warn with a detail, which is shown only for the first such game.
func (s *warningSummary) warnWithDetail(text, detail string) {
	at := slices.IndexFunc(s.kinds, func(k warningKind) bool { return k.text == text })
	if at < 0 {
		at, s.kinds = len(s.kinds), append(s.kinds, warningKind{text: text, first: s.place, detail: detail})
	}
	s.kinds[at].count++
}

func (s *warningSummary) warningLines() (lines []string) {
	for _, k := range s.kinds {
		line := s.file + ": " + k.text
		if k.count == 1 {
			line += fmt.Sprintf(" (1 game, at %s %d%s)", s.unit, k.first, k.detail)
		} else if k.count > 1 {
			line += fmt.Sprintf(" (%s, the first at %s %d%s)", report.Plural(k.count, "game"), s.unit, k.first, k.detail)
		}
		lines = append(lines, line)
	}
	return lines
}
