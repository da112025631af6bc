package gamefile

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
)

func TestProblemsAreCheckedBeforeAnyIsSolved(t *testing.T) {
	start := board.Othello.Start()
	good := start.String() + "\n"
	name, problems, err := ReadProblems("-", strings.NewReader(good+good))
	if err != nil || name != "stdin" || len(problems) != 2 || problems[1].Start != start || problems[1].Place != 2 {
		t.Errorf("got %d problems from %s, %v", len(problems), name, err)
	}
	for text, want := range map[string]string{
		"":                                    "stdin has no positions",
		good + "XO X":                         "stdin:2: ",
		good + board.Reversi.Start().String(): "stdin:2: a centre square is empty",
	} {
		_, problems, err := ReadProblems("-", strings.NewReader(text))
		if problems != nil || !input.IsError(err) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
