package command

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

func runOpenings(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	return execute(ctx, NewOpenings(textfile.CanReplace, textfile.Replace), append([]string{"--count", "20", "--depth", "2"}, args...))
}

func TestOpeningsGoToStdoutOrAFile(t *testing.T) {
	lines, progress, err := runOpenings(t.Context(), "--plies", "9")
	if err != nil || !regexp.MustCompile(`^(f5([a-h][1-8]){8}\n){20}$`).MatchString(lines) || !strings.Contains(progress, "20 of 20") {
		t.Fatalf("got %q, %q and %v", lines, progress, err)
	}
	path := filepath.Join(t.TempDir(), "book.txt")
	stdout, _, err := runOpenings(t.Context(), "--plies", "9", "--out", path)
	if saved, _ := os.ReadFile(path); err != nil || stdout != "" || string(saved) != lines {
		t.Errorf("with --out, got %q and %v, and the file holds %q", stdout, err, saved)
	}
}

func TestOpeningsRefusesBadFlags(t *testing.T) {
	for _, c := range []struct{ flag, value, want string }{
		{"--count", "0", "from 1 to"},
		{"--plies", "21", "from 1 to 20"},
		{"--depth", "deep", "from 1 to 14"},
		{"--window", "-1", "from 0 to"},
		{"--threads", "0", "from 1 to"},
		{"--out", t.TempDir(), "is a directory"},
	} {
		if _, _, err := runOpenings(t.Context(), c.flag, c.value); err == nil || !strings.Contains(err.Error(), c.flag) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.flag, c.value, err, c.want)
		}
	}
}

func TestUnfinishedOpeningsLeaveTheOldFile(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, ctx := range map[string]context.Context{"found only 3 of 20": t.Context(), "canceled": cancelled} {
		path := filepath.Join(t.TempDir(), "book.txt")
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, err := runOpenings(ctx, "--plies", "2", "--window", "1000", "--out", path)
		saved, _ := os.ReadFile(path)
		files, _ := os.ReadDir(filepath.Dir(path))
		if err == nil || !strings.Contains(err.Error(), want) || string(saved) != "old" || len(files) != 1 {
			t.Errorf("got %v, want %q; %d files, and the old one holds %q", err, want, len(files), saved)
		}
	}
}
