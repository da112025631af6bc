package command

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

func runTrain(t *testing.T, args ...string) (stdout, stderr string, err error) {
	return execute(t.Context(), NewTrain(textfile.Replace, fmt.Errorf), append([]string{"--games", "200", "--depth", "1"}, args...))
}

func TestTrainingGoesOnFromItsFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	weights, last := filepath.Join(dir, "weights.bin"), filepath.Join(dir, "round-12.games")
	table, progress, err := runTrain(t, dir)
	if err != nil || !strings.Contains(table, "solved") || !strings.Contains(progress, "round 12 of 12 is fitted after 200 games: held-out error") {
		t.Fatalf("got %q, %q and %v", table, progress, err)
	}
	want, _ := os.ReadFile(weights)
	kept, _ := os.Stat(filepath.Join(dir, "round-11.games"))
	if os.Remove(weights) != nil || os.Remove(last) != nil || os.Remove(filepath.Join(dir, "round-02.games")) != nil {
		t.Fatal("the weights or a round were not written")
	}
	again, _, err := runTrain(t, dir)
	if now, _ := os.Stat(filepath.Join(dir, "round-11.games")); !os.SameFile(kept, now) || !kept.ModTime().Equal(now.ModTime()) {
		t.Error("a round after the missing one was played again")
	}
	if got, _ := os.ReadFile(weights); err != nil || again != table || !bytes.Equal(got, want) {
		t.Errorf("the resumed training differs: %q, %v", again, err)
	}
	if _, _, err := runTrain(t, dir, "--seed", "2"); err == nil || !strings.Contains(err.Error(), "round-01.games: this is from a training with seed 1") {
		t.Errorf("another seed in the same folder gave %v", err)
	}
}
