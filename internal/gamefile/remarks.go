package gamefile

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/internal/report"
)

// remarks sums up a file's warnings, so that a million games give a few lines.
type remarks struct {
	file string
	unit string // what place counts: line, record or game
	// place is where the game in hand is.
	place int
	kinds []remark
}

type remark struct {
	text   string
	count  int64 // 0 if it is about the whole file
	first  int
	detail string // of the first
}

// aboutFile takes a sentence that is said once.
func (r *remarks) aboutFile(format string, args ...any) {
	r.kinds = append(r.kinds, remark{text: fmt.Sprintf(format, args...)})
}

// add counts the game in hand under a text, of which there must be few.
func (r *remarks) add(text string) { r.addDetail(text, "") }

func (r *remarks) addDetail(text, detail string) {
	at := slices.IndexFunc(r.kinds, func(k remark) bool { return k.text == text })
	if at < 0 {
		at, r.kinds = len(r.kinds), append(r.kinds, remark{text: text, first: r.place, detail: detail})
	}
	r.kinds[at].count++
}

func (r *remarks) warnings() (lines []string) {
	for _, k := range r.kinds {
		line := r.file + ": " + k.text
		if k.count == 1 {
			line += fmt.Sprintf(" (1 game, at %s %d%s)", r.unit, k.first, k.detail)
		} else if k.count > 1 {
			line += fmt.Sprintf(" (%s, the first at %s %d%s)", report.Counted(k.count, "game"), r.unit, k.first, k.detail)
		}
		lines = append(lines, line)
	}
	return lines
}
