package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ReadPGN reads Portable Game Notation. Comments and variations are left out. If
// the White tag comes before the Black tag, the result is read by Game.ChooseScoreOrder.
func ReadPGN(r io.Reader) iter.Seq2[*Game, error] {
	var g *pgnParser
	return readRecords(r, func(s *scanner) (*Game, error) {
		s.skipBetweenRecords()
		if s.peek() == endOfText {
			return nil, nil
		}
		g = &pgnParser{Game: Game{Place: s.line, Start: board.Othello.Start()}, s: s, seen: map[string]bool{}}
		g.read()
		return &g.Game, g.err
	}, func(s *scanner) {
		// Only a game that ran over the size limit has not been read to its end.
		for g.overlong && s.peek() != endOfText && !atTag(s) {
			s.skip()
		}
	})
}

// pgnParser builds a Game from one PGN record. It reads to the record's end even
// after a mistake, to find where the next record starts.
type pgnParser struct {
	Game
	replay
	s        *scanner
	seen     map[string]bool
	margin   *int
	err      error // the first mistake
	overlong bool

	result     string // as it is written
	whiteFirst bool   // the White tag comes before the Black tag
}

func (g *pgnParser) keepFirstError(line int, err error) {
	if g.err == nil {
		g.err = errorAt(line, err)
	}
}

func (g *pgnParser) read() {
	g.readTags()
	if g.isAnti() {
		_ = g.SetResult(g.result) // again, as disc counts may have come before the rules; setTag has reported any mistake
	}
	g.position = g.Start
	g.readMoves()
	g.Moves = g.moves
	if g.margin != nil && g.HasResult {
		g.Margin, g.HasMargin = *g.margin, true
	}
	if g.whiteFirst {
		g.ChooseScoreOrder(g.result)
	}
	g.overlong = g.s.recordBytes >= maxRecordBytes
	// Comments after the result must not be read as the start of another game.
	g.skipSpaceAndComments()
}

var tagStart = regexp.MustCompile(`^\[ *\w+[ \t]*"`)

func atTag(s *scanner) bool { return s.peek() == '[' && tagStart.Match(s.peekBytes(40)) }

func (g *pgnParser) readTags() {
	s := g.s
	for {
		g.skipSpaceAndComments()
		if s.peek() != '[' {
			return
		}
		// A game may have no moves, and then only a repeated tag shows that it is over.
		name, _, _ := bytes.Cut(s.peekBytes(len("[Result "))[1:], []byte(" "))
		switch key := strings.ToLower(string(name)); key {
		case "event", "black", "white", "result":
			if g.seen[key] {
				return
			}
		}
		line := s.line
		if name, value, ok := pgnTag(s); ok {
			g.keepFirstError(line, g.setTag(name, parseTagValue(value)))
		} else {
			g.keepFirstError(line, fmt.Errorf(`the tag %.20s is not of the form [Name "value"]`, name))
			s.takeWhile(inLine)
		}
	}
}

// pgnTag reads [Name "value"]. It accepts an unescaped quote in the value, unless
// a closing bracket follows the quote.
func pgnTag(s *scanner) (name, value string, ok bool) {
	blank := func(c int) bool { return c == ' ' || c == '\t' }
	s.next()
	s.takeWhile(blank)
	name = s.takeWhile(inName)
	s.takeWhile(blank)
	if name == "" || !s.accept(`"`) {
		return name, "", false
	}
	var text strings.Builder
	for c := s.peek(); c != endOfText && inLine(c); c = s.peek() {
		s.next()
		if c == '\\' && (s.peek() == '\\' || s.peek() == '"') {
			text.WriteByte(byte(s.next()))
			continue
		}
		gap := ""
		if c == '"' {
			gap = s.takeWhile(blank)
			if s.accept("]") {
				return name, text.String(), true
			}
		}
		text.WriteByte(byte(c))
		text.WriteString(gap)
	}
	return name, "", false
}

// pgnEndings maps the PGN standard's Termination values to those of Game.
var pgnEndings = map[string]string{
	"normal": "normal", "time forfeit": "time", "rules infraction": "illegal-move", "adjudication": "adjudicated", "unterminated": "",
}

