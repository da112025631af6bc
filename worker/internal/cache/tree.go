package cache

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
)

// objectFiles has the extensions of what compilers make on the way to a program. Such files often outweigh all the
// others, and no engine reads them, so players' copies go without.
var objectFiles = []string{".o", ".rlib", ".rmeta", ".gch"}

// builtFile is a file, folder or link of a Build.
type builtFile struct {
	bundle.File
	Type     fs.FileMode
	Modified time.Time
	// Target is set for a link.
	Target string
}

// setSourceTimes gives every source file one time, so that what make does never depends on the order in which they
// were written. A binary that has come along with the source is made older, or make would take it for up to date.
func setSourceTimes(dir string) error {
	sourceTime := time.Now().Add(-time.Minute) // a file server's clock may lag
	return filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		} else if slices.Contains(objectFiles, filepath.Ext(path)) || info.Mode()&0o100 != 0 && isBinary(path) {
			return os.Chtimes(path, time.Time{}, sourceTime.Add(-time.Minute))
		}
		return os.Chtimes(path, time.Time{}, sourceTime)
	})
}

// isBinary goes by a zero byte near the start, which every format of executables has, and no script.
func isBinary(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var start [64]byte
	n, _ := f.Read(start[:]) // a file that cannot be read has no such byte
	return slices.Contains(start[:n], 0)
}

// listTree returns what a copy of the tree in dir needs, each folder before its contents, and the size of the whole tree.
func listTree(dir string) (files []builtFile, size int64, _ error) {
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == dir {
			return err
		}
		size += diskSize(info)
		f := builtFile{File: bundle.File{Path: path[len(dir)+1:], Size: info.Size(), Run: info.Mode()&0o100 != 0}, Type: info.Mode().Type(), Modified: info.ModTime()}
		switch {
		case f.Type == fs.ModeDir:
		case f.Type == fs.ModeSymlink:
			f.Target, err = linkTarget(dir, path)
		case !f.Type.IsRegular(), !f.Run && slices.Contains(objectFiles, filepath.Ext(path)):
			return nil
		default:
			var sum []byte
			sum, err = bundle.HashFile(path)
			f.Hash = hex.EncodeToString(sum)
		}
		files = append(files, f)
		return err
	})
	return files, size, err
}

// linkTarget reads a link of the tree in dir. An absolute target within the tree is made relative, so that in a copy
// it leads to the copy's own file.
func linkTarget(dir, link string) (string, error) {
	target, err := os.Readlink(link)
	if inside, outside := filepath.Rel(dir, target); err == nil && outside == nil && filepath.IsLocal(inside) {
		return filepath.Rel(filepath.Dir(link), target)
	}
	return target, err
}

// unchanged looks only at sizes. A copy checks the contents.
func (b *Build) unchanged() bool {
	return !slices.ContainsFunc(b.files, func(f builtFile) bool {
		if !f.Type.IsRegular() {
			return false
		}
		info, err := os.Lstat(filepath.Join(b.Dir(), f.Path))
		return err != nil || info.Size() != f.Size
	})
}

func (b *Build) copyTo(ctx context.Context, dir string) error {
	for _, f := range b.files {
		if f.Type == fs.ModeDir {
			if err := os.Mkdir(filepath.Join(dir, f.Path), 0o755); err != nil {
				return err
			}
		}
	}
	return inParallel(len(b.files), copiers(len(b.files)), func(i int) error {
		f, path := b.files[i], filepath.Join(dir, b.files[i].Path)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case f.Type == fs.ModeDir:
			return nil
		case f.Type == fs.ModeSymlink:
			return os.Symlink(f.Target, path)
		}
		if err := copyVerified(filepath.Join(b.Dir(), f.Path), dir, f.File); err != nil {
			return err
		}
		return os.Chtimes(path, time.Time{}, f.Modified) // by which Python and make tell that their output is current
	})
}

// removeTree is os.RemoveAll that also removes read-only folders, such as those of Go's module cache.
func removeTree(dir string) error {
	err := os.RemoveAll(dir)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // RemoveAll reports what is left
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
