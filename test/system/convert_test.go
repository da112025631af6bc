package system

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// commonFields reads a .jsonl file, and gives the fields of each game that every format with players
// keeps.
func commonFields(d *harness.Dir, file string) (list []any) {
	d.Helper()
	for line := range strings.Lines(d.Read(file)) {
		var g harness.Game
		check.NoError(d, json.Unmarshal([]byte(line), &g))
		list = append(list, []any{g.Black, g.White, g.Rules, g.Start, g.Moves, g.Result, g.Margin})
	}
	return list
}

func TestRunAndExportWriteEveryFormat(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "name: t\n"+harness.ThreeEngines)
	d.Run(0, "run", "t.yaml", "--out", "run.pgn")
	d.Run(0, "export", "t", "--out", "all.jsonl")
	games := d.Games("all.jsonl")
	d.Run(0, "export", "t", "--out", "all.csv")
	d.Run(0, "export", "t", "--out", "all.wtb").StderrHas("WTHOR cannot hold these fields", "Wrote 60 games")
	d.Write("all.ggf", d.Run(0, "export", "t", "--out", "-", "--to", "ggf").Stdout.String())
	for _, file := range []string{"run.pgn", "all.csv", "all.wtb", "all.ggf"} {
		d.Run(0, "convert", file, "back.jsonl")
		check.Equal(t, file, commonFields(d, "back.jsonl"), commonFields(d, "all.jsonl"))
	}
	check.Contains(t, d.Read("all.csv"), "'=1+1")
	check.Equal(t, "JSON Lines again", d.Run(0, "convert", "all.jsonl", "-").Stdout.String(), d.Read("all.jsonl"))
	check.Contains(t, d.Run(0, "convert", "all.jsonl", "-", "--to", "txt").Stdout.String(), games[0].Moves+"\n"+games[1].Moves+"\n")
}

func TestReversiInOtherFormats(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "rules: reversi\n"+harness.ThreeEngines)
	d.Play("--set", "games=2")
	d.Run(0, "convert", "games.jsonl", "1.ggf")
	d.Run(0, "convert", "1.ggf", "2.pgn")
	d.Run(0, "convert", "2.pgn", "3.jsonl")
	check.Equal(t, "games", commonFields(d, "3.jsonl"), commonFields(d, "games.jsonl"))
	d.Run(0, "convert", "3.jsonl", "4.wtb").StderrHas("NOT its start and moves (6 games", "Wrote 6 games")
}

func TestConvertArchiveThroughEveryFormat(t *testing.T) {
	harness.Parallel(t)
	d, last := harness.NewDir(t), testenv.DataPath(t, "wthor/WTH_2021.wtb")
	for _, next := range []string{"a.pgn", "b.ggf", "c.csv", "d.jsonl", "e.wtb", "f.txt"} {
		d.Run(0, "convert", last, next).StderrHas("Wrote 320 games")
		last = next
	}
	check.Equal(t, "moves", strings.Fields(d.Read(last)), strings.Fields(testenv.Data(t, "transcripts/wthor-2021-transcripts.txt")))
	check.Contains(t, d.Read("WTHOR.JOU"), "Tastet Marc\x00")
}

func TestConvertRefusesDamageUnlessToldToSkip(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Write("in.ggf", "(;GM[Othello]B[f5];)\n(;GM[Othello]TY[10];)\n(;GM[Othello]B[a1];)\n")
	d.Write("out.txt", "old")
	d.Run(2, "convert", "in.ggf", "out.txt").StderrHas("in.ggf:2: the board size is 10", "--skip-bad")
	check.Equal(t, "after a refusal", d.Read("out.txt"), "old")
	d.Run(0, "convert", "in.ggf", "out.txt", "--skip-bad").StderrHas("skipped what cannot be read (2 games, the first at line 2", "unfinished")
	check.Equal(t, "after skipping", d.Read("out.txt"), "f5\n")

	d.Run(0, "convert", "out.txt", "cut.wtb")
	check.NoError(t, os.Truncate(d.Path("cut.wtb"), 50))
	for args, message := range map[string]string{
		"":                     "IN is missing",
		"in.ggf":               "OUT is missing",
		"cut.wtb x.txt":        "cut.wtb: record 1: the file is cut off",
		"none.pgn x.txt":       "cannot read none.pgn",
		"in.doc x.txt":         "in.doc: the extension chooses",
		"in.ggf x.obf":         "holds positions, not games",
		"in.ggf - --to wthor":  "cannot go to stdout",
		"in.ggf - --from word": `unknown format "word"`,
		"in.ggf no/x.txt":      "cannot write no/x.txt",
	} {
		d.Run(2, strings.Fields("convert "+args)...).StderrHas(message)
	}
}

func TestConvertInAPipe(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.NewDir(t)
	p := d.Command(programs.Outflank(t), "convert", "-", "-", "--from", "csv", "--to", "pgn")
	p.Cmd.Stdin = strings.NewReader("League\nBlack;White;Result\nZo\xeb;Ann;34-30\n")
	check.Contains(t, p.Start().Wait(0).Stdout.String(), `[Black "Zoë"]`, `[Result "34-30"]`)

	p = d.Command(programs.Outflank(t), "convert", "-", "out.ggf", "--from", "txt")
	feed, err := p.Cmd.StdinPipe()
	check.NoError(t, err)
	p.Start()
	// This is more than a pipe holds, so it returns only once the command is at work.
	_, err = io.WriteString(feed, strings.Repeat("f5d6\n", 100_000))
	check.NoError(t, err)
	p.Signal(os.Interrupt).Wait(130)
	entries, _ := os.ReadDir(d.Root)
	check.Equal(t, "files after an interruption", len(entries), 0)
}