func (g *pgnParser) setTag(name, value string) (err error) {
	key := strings.ToLower(name)
	if (key == "variant" || key == "rules") && antiName.MatchString(value) {
		g.Rules = board.AntiOthello
		return nil
	}
	if !pgnFieldTags[key] {
		if value == "-" && (key == "round" || key == "timecontrol") { // the standard's "none"
			return nil
		}
		if slices.Contains(pgnPlaceholders, Tag{name, value}) {
			return nil
		}
		return g.addTag(name, value)
	}
	if g.seen[key] { // Edax writes Date twice
		return nil
	}
	g.seen[key] = true
	switch key {
	case "event":
		g.Event = value
	case "date":
		if strings.Trim(value, "?.") != "" {
			g.Date = value
		}
	case "black":
		g.Black, g.whiteFirst = value, g.seen["white"]
	case "white":
		g.White = value
	case "pair":
		g.Pair = value
	case "result":
		g.result = value
		return g.SetResult(value)
	case "margin":
		lead, err := strconv.Atoi(value)
		if err != nil || lead < -64 || lead > 64 {
			return fmt.Errorf("the margin %.20q is not a number from -64 to 64", value)
		}
		g.margin = &lead
	case "termination":
		g.Termination = value
		if ours, ok := pgnEndings[strings.ToLower(value)]; ok {
			g.Termination = ours
		}
	case "fen":
		if value != "" {
			g.Start, err = parseFEN(value)
		}
	case "size", "boardsize":
		if value != "8" && value != "8x8" && value != "" {
			return unsupportedSize(value)
		}
	}
	return err
}

func (g *pgnParser) readMoves() {
	s := g.s
	for {
		g.skipSpaceAndComments()
		if c := s.peek(); c == endOfText || c == '[' {
			return
		}
		line := s.line
		word := s.takeWhile(func(c int) bool { return !isSpace(c) && c != '{' && c != '(' && c != '[' && c != ';' })
		if isResult(word) {
			g.keepFirstError(line, g.setFinalResult(word))
			return
		}
		if g.err == nil {
			g.keepFirstError(line, g.playWord(word))
		}
	}
}

// isResult reports whether a word among the moves is the game's result. A bare
// number is taken as a move number.
func isResult(word string) bool {
	return word == "*" || len(word) > 2 && word[len(word)-1] != '.' && strings.ContainsAny(word, "-–:") && new(Game).SetResult(word) == nil
}

// playWord plays the moves in a word, skipping the move numbers and annotations
// around them, as in "1.f5!?".
func (g *pgnParser) playWord(word string) error {
	rest := strings.TrimLeftFunc(word, isAnnotation)
	for rest != "" {
		n, err := g.step(rest)
		if n == 0 || n < len(rest) && isDigit(int(rest[n])) && skipSeparators(rest, n) == n {
			return notAMove(word)
		}
		if err != nil {
			return err
		}
		rest = strings.TrimLeftFunc(rest[n:], isAnnotation)
	}
	return nil
}

func isAnnotation(r rune) bool {
	return isDigit(int(r)) || r == '.' || r == '…' || r == '!' || r == '?' || r == '$' || r == ','
}

// setFinalResult reads the result that follows the moves, which must agree with
// the Result tag.
func (g *pgnParser) setFinalResult(word string) error {
	last := Game{Rules: g.Rules}
	if err := last.SetResult(word); err != nil || !last.HasResult {
		return err
	}
	if g.HasResult && (g.Result != last.Result || g.HasMargin && last.HasMargin && g.Margin != last.Margin) {
		return fmt.Errorf("the moves end in %s, but the Result tag says otherwise", word)
	}
	if !g.HasResult {
		g.result = word
	}
	g.Margin, g.HasMargin = cmp.Or(g.Margin, last.Margin), g.HasMargin || last.HasMargin
	g.setScore(last.Result)
	return nil
}

func (g *pgnParser) skipSpaceAndComments() {
	g.s.takeWhile(isSpace)
	for g.skipComment() {
		g.s.takeWhile(isSpace)
	}
}

// skipComment skips a comment or a variation, and reports whether one came next.
func (g *pgnParser) skipComment() bool {
	s := g.s
	if c := s.peek(); c == ';' || c == '%' {
		s.takeWhile(inLine)
		return true
	} else if c != '{' && c != '(' {
		return false
	}
	line, depth, inComment := s.line, 0, false
	for {
		c := s.next()
		switch {
		case c == endOfText || !inLine(c) && atTag(s):
			g.keepFirstError(line, errors.New("a comment or variation is never closed"))
			return true
		case c == '{' || c == '}':
			inComment = c == '{'
		case c == '(' && !inComment:
			depth++
		case c == ')' && !inComment:
			depth--
		}
		if depth == 0 && !inComment {
			return true
		}
	}
}
