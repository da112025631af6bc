package system

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// Only a1 is empty, and only Black can play there, to take White's one disc.
var lastMove = "-XXXXXXXO" + strings.Repeat("X", 55)

func TestSolvePrintsJSONLines(t *testing.T) {
	d := newDesk(t)
	p := d.command(outflank(t), "engine", "solve", "-", "--json")
	p.cmd.Stdin = strings.NewReader("% a comment\n" + lastMove + " X; A1:+64\n\n" + lastMove + " O\n--" + strings.Repeat("O", 62) + " X")
	var got []string
	for line := range strings.Lines(p.start().wait(0).stdout.String()) {
		var s struct {
			Line, Score, Nodes int
			Move               string
			Seconds            *float64
		}
		must(t, json.Unmarshal([]byte(line), &s))
		got = append(got, fmt.Sprint(s.Line, " ", s.Move, " ", s.Score, " ", s.Nodes > 0 && s.Seconds != nil))
	}
	equal(t, "solutions", got, []string{"2 a1 64 true", "4 pass -64 true", "5 none -64 true"})
	equal(t, "stderr", p.stderr.String(), "")
}

func TestSolveChecksTheScoresOfItsFile(t *testing.T) {
	d := newDesk(t)
	d.write("wrong.obf", lastMove+" X; A1:+62")
	d.run(0, "engine", "solve", "wrong.obf").said("wrong.obf:1: the file gives a1 +62, but perfect play gives a1 +64")

	p := d.run(0, "engine", "solve", testenv.DataPath(t, "ffo/fforum-1-19.obf"), "--threads", "3")
	contains(t, p.stdout.String(), "    1       14  g8      +18", "\nTotal ")
	equal(t, "stderr", p.stderr.String(), "")
}

func TestSolveRefusesBadInputBeforeItStarts(t *testing.T) {
	d := newDesk(t)
	d.write("short.obf", lastMove+" X\n"+lastMove)
	d.write("reversi.obf", board.Reversi.Start().String())
	d.write("empty.obf", "% nothing\n")
	for args, want := range map[string]string{
		"":                      "FILE.obf is missing",
		"missing.obf":           "missing.obf: cannot read the positions",
		"short.obf":             "short.obf:2: the position has 64 characters",
		"reversi.obf":           "reversi.obf:1: a centre square is empty",
		"empty.obf":             "empty.obf has no positions",
		"short.obf --threads 0": "from 1 to 1024",
	} {
		equal(t, "stdout", d.run(2, strings.Fields("engine solve "+args)...).said(want).stdout.String(), "")
	}
}

func TestSolveCanBeInterrupted(t *testing.T) {
	testenv.Unix(t)
	d := newDesk(t)
	d.write("start.obf", board.Othello.Start().String())
	p := d.start("engine", "solve", "start.obf", "--threads", "2", "--memory", "1")
	p.await("(60) empty squares can take hours")
	p.signal(os.Interrupt).wait(130)
}
