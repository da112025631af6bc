package chat

import (
	"regexp"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// maxSearched is how many bytes at the end of an answer are searched for its move.
const maxSearched = 16 << 10

const (
	// markup is what may stand around a word: spaces, Markdown, quotes and brackets.
	markup = "[ \\t*_`\"'#>$<(\\[{}\\])-]*"
	// square has a second group that matches if another square follows, as in "d3 or c4".
	square = `([a-h][1-8])(?:\b|_)(` + markup + `(?:,|/|or\b)` + markup + `[a-h][1-8]\b)?`
	// sentence matches where a line or a sentence begins.
	sentence = `(?:^|[.!?]\s)` + markup
)

var (
	// labelled matches "Move: d3" in its usual dresses, JSON and LaTeX's \boxed.
	labelled = regexp.MustCompile(`(?im)(?:` +
		sentence + `(?:(?:my|final) )*(?:move|answer)` + markup + `[:=]\s*` + markup + `\s*` + markup +
		`|"move"\s*:\s*"|<(?:move|answer)>\s*|\\boxed\{(?:\\text\w*\{)?)` + square)
	// stated matches a sentence such as "I will play d3", but not "If I play d3".
	stated = regexp.MustCompile(`(?im)` + sentence + `(?:(?:so|therefore|thus),? )?` +
		`(?:I(?:'ll|’ll| will)? (?:play|choose|pick)(?: at| on)?|(?:my|the)(?: best| final)? (?:move|answer) is:?)` + markup + square)
	// alone matches a last line that has only a square.
	alone     = regexp.MustCompile(`(?i)(?:^|\n)` + markup + `([a-h][1-8])()` + markup + `[.!]?` + markup + "(?:\\s*```)?$")
	anySquare = regexp.MustCompile(`(?i)\b[a-h][1-8]\b`)
)

// findMove returns the move that an answer settles on. It does not know the legal moves, so it cannot mend a wrong
// answer by picking a legal square that the model only mentioned. An answer that was cut off must have a label.
func findMove(text string, cutOff bool) (_ board.Square, found bool) {
	text = text[max(0, len(text)-maxSearched):]
	forms := []*regexp.Regexp{labelled, alone, stated}
	if cutOff {
		forms = forms[:1]
	}
	for _, form := range forms {
		if all := form.FindAllStringSubmatch(text, -1); all != nil {
			last := all[len(all)-1]
			move, _ := board.ParseSquare(last[1])
			return move, last[2] == ""
		}
	}
	named := anySquare.FindAllString(text, -1)
	for _, other := range named {
		if !strings.EqualFold(other, named[0]) {
			return 0, false
		}
	}
	if named == nil || cutOff {
		return 0, false
	}
	return board.ParseSquare(named[0])
}

// withoutReasoning drops what stands between <think> and </think>. A server's template may have had the first tag,
// and an answer that was cut off lacks the second.
func withoutReasoning(text string) string {
	const begin, end = "<think>", "</think>"
	if at := strings.LastIndex(text, end); at >= 0 {
		text = text[at+len(end):]
	}
	text, _, _ = strings.Cut(text, begin)
	return strings.TrimSpace(text)
}
