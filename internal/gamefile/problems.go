package gamefile

import (
	"io"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

const maxProblemsMiB = 256

// ReadProblems reads the positions of a whole OBF file for the solver, so that a
// mistake near its end is reported before hours go into the positions above.
// The path "-" reads stdin. name is what messages should call the file.
func ReadProblems(path string, stdin io.Reader) (name string, problems []*record.Game, err error) {
	var text textfile.Text
	if path == "-" {
		name = "stdin"
		text, err = textfile.Read(stdin, maxProblemsMiB)
	} else {
		name = path
		text, err = textfile.Open(path, maxProblemsMiB)
	}
	if err != nil {
		return name, nil, input.Errorf("%s: cannot read the positions: %v", name, err)
	}
	for g, err := range record.ReadOBF(strings.NewReader(text.Content)) {
		if err != nil {
			return name, nil, input.Errorf("%s:%v", name, err)
		}
		if rulesOf(g.Start) != board.Othello {
			return name, nil, input.Errorf("%s:%d: a centre square is empty; the solver needs discs on d4, e4, d5 and e5", name, g.Place)
		}
		problems = append(problems, g)
	}
	if len(problems) == 0 {
		return name, nil, input.Errorf("%s has no positions; a line needs 64 squares of X, O or -, a space, and X or O to move", name)
	}
	return name, problems, nil
}
