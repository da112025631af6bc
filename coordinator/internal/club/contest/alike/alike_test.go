package alike

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
)

// files takes a path and a content for each file.
func files(t *testing.T, pathsAndContents ...string) Files {
	t.Helper()
	var list bundle.Bundle
	for pair := range slices.Chunk(pathsAndContents, 2) {
		list = append(list, bundle.File{Path: pair[0], Hash: pair[1]})
	}
	read, err := Read(list, func(content string) ([]byte, error) { return []byte(content), nil })
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestGroups(t *testing.T) {
	long := func(word string) string { return strings.Repeat(word+"\n", 100) }
	host, starter := files(t, "Makefile", long("make")), files(t, "bot.py", long("start"), "board.py", long("board"))
	entries := []Entry{
		{"bo", files(t, "mine.py", "\ufeffa\r\nb\r\n", "__init__.py", ""), "1"},
		{"ann", files(t, "bot.py", "a\nb", "Makefile", "replaced by the host's", "board.py", long("board")), "1"},
		{"cy", files(t, "bot.py", long("start"), "board.py", long("board")), "2"},
		{"dee", files(t, "bot.py", long("start")), "2"},
		{"ed", files(t, "bot.py", long("start")+"# mine"), "2"},
		{"flo", files(t, "bot.py", long("search"), "README", "by flo"), "3"},
		{"gus", files(t, "main.py", long("search"), "README", "by gus"), "3"},
		// These two share only what they were given, and a short file.
		{"hal", files(t, "bot.py", long("hal"), "board.py", long("board"), "make.txt", long("make"), "requirements.txt", "numpy"), ""},
		{"ida", files(t, "bot.py", long("ida"), "board.py", long("board"), "make.txt", long("make"), "requirements.txt", "numpy"), ""},
		// The files of these two could not be read.
		{"jo", nil, "4"},
		{"kim", nil, "5"},
	}
	wants := [][2]string{
		{"files [ann bo]", "own files are identical"},
		{"files [cy dee]", "just the starter bot"},
		{"files [flo gus]", `"bot.py", as flo calls them`},
		{"moves [ann bo]", "as their identical files would"},
		{"moves [cy dee ed]", "as the starter bot does"},
		{"moves [flo gus]", "read their source"},
	}
	groups := Groups(entries, host, starter)
	if len(groups) != len(wants) {
		t.Fatalf("got %+v", groups)
	}
	for i, g := range groups {
		if fmt.Sprint(g.Kind, " ", g.Entrants) != wants[i][0] || !strings.Contains(g.Evidence, wants[i][1]) {
			t.Errorf("got %+v, want %q", g, wants[i])
		}
	}
	if entries[0].Name != "bo" || len(entries[2].Files) != 2 {
		t.Errorf("the entries have changed to %+v", entries)
	}
}
