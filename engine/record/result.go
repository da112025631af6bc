package record

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// fewestDiscs is the number of discs after the shortest possible game. Two numbers
// with a smaller sum cannot be disc counts.
const fewestDiscs = 13

var (
	resultSpelling = strings.NewReplacer(" ", "", "\u00a0", "", "–", "-", "—", "-", "−", "-", "‑", "-", "ー", "-", ":", "-", ",", ".", "½", "0.5", "1/2", "0.5")
	dateOrTime     = regexp.MustCompile(`^(\d{1,2}[-./ ]+\pL{3,}.*|\pL{3,}[-./ ]+\d+.*|\d+([-./:] ?\d+){2}.*|0\d[-./:]\d\d|\d\d[-./:]0\d|\d{4}-\d\d|\d{5})$`)
)

// SetResult sets g's result and margin from text, in any of these spellings:
//
//   - Black's score: 1, 0, 0.5, 0,5, ½ or 1/2;
//   - both scores: 1-0, 0:1, ½-½, 1/2-1/2 or 2-0;
//   - both disc counts, which give the margin too: 34-30. Empty squares go to the winner,
//     who has the smaller count if Rules is board.AntiOthello;
//   - black, white or draw, or B+4 or W+4;
//   - B+R, B+T or B+F, a win by resignation, time or forfeit, which sets Termination if that is empty;
//   - none: nothing, *, ?, void or 0-0.
func (g *Game) SetResult(text string) error {
	g.Result, g.Margin, g.HasResult, g.HasMargin = 0, 0, false, false
	if g.readResult(text) || g.readResult(resultSpelling.Replace(foldResult(text))) {
		return nil
	}
	if dateOrTime.MatchString(strings.TrimSpace(text)) {
		return fmt.Errorf("the result %.30q looks like a date or time that a spreadsheet made of a score; format the column as text and type it again", text)
	}
	return fmt.Errorf("%.30q is not a result; write Black's score (1, 0.5 or 0), 1-0, ½-½, 0-1, or the discs of an 8x8 board such as 34-30", text)
}

// foldResult puts a result in lower case, and its full-width characters in ASCII.
func foldResult(text string) string {
	return strings.ToLower(strings.TrimSpace(width.Fold.String(text)))
}

// winEndings maps what may follow B+ or W+, other than a margin, to a Termination.
var winEndings = map[string]string{
	"": "", "r": "resign", "resign": "resign", "resignation": "resign", "t": "time", "time": "time", "f": "forfeit", "forfeit": "forfeit",
}

// readWin reads the rest of a result that starts with B+, for sign 1, or W+, for sign -1.
func (g *Game) readWin(sign int, how string) bool {
	if ending, ok := winEndings[how]; ok {
		g.Termination = cmp.Or(g.Termination, ending)
		return g.setScore(scoreOf(sign))
	}
	whole, fraction, _ := strings.Cut(how, ".")
	discs, ok := parseDiscs(whole)
	return ok && strings.Trim(fraction, "0") == "" && g.setMargin(sign*discs)
}

func (g *Game) readResult(text string) bool {
	switch text {
	case "1", "1-0", "2-0", "black", "b", "blackwins", "blackwon":
		return g.setScore(1)
	case "0", "0-1", "0-2", "white", "w", "whitewins", "whitewon":
		return g.setScore(0)
	case "0.5", "0,5", "1/2-1/2", "½-½", "0.5-0.5", "1-1", "draw", "drawn", "tie", "=":
		return g.setScore(0.5)
	case "", "*", "?", "-", "0-0", "void":
		return true
	}
	if how, ok := strings.CutPrefix(text, "b+"); ok {
		return g.readWin(1, how)
	} else if how, ok := strings.CutPrefix(text, "w+"); ok {
		return g.readWin(-1, how)
	}
	left, right, both := strings.Cut(text, "-")
	if !both || strings.HasSuffix(left, "e") {
		black, ok := parsePoints(text)
		return ok && g.setScore(black)
	}
	if black, ok := parsePoints(left); ok {
		if white, ok := parsePoints(right); ok {
			return black+white == 1 && g.setScore(black)
		}
	}
	b, okBlack := parseDiscs(left)
	w, okWhite := parseDiscs(right)
	// With a leading zero the counts must add up to 64: 05-59 is a score, but 12-01 is
	// a date.
	padded := len(left) > 1 && left[0] == '0' || len(right) > 1 && right[0] == '0'
	if g.isAnti() {
		b, w = w, b
	}
	return okBlack && okWhite && (b+w == 64 || b+w >= fewestDiscs && b+w < 64 && !padded) && g.setMargin(b-w+cmp.Compare(b, w)*(64-b-w))
}

var decimal = regexp.MustCompile(`^(\d|\d?\.\d+(e[-+]?\d+)?|\de[-+]?\d+)$`)

// parsePoints reads 0, 0.5 or 1, with any decimals and exponent.
func parsePoints(text string) (float64, bool) {
	n, ok := parseFinite(text)
	return n, ok && (n == 0 || n == 0.5 || n == 1) && decimal.MatchString(text)
}

func parseDiscs(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 8)
	return int(n), err == nil && n <= 64
}

// setScore and setMargin always return true, so that readResult can return their result.
func (g *Game) setScore(black float64) bool {
	g.Result, g.HasResult = black, true
	return true
}

func (g *Game) setMargin(lead int) bool {
	g.Margin, g.HasMargin = lead, true
	return g.setScore(scoreOf(lead))
}

func scoreOf[T int | float64](lead T) float64 { return float64(1+cmp.Compare(lead, 0)) / 2 }

// blackDiscs returns the result as Black's share of 64 discs. It returns false if
// that number cannot express both the result and the margin, or if a reader who
// missed the rules would take it for the other side's win.
func (g *Game) blackDiscs() (int, bool) {
	return 32 + g.Margin/2, !g.isAnti() && g.HasResult && g.HasMargin && g.Margin%2 == 0 && scoreOf(g.Margin) == g.Result
}
