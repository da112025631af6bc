package serve

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

func TestASearchCanBeStopped(t *testing.T) {
	input, commands := io.Pipe()
	replies, output := io.Pipe()
	defer commands.Close()
	go func() {
		output.CloseWithError(Run(t.Context(), input, output, UCI, Bot{
			Move: func(ctx context.Context, _ board.Position, _ search.Limit) board.Square {
				<-ctx.Done()
				return 37
			},
			LastScore: func() (float64, int) { return -1.5, 6 },
		}))
	}()
	lines := bufio.NewScanner(replies)
	for _, step := range [][2]string{
		{"go infinite\nisready\n", "readyok"}, {"stop\n", "info depth 6 score cp -150 pv f5"}, {"", "bestmove f5"},
		{"go depth 60\nisready\n", "readyok"}, {"quit\n", "info depth 6 score cp -150 pv f5"}, {"", "bestmove f5"},
	} {
		if step[0] != "" {
			fmt.Fprint(commands, step[0])
		}
		if lines.Scan(); lines.Text() != step[1] {
			t.Fatalf("%q gave %q, want %q", step[0], lines.Text(), step[1])
		}
	}
}
