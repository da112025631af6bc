package systemtest

import (
	"archive/zip"
	"os"
	"testing"
)

// testdata/format1.zip is a data directory in which this config was run with
// each of the openings below. Never make it again: it stands for what users have.
const storedConfig = "name: t\ngames: 6\nengines: [{builtin: random}, {builtin: greedy}]\n"

func TestStoredFormat(t *testing.T) {
	archive, err := zip.OpenReader("testdata/format1.zip")
	must(t, err)
	defer archive.Close()
	old, fresh := deskWith(t, storedConfig), deskWith(t, storedConfig)
	must(t, os.CopyFS(old.path("outflank-data"), archive))
	for _, d := range []*desk{old, fresh} {
		d.write("book.txt", "f5d6\nf5f6\nf5f4\n")
	}
	for _, sets := range [][]string{
		{"--set", "name=default"},
		{"--set", "name=book", "--set", "openings.file=book.txt"},
		{"--set", "name=walk", "--set", "openings.random=20", "--set", "rules=reversi"},
	} {
		p, storedReport, stored := old.play(sets...)
		p.said(": nothing to play, 6 already stored")
		_, r, games := fresh.play(sets...)
		equal(t, "games", stored, games)
		equal(t, "report", storedReport, r)
		_, _, more := old.play(append(sets, "--set", "games=8")...)
		equal(t, "the first of more games", more[:6], stored)
	}
}
