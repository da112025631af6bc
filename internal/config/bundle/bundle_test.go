package bundle

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

func collect(t *testing.T, files fstest.MapFS, path string) (Bundle, error) {
	t.Helper()
	testenv.Unix(t)
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	c, err := NewCollector(filepath.Join(dir, "bot"))
	if err == nil {
		err = c.Add(path)
	}
	if err != nil {
		return nil, err
	}
	return c.Finish(map[string]string{})
}

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: os.ModeSymlink}
}

func TestAFolderTravelsWithoutIgnoredFiles(t *testing.T) {
	got, err := collect(t, fstest.MapFS{
		"bot/run": {Data: []byte("x"), Mode: 0o755}, "bot/lib/a": {}, "bot/same": link("lib/a"),
		"bot/.git/HEAD": {}, "bot/lib/__pycache__/a.pyc": {}, "bot/venv/pyvenv.cfg": {}, "bot/outflank-data/admin.token": {},
	}, ".")
	want := Bundle{{Path: "lib/a", Hash: Hash(nil)}, {Path: "run", Hash: Hash([]byte("x")), Size: 1, Run: true}, {Path: "same", Hash: Hash(nil)}}
	if back, _ := Decode(got.Encode()); err != nil || !reflect.DeepEqual(back, want) {
		t.Errorf("got %+v, %v", back, err)
	}
}

func TestNothingIsTakenFromOutside(t *testing.T) {
	for path, want := range map[string]string{"../secret": "leads out", "out": "leads out", "up/secret": "leads out", "loop": "in a circle", "none": "does not exist"} {
		_, err := collect(t, fstest.MapFS{"secret": {}, "bot/out": link("../secret"), "bot/up": link(".."), "bot/loop/again": link(".")}, path)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestTooMuchIsRefusedBeforeItIsRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "huge")
	c, err := NewCollector(dir)
	if err != nil || os.WriteFile(path, nil, 0o600) != nil || os.Truncate(path, MaxGiB<<30+1) != nil {
		t.Fatal("cannot make a sparse file")
	}
	if err := c.Add("."); err == nil || !strings.Contains(err.Error(), "2 GiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Bundle{{Path: "a/b", Hash: Hash(nil)}}.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Decode(data)
		for _, file := range b {
			if err == nil && (!strings.HasPrefix(filepath.Join("root", file.Path), "root"+string(filepath.Separator)) || !IsHash(file.Hash)) {
				t.Fatalf("%+v was let through", file)
			}
		}
	})
}
