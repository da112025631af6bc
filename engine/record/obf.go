package record

import (
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ReadOBF reads an OBF file, which has one position on each line. Each becomes a
// Game with Start and Scores but no moves. The score of a pass is left out.
func ReadOBF(r io.Reader) iter.Seq2[*Game, error] {
	return readRecords(r, func(s *scanner) (*Game, error) {
		s.skipBetweenRecords()
		if s.peek() == endOfText {
			return nil, nil
		}
		g := &Game{Place: s.line}
		return g, errorAt(g.Place, g.readOBF(s.takeWhile(inLine)))
	}, (*scanner).skipLine)
}

func (g *Game) readOBF(line string) (err error) {
	if comment := strings.IndexAny(line, "%#"); comment >= 0 {
		line = line[:comment]
	}
	position, scores, _ := strings.Cut(line, ";")
	if g.Start, err = ParsePosition(position); err != nil {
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
		if _, ok := g.Start.Play(move); !ok {
			return fmt.Errorf("%v has a score, but is illegal for %v", move, g.Start.Turn)
		}
		lead, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || lead < -64 || lead > 64 {
			return fmt.Errorf("the score of %v is %.12q, not a number from -64 to +64", move, value)
		}
		g.Scores = append(g.Scores, Score{move, lead})
	}
	return nil
}
