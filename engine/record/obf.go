package record

import (
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ReadOBF reads an OBF file, which has one position on each line. Each becomes a
// Game with Start and Scores but no moves. The score of a pass is left out. A comment
// that AppendOBF wrote is read too.
//
// It also reads the other layouts of test suites. The side to move may be a word, and
// be followed by the number of empty squares and a score. Or it may have the next line
// to itself, and be followed by lines that describe the position.
func ReadOBF(r io.Reader) iter.Seq2[*Game, error] {
	place := 0
	described := false // the last position may be followed by a description
	return readRecords(r, func(s *scanner) (*Game, error) {
		s.skipBetweenRecords()
		for described && s.peek() != endOfText && !boardStart.Match(s.peekBytes(16)) {
			s.skipLine()
			s.skipBetweenRecords()
		}
		if s.peek() == endOfText {
			return nil, nil
		}
		place = s.line
		g := &Game{Place: place}
		line := s.takeWhile(inLine)
		described = false
		if len(line) < 80 && boardAlone.MatchString(line) {
			s.takeWhile(isSpace)
			described = sideAlone.Match(s.peekBytes(32))
		}
		if described {
			line += " " + s.takeWhile(inLine)
		}
		return g, errorAt(g.Place, g.readOBF(line))
	}, func(s *scanner) {
		// Looking for the side to move may have led to the next position already.
		if s.line == place {
			s.skipLine()
		}
	})
}

const (
	squaresPattern = `(?:[-.xobw*]\s*){64}`
	sidePattern    = `(black|white|[xobw*])(?: to (?:move|play))?`
)

var (
	boardStart   = regexp.MustCompile(`(?i)^[-.xobw* ]{16}`)
	boardAlone   = regexp.MustCompile(`(?i)^` + squaresPattern + `$`)
	sideAlone    = regexp.MustCompile(`(?i)^` + sidePattern + `[ \t]*([\r\n;%#]|$)`)
	suiteLine    = regexp.MustCompile(`(?i)^"?(` + squaresPattern + `)[\s,"]*` + sidePattern + `((?:[\s,"].*)?)$`)
	suiteScoring = regexp.MustCompile(`(?i)^(?:(\d+) )??(?:([a-h][1-8]):? ?)?([-+]?\d+)(?:\.0+)?$`)
)

// readSuiteLine reads a position whose side to move may be a word, and may be followed
// by the number of empty squares, a move and a score. It reports whether text is one.
func (g *Game) readSuiteLine(text string) (bool, error) {
	m := suiteLine.FindStringSubmatch(text)
	if m == nil {
		return false, nil
	}
	g.Start, _ = ParsePosition(m[1] + m[2][:1]) // suiteLine has checked it
	rest := strings.Join(strings.FieldsFunc(m[3], func(r rune) bool { return isSpace(int(r)) || r == ',' || r == '"' }), " ")
	empties := strconv.Itoa(g.Start.Empties())
	if rest == "" || rest == empties {
		return true, nil
	}
	m = suiteScoring.FindStringSubmatch(rest)
	switch {
	case m == nil:
		return false, nil
	case m[1] != "" && m[1] != empties:
		return true, fmt.Errorf("the line counts %.12s empty squares, but the position has %s", m[1], empties)
	}
	move, ok := board.ParseSquare(m[2])
	if !ok {
		move = BestMove
	}
	return true, g.addScore(move, m[3])
}

func (g *Game) addScore(move board.Square, value string) error {
	name := "the position"
	if move != BestMove {
		if _, ok := g.Start.Play(move); !ok {
			return fmt.Errorf("%v has a score, but is illegal for %v", move, g.Start.Turn)
		}
		name = move.String()
	}
	lead, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil || lead < -64 || lead > 64 {
		return fmt.Errorf("the score of %s is %.12q, not a number from -64 to +64", name, value)
	}
	g.Scores = append(g.Scores, Score{move, lead})
	return nil
}

func (g *Game) readOBF(line string) (err error) {
	comment := ""
	if at := strings.IndexAny(line, "%#"); at >= 0 {
		line, comment = line[:at], line[at+1:]
	}
	position, scores, _ := strings.Cut(line, ";")
	g.Start, err = ParsePosition(position)
	if err != nil {
		if isSuite, suiteErr := g.readSuiteLine(position); isSuite {
			err = suiteErr
		}
	}
	if err != nil {
		return err
	}
	for field := range strings.SplitSeq(scores, ";") {
		name, value, scored := strings.Cut(field, ":")
		name = strings.TrimSpace(name)
		move, isMove := board.ParseSquare(name)
		if !scored || !isMove && (len(name) != 2 || passLength(name) > 0) {
			continue // a remark or a pass
		}
		if !isMove {
			return notAMove(name)
		}
		if err := g.addScore(move, value); err != nil {
			return err
		}
	}
	return g.readOBFComment(comment)
}

// AppendOBF appends a line with g's Start and Scores, in their order. Origin,
// ScoresEstimated, Rules and Remark go in a comment that ReadOBF reads back.
func AppendOBF(text []byte, g *Game) []byte {
	text = append(text, g.Start.String()...)
	for i, s := range g.Scores {
		if i == 0 && s.Move == BestMove {
			text = fmt.Appendf(text, " %+d", s.Lead)
		} else if s.Move != BestMove {
			text = fmt.Appendf(text, "; %s:%+d", strings.ToUpper(s.Move.String()), s.Lead)
		}
	}
	if len(g.Scores) > 0 {
		text = append(text, ';')
	}
	return append(g.appendOBFComment(text), '\n')
}
