// Package cache keeps engines' files on a worker's disk by their hashes, and the builds made from them. It gives
// each player a verified copy to run in, so that no engine can damage another's files.
//
// Several workers may share one cache directory.
package cache

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// The cache's folders.
const (
	filesDir    = "files"
	compiledDir = "compiled"
	buildsDir   = "builds" // a folder and a lock for each build
	workDir     = "work"   // a folder and a lock for each worker
)

// lockSuffix makes the name of a folder's lock.
const lockSuffix = ".lock"

// Download fetches the file with the given hash and passes it to use. If it has to retry, it calls use again.
type Download func(ctx context.Context, hash string, use func(io.Reader) error) error

// Cache is one worker's handle on a cache directory. It does not touch the disk before its first use.
type Cache struct {
	dir      string
	maxBytes int64
	download Download
	// downloading is a lock, so that two slots do not fetch the same files at once.
	downloading chan struct{}

	// opening guards work, which is this worker's folder in workDir, and its lock.
	opening sync.Mutex
	work    string
	lock    *flock.Flock

	// mu guards dir and the fields below.
	mu sync.Mutex
	// users has, for each copy in use, the name of its engine.
	users map[*Copy]string
	// spares are the copies that are not in use, the oldest first.
	spares []*Copy
}

// New returns a cache in dir that holds up to maxBytes. Copies do not count towards that limit.
func New(dir string, maxBytes int64, download Download) *Cache {
	return &Cache{dir: dir, maxBytes: maxBytes, download: download, downloading: make(chan struct{}, 1), users: map[*Copy]string{}}
}

// Dir returns the cache's directory.
func (c *Cache) Dir() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dir
}

// open creates and locks this worker's work folder, and removes what killed workers have left, unless that is done already.
func (c *Cache) open() error {
	c.opening.Lock()
	defer c.opening.Unlock()
	if c.lock != nil {
		return nil
	}
	dir, err := filepath.Abs(c.Dir())
	if err != nil {
		return err
	} else if err := os.MkdirAll(filepath.Join(dir, workDir), 0o700); err != nil {
		return err
	}
	c.mu.Lock()
	c.dir = dir
	c.mu.Unlock()
	removeUnlocked(filepath.Join(dir, workDir), func(string) bool { return true })
	c.removeUnfinishedBuilds()
	c.work = filepath.Join(dir, workDir, rand.Text())
	lock := flock.New(c.work + lockSuffix)
	if err := lock.Lock(); err != nil {
		return err
	}
	c.lock = lock
	return nil
}

// newCopyDir makes an empty folder in this worker's work folder.
func (c *Cache) newCopyDir() (string, error) {
	if err := c.open(); err != nil {
		return "", err
	}
	dir := filepath.Join(c.work, rand.Text()[:12])
	return dir, os.MkdirAll(dir, 0o700)
}

// removeUnlocked removes the unwanted folders of parent whose locks nobody holds.
func removeUnlocked(parent string, unwanted func(dir string) bool) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if dir := filepath.Join(parent, entry.Name()); entry.IsDir() && unwanted(dir) {
			removeIfUnlocked(dir)
		}
	}
}

func removeIfUnlocked(dir string) {
	lock := flock.New(dir + lockSuffix)
	if free, _ := lock.TryLock(); free {
		removeLocked(lock)
	}
}

// removeLocked removes the folder that lock guards, and the lock. After a failure, the next worker tries again.
func removeLocked(lock *flock.Flock) {
	_ = errors.Join(removeTree(strings.TrimSuffix(lock.Path(), lockSuffix)), lock.Unlock(), os.Remove(lock.Path()))
}

// Close removes this worker's copies.
func (c *Cache) Close() {
	c.opening.Lock()
	defer c.opening.Unlock()
	if c.lock != nil {
		removeLocked(c.lock)
		c.evict(0)
	}
}

// entry is a file, a folder of machine code or a build.
type entry struct {
	path    string
	size    int64
	used    time.Time
	isBuild bool
}

// entries lists what counts towards the cache's bound, the most recently used first.
func (c *Cache) entries() (entries []entry) {
	for _, folder := range []string{filesDir, compiledDir, buildsDir} {
		parent := filepath.Join(c.Dir(), folder)
		names, _ := os.ReadDir(parent)
		for _, name := range names {
			info, err := name.Info()
			if err != nil {
				continue
			}
			e := entry{filepath.Join(parent, name.Name()), info.Size(), info.ModTime(), folder == buildsDir}
			if e.isBuild {
				e.size, err = readList(e.path, nil) // fails for a lock, and for a build that is being made
			} else if info.IsDir() {
				e.size = sizeOf(e.path)
			}
			if err == nil {
				entries = append(entries, e)
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(b.used.UnixNano(), a.used.UnixNano()) })
	return entries
}

// evict removes the least recently used entries until room more bytes fit in the cache. It leaves the builds in use.
func (c *Cache) evict(room int64) {
	c.removeUnfinishedBuilds()
	for _, e := range c.entries() {
		if e.size <= c.maxBytes { // one that can never fit must not push the others out
			room += e.size
		}
		if room <= c.maxBytes && e.size <= c.maxBytes {
			continue
		} else if e.isBuild {
			removeIfUnlocked(e.path)
		} else {
			_ = os.RemoveAll(e.path) // another worker may have removed the entry already
		}
	}
}

func sizeOf(path string) (size int64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error { // a file that has been removed counts as empty
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}

// touch marks an entry as used just now, if it exists.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }
