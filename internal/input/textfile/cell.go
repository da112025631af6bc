package textfile

import (
	"regexp"
	"strings"
)

// A formula can start a cell, or follow a semicolon where that is the
// spreadsheet's separator. Apostrophes before it are guarded too, so that
// unguarding gives back exactly what was guarded.
const formulaStart = `(['"\s]*[-=+@＝＋－＠])`

var (
	formula        = regexp.MustCompile(`(^|;)` + formulaStart)
	guardedFormula = regexp.MustCompile(`(^|;)'` + formulaStart)
)

// GuardCell keeps a spreadsheet from evaluating text in a CSV file.
func GuardCell(text string) string {
	// Most text shows at once that it is harmless.
	if text == "" || text[0] >= 'A' && text[0] <= 'z' || text[0] >= '0' && text[0] <= '9' {
		if !strings.Contains(text, ";") {
			return text
		}
	}
	return formula.ReplaceAllString(text, "$1'$2")
}

// UnguardCell is the reverse of GuardCell.
func UnguardCell(text string) string {
	if !strings.Contains(text, "'") {
		return text
	}
	return guardedFormula.ReplaceAllString(text, "$1$2")
}
