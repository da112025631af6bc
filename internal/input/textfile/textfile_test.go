package textfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

func TestReplaceLeavesOneWholeFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "games.jsonl")
	killed, _, err := create(path, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	killed.Close()
	for _, outcome := range []error{nil, io.ErrUnexpectedEOF} {
		err := Replace(path, 0o600, func(w io.Writer) error {
			_, _ = io.WriteString(w, map[bool]string{true: "old", false: "half"}[outcome == nil])
			return outcome
		})
		content, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); !errors.Is(err, outcome) || string(content) != "old" || len(entries) != 1 {
			t.Errorf("got %q in %v, %v", content, entries, err)
		}
	}
}

func TestReplaceKeepsTheMode(t *testing.T) {
	testenv.Unix(t)
	for _, c := range []struct{ old, asked, want os.FileMode }{{0o600, 0o666, 0o600}, {0o666, 0o666, 0o666}, {0o750, 0o666, 0o750}, {0o644, 0o600, 0o600}} {
		path := filepath.Join(t.TempDir(), "file")
		err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, c.old), Replace(path, c.asked, func(io.Writer) error { return nil }))
		if err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(path); info.Mode() != c.want {
			t.Errorf("%v became %v, want %v", c.old, info.Mode(), c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("\xff\xfea\x00\r\x00\n\x00")
	f.Add("caf\xe9\r")
	f.Fuzz(func(t *testing.T, data string) {
		if text, err := Read(strings.NewReader(data), 1); err == nil && (!utf8.ValidString(text.Content) || strings.Contains(text.Content, "\r")) {
			t.Fatalf("got %q", text.Content)
		}
	})
}

func TestDecoderAcrossChunks(t *testing.T) {
	for shift := range 12 {
		filler := strings.Repeat("x", chunkSize-shift)
		d := NewDecoder(strings.NewReader(filler + "€\r\r\né\r\n" + filler + "\ncaf\xe9\r\x1a"))
		if text, err := io.ReadAll(d); err != nil || string(text) != filler+"€\né\n"+filler+"\ncafé\n" || d.GuessedLine != 4 {
			t.Errorf("shift %d: got %q, guessed on line %d, %v", shift, strings.ReplaceAll(string(text), "x", ""), d.GuessedLine, err)
		}
	}
}

func FuzzGuardCell(f *testing.F) {
	for _, seed := range []string{"=1", "'=1", "a; \"@b;'-", "O'Neil"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		guarded := GuardCell(text)
		if UnguardCell(guarded) != text || strings.Contains(";"+guarded, ";=") {
			t.Fatalf("%q became %q, and then %q", text, guarded, UnguardCell(guarded))
		}
	})
}
