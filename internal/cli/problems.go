package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

const maxProblemsMiB = 256

// readProblems reads a whole OBF file, so that a mistake near its end is
// reported before hours go into the positions above it.
func readProblems(cmd *cobra.Command, path string) (name string, problems []*record.Game, err error) {
	var text textfile.Text
	if stdin := interruptibleStdin(cmd, path); stdin != nil {
		name = "stdin"
		text, err = textfile.Read(stdin, maxProblemsMiB)
	} else {
		text, err = textfile.Open(path, maxProblemsMiB)
	}
	if name = cmp.Or(name, path); err != nil {
		return name, nil, input.Errorf("%s: cannot read the positions: %v", name, err)
	}
	start := board.Othello.Start()
	centre := start.Mover | start.Other
	for g, err := range record.ReadOBF(strings.NewReader(text.Content)) {
		if err != nil {
			return name, nil, input.Errorf("%s:%v", name, err)
		}
		if centre&^(g.Start.Mover|g.Start.Other) != 0 {
			return name, nil, input.Errorf("%s:%d: a centre square is empty; the solver needs discs on d4, e4, d5 and e5", name, g.Place)
		}
		problems = append(problems, g)
	}
	if len(problems) == 0 {
		return name, nil, input.Errorf("%s has no positions; a line needs 64 squares of X, O or -, a space, and X or O to move", name)
	}
	return name, problems, nil
}
