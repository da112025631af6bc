package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// block is the least that a file or folder counts for, since empty ones take room too.
const block = 4096

func inBlocks(size int64) int64 { return (size + block - 1) / block * block }

// sizeOf returns the room that a copy of a folder takes, with a block for each name in it.
func sizeOf(dir string) (size int64, err error) {
	if dir == "" {
		return 0, nil
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += block + inBlocks(info.Size())
		}
		return err
	})
	return size, err
}

var errNoRoom = errors.New("the files are too large")

// treeCopy copies folders, regular files and links, and leaves out all else. It follows no link.
type treeCopy struct {
	from, to *os.Root
	// room is how many more bytes may be written. A file counts with its holes, and for each of its names.
	room int64
	// owner gets the copies, unless it is 0.
	owner int
}

func (c *treeCopy) run() error {
	return fs.WalkDir(c.from.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		info, err := c.from.Lstat(path)
		if err != nil {
			return err
		}
		c.room -= max(block, info.Size())
		switch {
		case c.room < 0:
			return errNoRoom
		case entry.IsDir():
			err = c.to.Mkdir(path, 0o755)
		case entry.Type() == fs.ModeSymlink:
			err = c.copyLink(path)
		case entry.Type().IsRegular():
			err = c.copyFile(path, info)
		default:
			return nil
		}
		if err == nil && c.owner != 0 {
			err = c.to.Lchown(path, c.owner, c.owner)
		}
		return err
	})
}

func (c *treeCopy) copyLink(path string) error {
	target, err := c.from.Readlink(path)
	if err != nil {
		return err
	}
	return c.to.Symlink(target, path)
}

func (c *treeCopy) copyFile(path string, info fs.FileInfo) error {
	source, err := c.from.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := c.to.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|info.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.CopyN(copied, source, info.Size())
	// Python and make tell by a file's time that their output is current.
	return errors.Join(err, copied.Close(), c.to.Chtimes(path, time.Time{}, info.ModTime()))
}
