package system

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// told is what every format that has players keeps of each game in a .jsonl file.
func (d *desk) told(file string) (list []any) {
	d.Helper()
	for line := range strings.Lines(d.read(file)) {
		var g game
		must(d, json.Unmarshal([]byte(line), &g))
		list = append(list, []any{g.Black, g.White, g.Rules, g.Start, g.Moves, g.Result, g.Margin})
	}
	return list
}

func TestRunAndExportWriteEveryFormat(t *testing.T) {
	d := deskWith(t, "name: t\n"+three)
	d.run(0, "run", "t.yaml", "--out", "run.pgn")
	d.run(0, "export", "t", "--out", "all.jsonl")
	games := d.games("all.jsonl")
	d.run(0, "export", "t", "--out", "all.csv")
	d.run(0, "export", "t", "--out", "all.wtb").said("WTHOR cannot hold these fields", "Wrote 60 games")
	d.write("all.ggf", d.run(0, "export", "t", "--out", "-", "--to", "ggf").stdout.String())
	for _, file := range []string{"run.pgn", "all.csv", "all.wtb", "all.ggf"} {
		d.run(0, "convert", file, "back.jsonl")
		equal(t, file, d.told("back.jsonl"), d.told("all.jsonl"))
	}
	contains(t, d.read("all.csv"), "'=1+1")
	equal(t, "JSON Lines again", d.run(0, "convert", "all.jsonl", "-").stdout.String(), d.read("all.jsonl"))
	contains(t, d.run(0, "convert", "all.jsonl", "-", "--to", "txt").stdout.String(), games[0].Moves+"\n"+games[1].Moves+"\n")
}

func TestReversiInOtherFormats(t *testing.T) {
	d := deskWith(t, "rules: reversi\n"+three)
	d.play("--set", "games=2")
	d.run(0, "convert", "games.jsonl", "1.ggf")
	d.run(0, "convert", "1.ggf", "2.pgn")
	d.run(0, "convert", "2.pgn", "3.jsonl")
	equal(t, "games", d.told("3.jsonl"), d.told("games.jsonl"))
	d.run(0, "convert", "3.jsonl", "4.wtb").said("NOT its start and moves (6 games", "Wrote 6 games")
}

func TestConvertArchiveThroughEveryFormat(t *testing.T) {
	d, last := newDesk(t), testenv.DataPath(t, "wthor/WTH_2021.wtb")
	for _, next := range []string{"a.pgn", "b.ggf", "c.csv", "d.jsonl", "e.wtb", "f.txt"} {
		d.run(0, "convert", last, next).said("Wrote 320 games")
		last = next
	}
	equal(t, "moves", strings.Fields(d.read(last)), strings.Fields(testenv.Data(t, "transcripts/wthor-2021-transcripts.txt")))
	contains(t, d.read("WTHOR.JOU"), "Tastet Marc\x00")
}

func TestConvertRefusesDamageUnlessToldToSkip(t *testing.T) {
	d := newDesk(t)
	d.write("in.ggf", "(;GM[Othello]B[f5];)\n(;GM[Othello]TY[10];)\n(;GM[Othello]B[a1];)\n")
	d.write("out.txt", "old")
	d.run(2, "convert", "in.ggf", "out.txt").said("in.ggf:2: the board size is 10", "--skip-bad")
	equal(t, "after a refusal", d.read("out.txt"), "old")
	d.run(0, "convert", "in.ggf", "out.txt", "--skip-bad").said("skipped what cannot be read (2 games, the first at line 2", "unfinished")
	equal(t, "after skipping", d.read("out.txt"), "f5\n")

	d.run(0, "convert", "out.txt", "cut.wtb")
	must(t, os.Truncate(d.path("cut.wtb"), 50))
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
		d.run(2, strings.Fields("convert "+args)...).said(message)
	}
}

func TestConvertInAPipe(t *testing.T) {
	testenv.Unix(t)
	d := newDesk(t)
	p := d.command(outflank(t), "convert", "-", "-", "--from", "csv", "--to", "pgn")
	p.cmd.Stdin = strings.NewReader("League\nBlack;White;Result\nZo\xeb;Ann;34-30\n")
	contains(t, p.start().wait(0).stdout.String(), `[Black "Zoë"]`, `[Result "34-30"]`)

	p = d.command(outflank(t), "convert", "-", "out.ggf", "--from", "txt")
	feed, err := p.cmd.StdinPipe()
	must(t, err)
	p.start()
	// This is more than a pipe holds, so it returns only once the command is at work.
	_, err = io.WriteString(feed, strings.Repeat("f5d6\n", 100_000))
	must(t, err)
	p.signal(os.Interrupt).wait(130)
	entries, _ := os.ReadDir(d.dir)
	equal(t, "files after an interruption", len(entries), 0)
}
