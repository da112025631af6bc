package output

import (
	"os"
	"testing"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func TestAnInputIsFoundUnderAnyName(t *testing.T) {
	testenv.Unix(t)
	dir := t.TempDir()
	t.Chdir(dir)
	for _, err := range []error{
		os.MkdirAll("store/deep", 0o777), os.WriteFile("store/deep/block", nil, 0o666), os.WriteFile("a.csv", nil, 0o666), os.WriteFile("b.csv", nil, 0o666),
		os.Symlink("a.csv", "soft.csv"), os.Link("a.csv", "hard.csv"), os.Symlink(".", "here"), os.Symlink("store/deep/block", "block.csv"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for path, refused := range map[string]bool{
		"a.csv": true, "./store/../a.csv": true, dir + "/a.csv": true, "soft.csv": true, "hard.csv": true, "here/a.csv": true,
		"store/deep/block": true, "block.csv": true,
		"b.csv": false, "new.csv": false, "store/new.csv": false, "": false, os.DevNull: false,
	} {
		if err := CheckNotInput("--out", path, "", "missing.csv", os.DevNull, "soft.csv", "store"); input.IsError(err) != refused {
			t.Errorf("%q: got %v", path, err)
		}
	}
}
