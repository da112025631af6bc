package cache

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
)

const maxListSize = 16 << 20

// ErrRefused marks an engine's list of files as invalid, so that no worker would accept it and a retry cannot help.
var ErrRefused = errors.New("its files were refused")

var errWrongHash = errors.New("it does not match its hash; submit the config again")

// Copy is one player's private folder of an engine's files.
type Copy struct {
	Dir string
	// Compiled is a folder in the cache for machine code that is compiled from these files.
	Compiled string
	original map[string]fs.FileInfo
	cache    *Cache
	// name is the hash of the bundle that this is a copy of, or the name of the build.
	name string
	size int64
}

// Checkout gives the named engine a copy of the bundle with the given hash.
func (c *Cache) Checkout(ctx context.Context, hash, engine string) (*Copy, error) {
	if err := checkHash(hash); err != nil {
		return nil, err
	}
	return c.checkout(hash, engine, func(dir string) error { return c.unpack(ctx, dir, hash) })
}

func checkHash(hash string) error {
	if !bundle.IsHash(hash) {
		return fmt.Errorf("%w: %.70q is not a hash", ErrRefused, hash)
	}
	return nil
}

// checkout returns a spare copy with that name, or else a new one that it has fill write.
func (c *Cache) checkout(name, engine string, fill func(dir string) error) (cp *Copy, err error) {
	cp = c.takeSpare(name)
	if cp == nil {
		if cp, err = c.newCopy(name, fill); err != nil {
			return nil, err
		}
	}
	touch(cp.Compiled)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.users[cp] = engine
	return cp, nil
}

func (c *Cache) newCopy(name string, fill func(dir string) error) (_ *Copy, err error) {
	cp := &Copy{original: map[string]fs.FileInfo{}, cache: c, name: name}
	if cp.Dir, err = c.newCopyDir(); err != nil {
		return nil, err
	}
	cp.Compiled = filepath.Join(c.dir, compiledDir, name)
	touch(cp.Compiled)
	err = fill(cp.Dir)
	if err == nil {
		err = filepath.Walk(cp.Dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil {
				cp.original[path], cp.size = info, cp.size+diskSize(info)
			}
			return err
		})
	}
	if err != nil {
		cp.Remove()
		return nil, err
	}
	return cp, nil
}

// diskSize counts an empty file as a block, since such files can fill a disk too.
func diskSize(info fs.FileInfo) int64 { return max(4096, info.Size()) }

// Written returns, by engine, how many bytes have been added to the copies in use.
func (c *Cache) Written() map[string]int64 {
	c.mu.Lock()
	users := maps.Clone(c.users)
	c.mu.Unlock()
	written := map[string]int64{}
	for cp, engine := range users {
		_ = filepath.Walk(cp.Dir, func(path string, now fs.FileInfo, err error) error { // a file that has been removed counts as empty
			if original := cp.original[path]; err == nil && original == nil {
				written[engine] += diskSize(now)
			} else if err == nil {
				written[engine] += max(0, now.Size()-original.Size())
			}
			return nil
		})
	}
	return written
}

// Reset removes the files that the engine has added, and reports whether the original files are all unchanged.
func (cp *Copy) Reset() bool {
	intact := 0
	err := filepath.Walk(cp.Dir, func(path string, now fs.FileInfo, err error) error {
		switch original := cp.original[path]; {
		case err != nil:
			return err
		case original == nil && now.IsDir():
			return cmp.Or(os.RemoveAll(path), filepath.SkipDir)
		case original == nil:
			return os.Remove(path)
		case os.SameFile(original, now) && now.Mode() == original.Mode() && (now.IsDir() || now.Size() == original.Size() && now.ModTime().Equal(original.ModTime())):
			intact++
		}
		return nil
	})
	return err == nil && intact == len(cp.original)
}

// Remove deletes the copy. If that fails, Cache.Close tries again.
func (cp *Copy) Remove() {
	_ = os.RemoveAll(cp.Dir)
	cp.cache.mu.Lock()
	defer cp.cache.mu.Unlock()
	delete(cp.cache.users, cp)
}

// unpack writes the bundle with the given hash into dir.
func (c *Cache) unpack(ctx context.Context, dir, hash string) error {
	if err := checkHash(hash); err != nil {
		return err
	}
	files, err := c.fetchFileList(ctx, dir, hash)
	if err != nil {
		return err
	}
	return c.fill(ctx, dir, files)
}

func (c *Cache) fetchFileList(ctx context.Context, dir, hash string) (bundle.Bundle, error) {
	if err := c.fill(ctx, dir, bundle.Bundle{{Path: hash, Hash: hash, Size: maxListSize}}); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, hash))
	if err = errors.Join(err, os.Remove(filepath.Join(dir, hash))); err != nil {
		return nil, err
	}
	files, err := bundle.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return files, nil
}

// fill writes files into dir. It downloads any file that is missing from the cache or damaged there.
func (c *Cache) fill(ctx context.Context, dir string, files bundle.Bundle) error {
	files = c.fillFromDisk(dir, files)
	if len(files) == 0 {
		return nil
	}
	select {
	case c.downloading <- struct{}{}:
		defer func() { <-c.downloading }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	files = c.fillFromDisk(dir, files)
	err := inParallel(len(files), downloaders, func(i int) error {
		if err := c.download(ctx, files[i].Hash, func(r io.Reader) error { return writeVerified(dir, files[i], r) }); err != nil {
			return fmt.Errorf("fetching %.200q: %w", files[i].Path, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	var kept bundle.Bundle
	var room int64
	for _, f := range files {
		if size := sizeOf(filepath.Join(dir, f.Path)); room+size <= c.maxBytes {
			kept, room = append(kept, f), room+size
		}
	}
	c.evict(room)
	_ = inParallel(len(kept), copiers(len(kept)), func(i int) error { return c.store(dir, kept[i]) }) // a file that is not cached is downloaded again
	return nil
}

func (c *Cache) fillFromDisk(dir string, files bundle.Bundle) (missing bundle.Bundle) {
	found := make([]bool, len(files))
	_ = inParallel(len(files), copiers(len(files)), func(i int) error { // nothing fails
		path := filepath.Join(c.dir, filesDir, files[i].Hash)
		found[i] = copyVerified(path, dir, files[i]) == nil
		if found[i] {
			touch(path)
		}
		return nil
	})
	for i, f := range files {
		if !found[i] {
			missing = append(missing, f)
		}
	}
	return missing
}

// store atomically adds a file of the new copy in dir to the cache.
func (c *Cache) store(dir string, f bundle.File) error {
	draft, folder := bundle.File{Path: rand.Text(), Hash: f.Hash, Size: f.Size}, filepath.Join(c.dir, filesDir)
	defer os.Remove(filepath.Join(dir, draft.Path))
	if err := errors.Join(copyVerified(filepath.Join(dir, f.Path), dir, draft), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, draft.Path), filepath.Join(folder, f.Hash))
}

func copyVerified(source, dir string, f bundle.File) error {
	content, err := os.Open(source)
	if err != nil {
		return err
	}
	defer content.Close()
	return writeVerified(dir, f, content)
}

// writeVerified writes content to f's path in dir, and fails unless the content has f's hash.
func writeVerified(dir string, f bundle.File, content io.Reader) error {
	path, mode := filepath.Join(dir, f.Path), fs.FileMode(0o644)
	if f.Run {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, sum), io.LimitReader(content, f.Size+1))
	if err = errors.Join(err, file.Close()); err == nil && hex.EncodeToString(sum.Sum(nil)) != f.Hash {
		return errWrongHash
	}
	return err
}
