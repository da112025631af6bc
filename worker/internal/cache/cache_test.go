package cache

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// store is a file store that counts its downloads.
type store struct {
	files   map[string]string
	fetched int
}

func (s *store) download(_ context.Context, hash string, use func(io.Reader) error) error {
	s.fetched++
	return use(strings.NewReader(s.files[hash]))
}

func (s *store) put(content string) string {
	hash := bundle.Hash([]byte(content))
	s.files[hash] = content
	return hash
}

// putBundle stores a bundle of one file.
func (s *store) putBundle(path, content string) string {
	return s.put(string(bundle.Bundle{{Path: path, Hash: s.put(content), Size: int64(len(content))}}.Encode()))
}

func setUp(t *testing.T, maxBytes int64) (*store, *Cache) {
	s := &store{files: map[string]string{}}
	c := New(t.TempDir(), maxBytes, s.download)
	t.Cleanup(c.Close)
	return s, c
}

func checkout(t *testing.T, c *Cache, hash string) *Copy {
	t.Helper()
	cp, err := c.Checkout(t.Context(), hash, "bot")
	if err != nil {
		t.Fatal(err)
	}
	return cp
}

func TestACopyThatIsSpoiltSpoilsNoOther(t *testing.T) {
	s, c := setUp(t, 1<<20)
	hash := s.putBundle("a/net", "weights")
	first := checkout(t, c, hash)
	if err := os.CopyFS(first.Dir, fstest.MapFS{"a/log": {}, "new/log": {}}); err != nil || !first.Reset() {
		t.Errorf("new files spoilt the copy: %v", err)
	}
	if left, _ := fs.Glob(os.DirFS(first.Dir), "*/*"); len(left) != 1 {
		t.Errorf("%v are left", left)
	}
	if err := os.WriteFile(filepath.Join(first.Dir, "a", "net"), []byte("junk"), 0o600); err != nil || first.Reset() {
		t.Errorf("a change went unseen: %v", err)
	}
	if got, _ := os.ReadFile(filepath.Join(checkout(t, c, hash).Dir, "a", "net")); string(got) != "weights" || s.fetched != 2 {
		t.Errorf("got %q after %d downloads", got, s.fetched)
	}
}

func TestACopyIsUsedAgainIfItIsUnchangedAndFits(t *testing.T) {
	s, c := setUp(t, 2*40_000) // room for two spare copies
	hash := s.putBundle("f", strings.Repeat("a", 15_000))
	first, second, third := checkout(t, c, hash), checkout(t, c, hash), checkout(t, c, hash)
	check.NoError(t, os.WriteFile(filepath.Join(second.Dir, "log"), make([]byte, 5000), 0o600))
	check.Equal(t, "written", c.Written()["bot"] >= 5000, true)
	for _, cp := range []*Copy{first, second, third} {
		cp.Release()
	}
	check.Equal(t, "written after release", len(c.Written()), 0)
	check.Equal(t, "bytes in each copy", []int64{sizeOf(first.Dir), sizeOf(second.Dir), sizeOf(third.Dir)}, []int64{0, 15_000, 15_000})
	check.Equal(t, "other files share a copy", slices.Contains([]*Copy{second, third}, checkout(t, c, s.putBundle("f", "b"))), false)
	check.Equal(t, "the next copy", checkout(t, c, hash).Dir, second.Dir)

	check.NoError(t, os.WriteFile(filepath.Join(third.Dir, "f"), []byte("junk"), 0o600))
	check.Equal(t, "bytes after a spare was spoilt", sizeOf(checkout(t, c, hash).Dir), 15_000)
	second.Release()
	c.RemoveSpares()
	check.Equal(t, "bytes left", sizeOf(second.Dir)+sizeOf(third.Dir), 0)
}

func TestTheLeastRecentlyUsedIsEvicted(t *testing.T) {
	s, c := setUp(t, 25_000)
	var hashes []string
	for _, letter := range "abc" {
		hashes = append(hashes, s.putBundle("f", strings.Repeat(string(letter), 10_000)))
	}
	huge := s.putBundle("f", strings.Repeat("z", 30_000))
	for i, step := range []struct {
		hash   string
		cached bool
	}{{hashes[0], false}, {hashes[1], false}, {hashes[0], true}, {hashes[2], false}, {hashes[0], true}, {huge, false}, {hashes[0], true}, {hashes[1], false}} {
		before := s.fetched
		checkout(t, c, step.hash)
		if size := sizeOf(filepath.Join(c.dir, filesDir)); (s.fetched == before) != step.cached || size > 25_000 {
			t.Errorf("step %d took %d downloads and left %d bytes", i, s.fetched-before, size)
		}
		// Some file systems keep whole seconds.
		entries, _ := os.ReadDir(filepath.Join(c.dir, filesDir))
		for _, entry := range entries {
			info, _ := entry.Info()
			_ = os.Chtimes(filepath.Join(c.dir, filesDir, entry.Name()), time.Time{}, info.ModTime().Add(-time.Hour))
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	s, c := setUp(t, 1<<20)
	for _, path := range []string{"../out", "/etc/out", "a/../../out", "", "."} {
		if _, err := c.Checkout(t.Context(), s.putBundle(path, "x"), "bot"); !errors.Is(err, ErrRefused) {
			t.Errorf("%q gave %v", path, err)
		}
	}
	if _, err := c.Checkout(t.Context(), "../files", "bot"); !errors.Is(err, ErrRefused) {
		t.Errorf("a path for a hash gave %v", err)
	}
	hash := s.putBundle("f", "right")
	s.files[bundle.Hash([]byte("right"))] = "wrong"
	if _, err := c.Checkout(t.Context(), hash, "bot"); err == nil || !strings.Contains(err.Error(), "does not match its hash") {
		t.Errorf("other content gave %v", err)
	}
}

func TestOnlyTheCopiesOfAWorkerThatHasGoneAreRemoved(t *testing.T) {
	s, live := setUp(t, 1<<20)
	killed, next := New(live.dir, 1<<20, s.download), New(live.dir, 1<<20, s.download)
	defer next.Close()
	hash := s.putBundle("f", "x")
	kept, abandoned := checkout(t, live, hash), checkout(t, killed, hash)
	if err := killed.lock.Unlock(); err != nil {
		t.Fatal(err)
	}
	checkout(t, next, hash)
	if !kept.Reset() || abandoned.Reset() {
		t.Errorf("the live copy is there: %v; the abandoned one: %v", kept.Reset(), abandoned.Reset())
	}
}
