package detect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
)

// Bounds on one copy of a bot's folder. Whatever is past them is linked.
const (
	maxCopiedBytes   = 4 << 20
	maxCopiedEntries = 300
	// maxLinks bounds the entries of a folder that is filled with links.
	maxLinks = 5000
)

// scratch gives each attempt a stand-in for the bot's folder. Bots take arguments that they do not understand for the
// names of files to write, and many keep logs or tables that their other copies would overwrite.
//
// The stand-ins lie in a likeness of the folders above the original, made of links, so that ../weights still works.
type scratch struct {
	once sync.Once
	// root is "" if nothing was made. The stand-ins go in parent.
	root, parent string
	// incomplete is true if one of the folders above was too large to link, or could not be read.
	incomplete bool
}

// copyOf makes a stand-in for dir, which must be the same in each call. Where that cannot be done, as on a Windows
// that allows no links, the bot must run in the original. So it must if it reachesUp into a folder that is missing.
func (s *scratch) copyOf(dir string, reachesUp bool) (original, standIn string, ok bool) {
	original, err := filepath.Abs(dir)
	if err == nil {
		original, err = filepath.EvalSymlinks(original)
	}
	if err != nil {
		return "", "", false
	}
	s.once.Do(func() {
		if s.root, err = os.MkdirTemp("", "outflank-detect-"); err == nil {
			s.parent = s.linkAncestors(filepath.Dir(original))
		}
	})
	if s.parent == "" || reachesUp && s.incomplete {
		return "", "", false
	}
	if standIn, err = os.MkdirTemp(s.parent, "bot-"); err == nil {
		err = (&copier{skip: filepath.Base(s.root), bytes: maxCopiedBytes, entries: maxCopiedEntries}).fill(standIn, original)
	}
	return original, standIn, err == nil
}

// linkAncestors makes the likeness of dir within those of the folders above it, and returns it or "".
func (s *scratch) linkAncestors(dir string) string {
	above := s.root
	if parent := filepath.Dir(dir); parent != dir {
		above = s.linkAncestors(parent)
	}
	if above == "" {
		return ""
	}
	// Its own name is taken by the link to the original.
	likeness, err := os.MkdirTemp(above, "")
	if err != nil {
		return ""
	}
	if new(copier).fill(likeness, dir) != nil {
		s.incomplete = true
	}
	return likeness
}

func (s *scratch) remove() {
	if s.root != "" {
		_ = os.RemoveAll(s.root) // it follows no link
	}
}

// copier copies as many bytes and entries as it has left, and links the rest.
type copier struct {
	skip    string
	bytes   int64
	entries int
}

var errTooManyEntries = errors.New("the folder has too many entries")

// fill makes the empty folder to look like from. Files go before folders, since bots mostly write beside themselves.
func (c *copier) fill(to, from string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	} else if len(entries) > maxLinks {
		return errTooManyEntries
	}
	for _, folders := range []bool{false, true} {
		for _, entry := range entries {
			source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
			if entry.IsDir() != folders || entry.Name() == c.skip || c.copy(target, source, entry) {
				continue
			}
			if err := errors.Join(os.RemoveAll(target), os.Symlink(source, target)); err != nil {
				return err
			}
		}
	}
	return nil
}

// copy reports whether it has copied the entry. It copies no executable, which could not be started while a process
// that was forked meanwhile still had it open.
func (c *copier) copy(target, source string, entry fs.DirEntry) bool {
	c.entries--
	if c.entries < 0 {
		return false
	} else if entry.IsDir() {
		return !bundle.IsIgnored(source) && os.Mkdir(target, 0o700) == nil && c.fill(target, source) == nil
	}
	info, err := entry.Info()
	if err != nil || !info.Mode().IsRegular() || info.Size() > c.bytes || isExecutable(source) {
		return false
	}
	c.bytes -= info.Size()
	data, err := os.ReadFile(source)
	return err == nil && os.WriteFile(target, data, info.Mode().Perm()) == nil
}
