package gamefile

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// lineError is a mistake among the moves of a line.
type lineError struct {
	*record.TranscriptError
	moves  string // the text that Offset counts from
	column int
}

var (
	// In these patterns a name's first word has no digit, and so is not a mistyped move.
	nameAfterGap    = regexp.MustCompile(`(?:\t|  )\s*(\pL[^\s\d]+)(?:\s|$)`)
	nameAfterMoves  = regexp.MustCompile(`^[^\s\d]{3,}(?:\s|$)`)
	nameBeforeMoves = regexp.MustCompile(`^(?:([^:={]+)[:=]|(\pL[^\s\d]{2}[^\t]*)\t|(\pL[^\s\d]{2}\D*?)[\s,;"])[\s"]*((?:1\.\s*)?[a-hA-H][1-8].*|[-XO*xo.]{64}.*)$`)
	passWord        = regexp.MustCompile(`(?i)^(pass|pa|ps)\b\W*(\s|$)`)
	anySquare       = regexp.MustCompile(`[a-hA-H][1-8]`)

	evaluation = regexp.MustCompile(`^\(?(([-+−]?)\d+([.,]\d+)?)\)?(?:[\s,;"]+(\pL[^\s\d]+(?:\s.*)?))?$`)
	scoredMove = regexp.MustCompile(`^\s*[a-hA-H][1-8][:\s]+[-+]?\d+($|;)`)
	// Logistello ends a game with Black's lead and a flag.
	signedEnding = regexp.MustCompile(`^:\s*([-+]?\d+)(?:\s+\d+)?$`)
)

// stripLine removes a comment, quotes and YAML's document markers from a line of moves,
// and cuts off a name that follows a tab or two spaces.
func stripLine(line string) (rest, name string) {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	const around = "\"',; \t"
	if strings.ContainsAny(line, " \t") {
		for _, m := range nameAfterGap.FindAllStringSubmatchIndex(line, -1) {
			if !passWord.MatchString(line[m[2]:m[3]]) {
				line, name = line[:m[0]], strings.Trim(line[m[2]:], around)
				break
			}
		}
	}
	line = strings.Trim(line, around)
	if line == "---" || line == "..." {
		return "", ""
	}
	return line, name
}

// setLine parses a line of moves, from which stripLine has made text and name. If the
// line gives no position and rules is empty, the first move implies the rules.
func (g *Game) setLine(rules board.Rules, line, text, name string) error {
	err := g.setMovesAndRemark(rules, text)
	bad, ok := errors.AsType[*lineError](err)
	if ok && !anySquare.MatchString(bad.moves[:bad.Offset]) && !passWord.MatchString(text) {
		if m := nameBeforeMoves.FindStringSubmatch(text); m != nil {
			name, err = strings.Trim(m[1]+m[2]+m[3], "\"',; \t"), g.setMovesAndRemark(rules, m[4])
			bad, ok = errors.AsType[*lineError](err)
		}
	}
	if ok {
		bad.column = 1 + utf8.RuneCountInString(line[:strings.Index(line, bad.moves)+bad.Offset])
	}
	if err != nil {
		return err
	}
	return g.addTag("Opening", name)
}

// setMovesAndRemark parses moves, which may follow a position, and may end with a
// result, an evaluation or the name of an opening.
func (g *Game) setMovesAndRemark(rules board.Rules, text string) error {
	position, moves := cutPosition(text)
	if position != "" {
		rules = ""
	}
	err := g.setPlay(string(rules), position, moves)
	bad, ok := errors.AsType[*record.TranscriptError](err)
	if !ok {
		return err
	}
	split := strings.LastIndexAny(moves[:bad.Offset], " \t,") + 1
	if strings.IndexByte(`:=;("`, moves[bad.Offset]) >= 0 {
		split = bad.Offset
	}
	played := moves[:split]
	hasMoves := anySquare.MatchString(played)
	// A test suite gives a position's best move and its score, and that move is not to be played.
	isScoredMove := position != "" && hasMoves && scoredMove.MatchString(moves)
	if position == "" && !hasMoves || isScoredMove || !g.setRemark(played, moves[split:]) {
		return &lineError{TranscriptError: bad, moves: moves}
	}
	return g.setPlay(string(rules), position, played)
}

// setRemark reads what follows the moves played, and reports whether it is a remark
// rather than a mistyped move.
func (g *Game) setRemark(played, rest string) bool {
	if m := signedEnding.FindStringSubmatch(rest); m != nil && strings.HasPrefix(played, "+") {
		return g.setMargin(m[1]) == nil
	}
	remark := strings.TrimLeft(rest, ":=;\", \t")
	setApart := remark != rest || strings.TrimSpace(played) == "" || strings.HasPrefix(rest, "(") || strings.HasSuffix(played, "  ") || strings.HasSuffix(played, "\t") ||
		strings.Count(played, ",") == 1 && strings.HasSuffix(strings.TrimSpace(played), ",")
	if strings.ContainsAny(remark, "-+") && g.SetResult(remark) == nil && g.HasResult {
		return true
	}
	if m := evaluation.FindStringSubmatch(remark); m != nil && (setApart || m[2] != "" || m[3] != "" || m[1] == "0") {
		return g.addTag("Evaluation", m[1]) == nil && g.addTag("Opening", m[4]) == nil
	}
	return setApart && nameAfterMoves.MatchString(remark) && !passWord.MatchString(remark) && g.addTag("Opening", remark) == nil
}
