package record

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ReadSGF reads the Smart Game Format's game 2, Othello. Of a game with variations it
// takes the main line, which is the first.
func ReadSGF(r io.Reader) iter.Seq2[*Game, error] {
	return readRecords(r, func(s *scanner) (*Game, error) {
		s.skipBetweenRecords()
		if s.peek() == endOfText {
			return nil, nil
		}
		g := &sgfParser{Game: Game{Place: s.line, Start: board.Othello.Start()}, s: s}
		return &g.Game, g.read()
	}, func(s *scanner) {
		// A game that was read to its end is followed by the next. Otherwise look for one.
		for s.peek() != endOfText && s.peek() != '(' {
			s.skip()
		}
	})
}

// sgfParser builds a Game from one SGF game tree. It reads to the tree's end even after
// a mistake, so that a variation is not taken for the next game.
type sgfParser struct {
	Game
	replay
	s      *scanner
	result string // as it is written
	// started is set by the first move or pass, and turnGiven by the property PL.
	started, turnGiven bool
	setUp              bool  // a property has changed the start's discs
	err                error // the first mistake
}

func (g *sgfParser) read() error {
	s := g.s
	if !s.accept("(") {
		return s.errorf(`%.20q is not the start of an SGF game, which is "(;"`, s.peekBytes(20))
	}
	key, onMainLine := "", true
	for depth := 1; depth > 0; {
		var err error
		line := s.line
		switch c := s.peek(); {
		case c == endOfText:
			return &Error{g.Place, `the game is cut off before its closing ")"`}
		case inName(c):
			key = strings.ToUpper(s.takeWhile(inName))
		case s.accept("["):
			value := sgfValue(s)
			if onMainLine && g.err == nil {
				err = g.setProperty(key, value)
			}
		case s.accept("("):
			depth++
		case s.accept(")"):
			depth, onMainLine = depth-1, false
		case c == ';' || isSpace(c):
			s.next()
		default:
			err = fmt.Errorf("%.20q is not a property such as PB[name]", s.peekBytes(20))
			s.next()
		}
		if g.err == nil {
			g.err = errorAt(line, err)
		}
	}
	if key == "" && g.err == nil {
		return &Error{g.Place, "the game is empty"}
	}
	g.Moves = g.moves
	return g.err
}

// sgfValue reads a property's value and its closing bracket.
func sgfValue(s *scanner) string {
	var value []byte
	for c := s.next(); c != ']' && c != endOfText; c = s.next() {
		if c == '\\' {
			c = s.next()
		}
		if isSpace(c) {
			c = ' '
		}
		value = append(value, byte(c))
	}
	return parseTagValue(string(value))
}

// sgfTagNames maps the properties that are kept as tags to their PGN names.
var sgfTagNames = map[string]string{"PC": "Site", "RO": "Round", "BR": "BlackElo", "WR": "WhiteElo", "ON": "Opening"}

func (g *sgfParser) setProperty(key, value string) error {
	switch key {
	case "B":
		return g.move(board.Black, value)
	case "W":
		return g.move(board.White, value)
	case "AB", "AW", "AE", "PL":
		return g.changeStart(key, value)
	case "GM":
		if value != "2" && !strings.EqualFold(value, "othello") {
			return fmt.Errorf("the game is GM[%.20s], and Othello is GM[2]", value)
		}
	case "SZ":
		if value != "8" && value != "8:8" {
			return unsupportedSize(value)
		}
	case "PB":
		g.Black = value
	case "PW":
		g.White = value
	case "EV":
		g.Event = value
	case "DT":
		g.Date = value
	case "RU":
		if antiName.MatchString(value) {
			g.Rules = board.AntiOthello
			return g.SetResult(g.result) // again, as disc counts may have come before the rules
		}
	case "RE":
		if value == "0" { // a draw in SGF, not Black's score
			value = "draw"
		}
		g.result = value
		return g.SetResult(value)
	default:
		if name, ok := sgfTagNames[key]; ok {
			return g.addTag(name, value)
		}
	}
	return nil
}

// sgfSquare reads a square as a column and a row, both letters, or by its usual name.
func sgfSquare(text string) (board.Square, bool) {
	if len(text) == 2 && text[1] >= 'a' {
		text = string([]byte{text[0], text[1] - 'a' + '1'})
	}
	return board.ParseSquare(text)
}

func (g *sgfParser) move(side board.Colour, value string) error {
	if !g.started {
		if g.setUp && !g.turnGiven && g.Start.Turn != side {
			g.Start = g.Start.Pass()
		}
		g.position, g.started = g.Start, true
	}
	if move, ok := sgfSquare(value); ok {
		return g.playAs(side, move)
	} else if value == "tt" || passLength(value) == len(value) {
		return g.pass()
	}
	return notAMove(value)
}

// changeStart applies a property that sets up the start: the side to move, or black,
// white or empty squares, which may be given as a rectangle such as aa:cc.
func (g *sgfParser) changeStart(key, value string) error {
	if g.started {
		return errors.New(key + " sets up the board after the moves have begun")
	}
	if key == "PL" {
		if white := strings.EqualFold(value, "w") || value == "2"; white != (g.Start.Turn == board.White) {
			g.Start = g.Start.Pass()
		}
		g.turnGiven = true
		return nil
	}
	first, last, isRectangle := strings.Cut(value, ":")
	if !isRectangle {
		last = first
	}
	from, fromOK := sgfSquare(first)
	to, toOK := sgfSquare(last)
	if !fromOK || !toOK {
		return fmt.Errorf("%s[%.12s] is not a square from aa to hh", key, value)
	}
	var squares uint64
	for s := from; s <= to; s++ {
		if s%8 >= from%8 && s%8 <= to%8 {
			squares |= s.Bit()
		}
	}
	p := &g.Start
	p.Mover, p.Other, g.setUp = p.Mover&^squares, p.Other&^squares, true
	switch {
	case key == "AE":
	case (key == "AB") == (p.Turn == board.Black):
		p.Mover |= squares
	default:
		p.Other |= squares
	}
	return nil
}
