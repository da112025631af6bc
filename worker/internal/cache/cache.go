// Package cache keeps engines' files on a worker's disk by their hashes. It gives each player a verified copy to
// run in, so that no engine can damage another's files.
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
	workDir     = "work" // a folder and a lock for each worker
)

// Download fetches the file with the given hash and passes it to use. If it has to retry, it calls use again.
type Download func(ctx context.Context, hash string, use func(io.Reader) error) error

// Cache is one worker's handle on a cache directory. It does not touch the disk before the first Checkout.
type Cache struct {
	dir      string
	maxBytes int64
	download Download
	// downloading is a lock, so that two slots do not fetch the same files at once.
	downloading chan struct{}

	mu   sync.Mutex
	work string // this worker's folder in workDir
	lock *flock.Flock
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

// newCopyDir makes an empty folder in this worker's work folder, which it creates and locks on first use.
func (c *Cache) newCopyDir() (_ string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lock == nil {
		if c.dir, err = filepath.Abs(c.dir); err != nil {
			return "", err
		}
		if err := os.MkdirAll(filepath.Join(c.dir, workDir), 0o700); err != nil {
			return "", err
		}
		c.removeAbandoned()
		c.work = filepath.Join(c.dir, workDir, rand.Text())
		lock := flock.New(c.work + ".lock")
		if err := lock.Lock(); err != nil {
			return "", err
		}
		c.lock = lock
	}
	dir := filepath.Join(c.work, rand.Text()[:12])
	return dir, os.MkdirAll(dir, 0o700)
}

// removeAbandoned removes the work folders of workers that were killed.
func (c *Cache) removeAbandoned() {
	entries, _ := os.ReadDir(filepath.Join(c.dir, workDir))
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		lock := flock.New(filepath.Join(c.dir, workDir, entry.Name()+".lock"))
		if free, _ := lock.TryLock(); free {
			removeWorkDir(lock)
		}
	}
}

// removeWorkDir removes the work folder that lock guards, and the lock. After a failure, the next worker's
// removeAbandoned tries again.
func removeWorkDir(lock *flock.Flock) {
	_ = errors.Join(os.RemoveAll(strings.TrimSuffix(lock.Path(), ".lock")), lock.Unlock(), os.Remove(lock.Path()))
}

// Close removes this worker's copies.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lock != nil {
		removeWorkDir(c.lock)
		c.evict(0)
	}
}

// evict removes the least recently used entries until room more bytes fit in the cache.
func (c *Cache) evict(room int64) {
	type item struct {
		path string
		size int64
		used time.Time
	}
	var items []item
	for _, folder := range []string{filesDir, compiledDir} {
		entries, _ := os.ReadDir(filepath.Join(c.dir, folder))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				path := filepath.Join(c.dir, folder, entry.Name())
				items = append(items, item{path, sizeOf(path), info.ModTime()})
			}
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(b.used.UnixNano(), a.used.UnixNano()) })
	for _, it := range items {
		room += it.size
		if room > c.maxBytes {
			_ = os.RemoveAll(it.path) // another worker may have removed the entry already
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
