package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ReadPGN reads Portable Game Notation. Comments and variations are left out.
func ReadPGN(r io.Reader) iter.Seq2[*Game, error] {
	var g *pgnGame
	return records(r, func(s *scanner) (*Game, error) {
		s.skipGap()
		if s.peek() == end {
			return nil, nil
		}
		g = &pgnGame{Game: Game{Place: s.line, Start: board.Othello.Start()}, s: s, seen: map[string]bool{}}
		g.read()
		return &g.Game, g.err
	}, func(s *scanner) {
		// Only a game that ran over the limit has not been read to its end.
		for g.overlong && s.peek() != end && !atTag(s) {
			s.skip()
		}
	})
}

// pgnGame is read to its end even after a mistake, to find where the next starts.
type pgnGame struct {
	Game
	replay
	s        *scanner
	seen     map[string]bool
	margin   *int
	err      error // the first mistake
	overlong bool
}

func (g *pgnGame) check(line int, err error) {
	if g.err == nil {
		g.err = placed(line, err)
	}
}

func (g *pgnGame) read() {
	g.readTags()
	g.now = g.Start
	g.readMoves()
	g.Moves = g.moves
	if g.margin != nil && g.HasResult {
		g.Margin, g.HasMargin = *g.margin, true
	}
	g.overlong = g.s.spent >= maxRecordBytes
	// Remarks after the result are no game of their own.
	g.skipSpaceAndComments()
}

var tagStart = regexp.MustCompile(`^\[ *\w+[ \t]*"`)

func atTag(s *scanner) bool { return s.peek() == '[' && tagStart.Match(s.ahead(40)) }

func (g *pgnGame) readTags() {
	s := g.s
	for {
		g.skipSpaceAndComments()
		if s.peek() != '[' {
			return
		}
		// A game may have no moves, and then only a repeated tag shows that it is over.
		name, _, _ := bytes.Cut(s.ahead(len("[Result "))[1:], []byte(" "))
		switch key := strings.ToLower(string(name)); key {
		case "event", "black", "white", "result":
			if g.seen[key] {
				return
			}
		}
		line := s.line
		if name, value, ok := pgnTag(s); ok {
			g.check(line, g.take(name, known(value)))
		} else {
			g.check(line, fmt.Errorf(`the tag %.20s is not of the form [Name "value"]`, name))
			s.while(inLine)
		}
	}
}

// pgnTag lets a quote stand unescaped unless a bracket follows it.
func pgnTag(s *scanner) (name, value string, ok bool) {
	blank := func(c int) bool { return c == ' ' || c == '\t' }
	s.next()
	s.while(blank)
	name = s.while(inName)
	s.while(blank)
	if name == "" || !s.take(`"`) {
		return name, "", false
	}
	var text strings.Builder
	for c := s.peek(); c != end && inLine(c); c = s.peek() {
		s.next()
		if c == '\\' && (s.peek() == '\\' || s.peek() == '"') {
			text.WriteByte(byte(s.next()))
			continue
		}
		gap := ""
		if c == '"' {
			gap = s.while(blank)
			if s.take("]") {
				return name, text.String(), true
			}
		}
		text.WriteByte(byte(c))
		text.WriteString(gap)
	}
	return name, "", false
}

// pgnEndings turns the PGN standard's words into ours.
var pgnEndings = map[string]string{
	"normal": "normal", "time forfeit": "time", "rules infraction": "illegal-move", "adjudication": "adjudicated", "unterminated": "",
}

func (g *pgnGame) take(name, value string) (err error) {
	key := strings.ToLower(name)
	if !pgnOwnTags[key] {
		if value == "-" && (key == "round" || key == "timecontrol") { // the standard's "none"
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
		g.Black = value
	case "white":
		g.White = value
	case "pair":
		g.Pair = value
	case "result":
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
			return otherSize(value)
		}
	}
	return err
}

func (g *pgnGame) readMoves() {
	s := g.s
	for {
		g.skipSpaceAndComments()
		if c := s.peek(); c == end || c == '[' {
			return
		}
		line := s.line
		word := s.while(func(c int) bool { return !isSpace(c) && c != '{' && c != '(' && c != '[' && c != ';' })
		if isResult(word) {
			g.check(line, g.conclude(word))
			return
		}
		if g.err == nil {
			g.check(line, g.playWord(word))
		}
	}
}

// isResult leaves a bare number to be a move's.
func isResult(word string) bool {
	return word == "*" || len(word) > 2 && word[len(word)-1] != '.' && strings.ContainsAny(word, "-–:") && new(Game).SetResult(word) == nil
}

// playWord takes moves, with any numbers and marks around them: "1.f5!?".
func (g *pgnGame) playWord(word string) error {
	rest := strings.TrimLeftFunc(word, isMark)
	for rest != "" {
		n, err := g.step(rest)
		if n == 0 || n < len(rest) && isDigit(int(rest[n])) && skipFiller(rest, n) == n {
			return notAMove(word)
		}
		if err != nil {
			return err
		}
		rest = strings.TrimLeftFunc(rest[n:], isMark)
	}
	return nil
}

func isMark(r rune) bool {
	return isDigit(int(r)) || r == '.' || r == '…' || r == '!' || r == '?' || r == '$' || r == ','
}

// conclude takes the result that ends the moves.
func (g *pgnGame) conclude(word string) error {
	var last Game
	if err := last.SetResult(word); err != nil || !last.HasResult {
		return err
	}
	if g.HasResult && (g.Result != last.Result || g.HasMargin && last.HasMargin && g.Margin != last.Margin) {
		return fmt.Errorf("the moves end in %s, but the Result tag says otherwise", word)
	}
	g.Margin, g.HasMargin = cmp.Or(g.Margin, last.Margin), g.HasMargin || last.HasMargin
	g.setScore(last.Result)
	return nil
}

func (g *pgnGame) skipSpaceAndComments() {
	g.s.while(isSpace)
	for g.skipAside() {
		g.s.while(isSpace)
	}
}

// skipAside steps over a comment or a variation, if one comes next.
func (g *pgnGame) skipAside() bool {
	s := g.s
	if c := s.peek(); c == ';' || c == '%' {
		s.while(inLine)
		return true
	} else if c != '{' && c != '(' {
		return false
	}
	line, depth, inComment := s.line, 0, false
	for {
		c := s.next()
		switch {
		case c == end || !inLine(c) && atTag(s):
			g.check(line, errors.New("a comment or variation is never closed"))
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
