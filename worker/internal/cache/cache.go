// Package cache keeps engines' files on a worker by their hashes, and gives
// each player a verified copy to run in, so that none can spoil another's.
//
// Several workers may share its directory.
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

// Download passes the file with some hash to use, more than once if need be.
type Download func(ctx context.Context, hash string, use func(io.Reader) error) error

// Cache touches the disk only once it is needed.
type Cache struct {
	dir      string
	maxBytes int64
	download Download
	// downloading spares two slots fetching the same files.
	downloading chan struct{}

	mu   sync.Mutex
	work string
	lock *flock.Flock
}

// New makes a cache that holds so many bytes, beside the copies in use.
func New(dir string, maxBytes int64, download Download) *Cache {
	return &Cache{dir: dir, maxBytes: maxBytes, download: download, downloading: make(chan struct{}, 1)}
}

// newDir makes an empty folder among this worker's.
func (c *Cache) newDir() (_ string, err error) {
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

// removeAbandoned clears up after workers that were killed.
func (c *Cache) removeAbandoned() {
	entries, _ := os.ReadDir(filepath.Join(c.dir, workDir))
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		lock := flock.New(filepath.Join(c.dir, workDir, entry.Name()+".lock"))
		if free, _ := lock.TryLock(); free {
			vacate(lock)
		}
	}
}

// vacate leaves what it cannot remove to the next worker.
func vacate(lock *flock.Flock) {
	_ = errors.Join(os.RemoveAll(strings.TrimSuffix(lock.Path(), ".lock")), lock.Unlock(), os.Remove(lock.Path()))
}

// Close removes this worker's copies.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lock != nil {
		vacate(c.lock)
		c.trim(0)
	}
}

// trim evicts what was used longest ago, until there is room for so many more bytes.
func (c *Cache) trim(room int64) {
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
		if room += it.size; room > c.maxBytes {
			_ = os.RemoveAll(it.path) // another worker may have been quicker
		}
	}
}

func sizeOf(path string) (size int64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error { // what has gone has no size
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}

// touch marks an entry as used just now, if it exists.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }
