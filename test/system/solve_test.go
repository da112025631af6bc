package system

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// Only a1 is empty, and only Black can play there, to take White's one disc.
var lastMove = "-XXXXXXXO" + strings.Repeat("X", 55)

func TestSolvePrintsJSONLines(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	p := d.Command(programs.Outflank(t), "engine", "solve", "-", "--json")
	p.Cmd.Stdin = strings.NewReader("% a comment\n" + lastMove + " X; A1:+64\n\n" + lastMove + " O\n--" + strings.Repeat("O", 62) + " X")
	var got []string
	for line := range strings.Lines(p.Start().Wait(0).Stdout.String()) {
		var s struct {
			Line, Score, Nodes int
			Move               string
			Seconds            *float64
		}
		check.NoError(t, json.Unmarshal([]byte(line), &s))
		got = append(got, fmt.Sprint(s.Line, " ", s.Move, " ", s.Score, " ", s.Nodes > 0 && s.Seconds != nil))
	}
	check.Equal(t, "solutions", got, []string{"2 a1 64 true", "4 pass -64 true", "5 none -64 true"})
	check.Equal(t, "stderr", p.Stderr.String(), "")
}

func TestSolveChecksTheScoresOfItsFile(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Write("wrong.obf", lastMove+" X; A1:+62")
	d.Run(0, "engine", "solve", "wrong.obf").StderrHas("wrong.obf:1: the file gives a1 +62, but perfect play gives a1 +64")

	p := d.Run(0, "engine", "solve", testenv.DataPath(t, "ffo/fforum-1-19.obf"), "--threads", "3")
	check.Contains(t, p.Stdout.String(), "    1       14  g8      +18", "\nTotal ")
	check.Equal(t, "stderr", p.Stderr.String(), "")
}

func TestSolveRefusesBadInputBeforeItStarts(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Write("short.obf", lastMove+" X\n"+lastMove)
	d.Write("reversi.obf", board.Reversi.Start().String())
	d.Write("empty.obf", "% nothing\n")
	for args, want := range map[string]string{
		"":                      "FILE.obf is missing",
		"missing.obf":           "missing.obf: cannot read the positions",
		"short.obf":             "short.obf:2: the position has 64 characters",
		"reversi.obf":           "reversi.obf:1: a centre square is empty",
		"empty.obf":             "empty.obf has no positions",
		"short.obf --threads 0": "from 1 to 1024",
	} {
		check.Equal(t, "stdout", d.Run(2, strings.Fields("engine solve "+args)...).StderrHas(want).Stdout.String(), "")
	}
}

func TestSolveCanBeInterrupted(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.NewDir(t)
	d.Write("start.obf", board.Othello.Start().String())
	p := d.Start("engine", "solve", "start.obf", "--threads", "2", "--memory", "1")
	p.AwaitStderr("(60) empty squares can take hours")
	p.Signal(os.Interrupt).Wait(130)
}
