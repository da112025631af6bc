package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func newBuild(t *testing.T, s *store, c *Cache, key string, run func(dir string) error) (*Build, error) {
	t.Helper()
	unlock, err := c.LockBuilds(t.Context(), key)
	check.NoError(t, err)
	defer unlock()
	return c.NewBuild(t.Context(), key, s.putBundle("a.c", "source"), run)
}

// makeBuild makes a build whose file "engine" has so many bytes.
func makeBuild(t *testing.T, s *store, c *Cache, key string, size int) *Build {
	t.Helper()
	b, err := newBuild(t, s, c, key, func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "engine"), []byte(strings.Repeat("x", size)), 0o700)
	})
	check.NoError(t, err)
	return b
}

func has(c *Cache, key string) bool {
	b := c.FindBuild(key)
	if b != nil {
		b.Close()
	}
	return b != nil
}

func TestACopyOfABuildHasItsLinksAndFoldersButNoObjectFiles(t *testing.T) {
	testenv.Unix(t)
	s, c := setUp(t, 1<<20)
	b, err := newBuild(t, s, c, "k", func(dir string) error {
		in := func(name string) string { return filepath.Join(dir, name) }
		return errors.Join(os.Mkdir(in("empty"), 0o500), os.WriteFile(in("a.o"), nil, 0o600), os.WriteFile(in("real"), []byte("program"), 0o700),
			os.Symlink("real", in("relative")), os.Symlink(in("real"), in("absolute")), os.Symlink("nowhere", in("dangling")))
	})
	check.NoError(t, err)
	b.Close()
	b = c.FindBuild("k")
	defer b.Close()
	cp, err := b.Checkout(t.Context(), "bot")
	check.NoError(t, err)
	check.NoError(t, os.WriteFile(filepath.Join(cp.Dir, "absolute"), []byte("spoilt"), 0o600))
	check.Equal(t, "the copy is unchanged", cp.Reset(), false)

	cp, err = b.Checkout(t.Context(), "bot")
	check.NoError(t, err)
	var names []string
	entries, _ := os.ReadDir(cp.Dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	check.Equal(t, "files", names, []string{"a.c", "absolute", "dangling", "empty", "real", "relative"})
	program, _ := os.ReadFile(filepath.Join(cp.Dir, "relative"))
	check.Equal(t, "the program", string(program), "program")
}

func TestBuildsAreEvictedUnlessTheyAreInUse(t *testing.T) {
	s, c := setUp(t, 250_000)
	other := New(c.dir, c.maxBytes, s.download)
	defer other.Close()
	held := makeBuild(t, s, other, "held", 100_000)
	huge := makeBuild(t, s, c, "huge", 300_000)
	check.Equal(t, "one too large, while in use", has(c, "huge"), true)
	huge.Close()
	for _, key := range []string{"old", "new", "newest"} {
		makeBuild(t, s, c, key, 100_000).Close()
	}
	if _, err := held.Checkout(t.Context(), "bot"); err != nil || has(c, "huge") || sizeOf(filepath.Join(c.dir, buildsDir)) > 350_000 {
		t.Errorf("%d bytes are left, and the held build gave %v", sizeOf(filepath.Join(c.dir, buildsDir)), err)
	}
	held.Close()
	check.Equal(t, "within the bound", sizeOf(filepath.Join(c.dir, buildsDir)) <= 250_000, true)
}

func TestNothingIsLeftOfABuildThatFailedOrWasDamaged(t *testing.T) {
	s, c := setUp(t, 1<<20)
	failure := errors.New("it failed")
	_, err := newBuild(t, s, c, "failed", func(dir string) error {
		check.Equal(t, "found before its end", has(c, "failed"), false)
		check.NoError(t, errors.Join(os.MkdirAll(filepath.Join(dir, "mod", "pkg"), 0o700), os.Chmod(filepath.Join(dir, "mod"), 0o500)))
		return failure
	})
	check.Equal(t, "the command's error", errors.Is(err, failure), true)

	short := makeBuild(t, s, c, "short", 5)
	check.NoError(t, os.Truncate(filepath.Join(short.Dir(), "engine"), 1))
	short.Close()
	changed := makeBuild(t, s, c, "changed", 5)
	check.NoError(t, os.WriteFile(filepath.Join(changed.Dir(), "engine"), []byte("other"), 0o600))
	_, err = changed.Checkout(t.Context(), "bot")
	check.Equal(t, "refused, discarded, found", []bool{err != nil, changed.Discarded(), has(c, "changed"), has(c, "short")}, []bool{true, true, false, false})
	changed.Close()
	left, _ := os.ReadDir(filepath.Join(c.dir, buildsDir))
	check.Equal(t, "entries left", len(left), 0)
}

// BenchmarkCopyOfABuild is what a cached build of a large repository costs before each player's first game.
func BenchmarkCopyOfABuild(b *testing.B) {
	s := &store{files: map[string]string{}}
	c := New(b.TempDir(), 1<<30, s.download)
	defer c.Close()
	tree := fstest.MapFS{}
	for i := range 5000 {
		tree[fmt.Sprintf("lib/%d/%d.h", i/50, i)] = &fstest.MapFile{Data: make([]byte, 6000)}
	}
	check.NoError(b, os.MkdirAll(filepath.Join(c.dir, buildsDir), 0o700))
	built, err := c.NewBuild(b.Context(), "k", s.putBundle("a.c", "source"), func(dir string) error { return os.CopyFS(dir, tree) })
	check.NoError(b, err)
	defer built.Close()
	for b.Loop() {
		cp, err := built.Checkout(b.Context(), "bot")
		check.NoError(b, err)
		b.StopTimer()
		cp.Remove()
		b.StartTimer()
	}
}
