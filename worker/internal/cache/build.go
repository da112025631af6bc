package cache

import (
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// Each try at a build has a folder of its own in buildsDir, named KEY-RANDOM. It holds these, and any notes.
const (
	treeDir = "src"
	// listFile appears once the build is whole. It has the build's size, and then its files.
	listFile = "list"
)

// lockRetry is how often a worker looks whether another has finished a build.
const lockRetry = 100 * time.Millisecond

// Build is the outcome of a build command. It stays where it was made, as a program may have that path compiled into
// it, and no worker evicts it before Close.
type Build struct {
	cache   *Cache
	dir     string
	inUse   *flock.Flock
	files   []builtFile
	damaged atomic.Bool
}

// holdBuild takes a shared lock on the named folder of buildsDir, which need not exist.
func (c *Cache) holdBuild(name string) (*Build, error) {
	b := &Build{cache: c, dir: filepath.Join(c.Dir(), buildsDir, name)}
	b.inUse = flock.New(b.dir + lockSuffix)
	if held, err := b.inUse.TryRLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, errors.New("another worker is removing the build")
	}
	return b, nil
}

// FindBuild returns the whole and unchanged build with a key, or nil.
func (c *Cache) FindBuild(key string) *Build {
	if c.open() != nil {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(c.Dir(), buildsDir))
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), key+"-") {
			continue
		}
		b, err := c.holdBuild(entry.Name())
		if err != nil {
			continue
		}
		_, err = readList(b.dir, &b.files)
		if err == nil && b.unchanged() {
			touch(b.dir)
			return b
		} else if err == nil {
			b.Discard()
		}
		_ = b.inUse.Unlock() // closing the file cannot fail to unlock it
	}
	return nil
}

// LockBuilds waits until no other worker or run is making a build with the key, and keeps them waiting until unlock.
func (c *Cache) LockBuilds(ctx context.Context, key string) (unlock func(), err error) {
	if err := c.open(); err != nil {
		return nil, err
	}
	folder := filepath.Join(c.Dir(), buildsDir)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, key+lockSuffix))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	// If the removal lets two workers in at once, each makes a whole build of its own.
	return func() { _ = errors.Join(os.Remove(lock.Path()), lock.Unlock()) }, nil
}

// NewBuild calls run in a new copy of the bundle with the hash source, and keeps the outcome unless run fails. The
// caller must have called LockBuilds.
func (c *Cache) NewBuild(ctx context.Context, key, source string, run func(dir string) error) (_ *Build, err error) {
	c.removeUnfinishedBuilds()
	b, err := c.holdBuild(key + "-" + rand.Text()[:8])
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			removeLocked(b.inUse)
		}
	}()
	if err := os.MkdirAll(b.Dir(), 0o700); err != nil {
		return nil, err
	} else if err := c.unpack(ctx, b.Dir(), source); err != nil {
		return nil, err
	} else if err := setSourceTimes(b.Dir()); err != nil {
		return nil, err
	} else if err := run(b.Dir()); err != nil {
		return nil, err
	} else if err := b.writeList(); err != nil {
		return nil, err
	}
	c.evict(0)
	return b, nil
}

// Dir is where the build ran.
func (b *Build) Dir() string { return filepath.Join(b.dir, treeDir) }

// Checkout gives the named engine a copy of the build. If the build has been damaged, it discards it and fails.
func (b *Build) Checkout(ctx context.Context, engine string) (*Copy, error) {
	return b.cache.checkout(filepath.Base(b.dir), engine, func(dir string) error {
		err := b.copyTo(ctx, dir)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errWrongHash) {
			b.Discard()
			return errors.New("its build has been changed or removed in the cache, and will be made again")
		}
		return err
	})
}

// Discard keeps the build from being found again. It is removed once nobody holds it.
func (b *Build) Discard() {
	b.damaged.Store(true)
	_ = os.Remove(filepath.Join(b.dir, listFile)) // another worker may have removed it already
}

// Discarded reports whether this handle has discarded the build.
func (b *Build) Discarded() bool { return b.damaged.Load() }

// AddNote keeps a fact beside the build, as a file's name.
func (b *Build) AddNote(name string) {
	_ = os.WriteFile(filepath.Join(b.dir, name), nil, 0o600) // a fact that is not kept is found out again
}

// HasNote reports whether any worker has called AddNote with the name.
func (b *Build) HasNote(name string) bool {
	_, err := os.Stat(filepath.Join(b.dir, name))
	return err == nil
}

// Close lets the build be evicted.
func (b *Build) Close() {
	touch(b.dir)
	_ = b.inUse.Unlock() // closing the file cannot fail to unlock it
	b.cache.evict(0)
}

func (b *Build) writeList() (err error) {
	var size int64
	if b.files, size, err = listTree(b.Dir()); err != nil {
		return err
	}
	draft, err := os.CreateTemp(b.dir, "")
	if err != nil {
		return err
	}
	encoder := gob.NewEncoder(draft) // JSON would spoil names that are not UTF-8
	if err := errors.Join(encoder.Encode(size), encoder.Encode(b.files), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), filepath.Join(b.dir, listFile))
}

// readList returns the size of the build in dir, and reads its files unless files is nil.
func readList(dir string, files *[]builtFile) (size int64, err error) {
	list, err := os.Open(filepath.Join(dir, listFile))
	if err != nil {
		return 0, err
	}
	defer list.Close()
	decoder := gob.NewDecoder(list)
	if err = decoder.Decode(&size); err == nil && files != nil {
		err = decoder.Decode(files)
	}
	return size, err
}

// removeUnfinishedBuilds removes what killed workers have left of their builds, and the builds that were discarded.
func (c *Cache) removeUnfinishedBuilds() {
	removeUnlocked(filepath.Join(c.Dir(), buildsDir), func(dir string) bool {
		_, err := readList(dir, nil)
		return err != nil
	})
}
