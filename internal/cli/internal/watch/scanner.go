package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/glob"
)

// A match that has been taken and has not changed for quietAfter is looked at only once in quietAfter, since a
// training run may leave very many files.
const quietAfter = 30 * time.Second

// scanner finds the matches of globs whose files have become whole. It polls, since a network file system sends no
// events for another machine's writes.
type scanner struct {
	dir      string
	patterns []string
	// settle is how long a match's files must stay unchanged.
	settle time.Duration
	// seen is by path, and nil before the first scan.
	seen map[string]*sighting
}

// sighting is what is known of a match.
type sighting struct {
	stamp
	// since is when the match was first seen with this stamp, and looked is when it was last seen.
	since, looked time.Time
	taken         bool
}

// stamp changes whenever a file, or anything in a folder, is written.
type stamp struct {
	files    int
	size     int64
	modified time.Time // the latest
}

// scan returns the paths of the matches that have become whole, or have changed and are whole again.
func (s *scanner) scan(now time.Time) (whole []string, err error) {
	before := s.seen
	s.seen = map[string]*sighting{}
	var writing openFiles
	for _, pattern := range s.patterns {
		matches, _, err := glob.Find(s.dir, pattern)
		if err != nil && !errors.Is(err, glob.ErrNoMatch) {
			return nil, err
		}
		for _, m := range matches {
			if s.seen[m.Path] != nil || isTemporary(m, pattern) {
				continue
			}
			seen := before[m.Path]
			if seen != nil && seen.taken && now.Sub(seen.since) > quietAfter && now.Sub(seen.looked) < quietAfter {
				s.seen[m.Path] = seen
				continue
			}
			files, current := list(ownPath(m, pattern))
			if seen == nil || seen.stamp != current {
				seen = &sighting{stamp: current, since: now}
				if before == nil && current.modified.Before(now) {
					seen.since = current.modified // what was there at the start need not wait
				}
			}
			s.seen[m.Path], seen.looked = seen, now
			if !seen.taken && current.size > 0 && now.Sub(seen.since) >= s.settle && looksWhole(files, &writing) {
				seen.taken, whole = true, append(whole, m.Path)
			}
		}
	}
	return whole, nil
}

// forget has a match returned again once it has settled anew.
func (s *scanner) forget(path string) { delete(s.seen, path) }

// ownPath returns the file or folder that must be whole before a match can play.
func ownPath(m glob.Match, pattern string) string {
	if glob.HasWildcard(filepath.Base(pattern)) {
		return m.Path
	}
	return m.Own
}

// list returns the files at or beneath a path, and their stamp. That is zero if any cannot be read.
func list(root string) (files []string, s stamp) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, stamp{}
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if path != root && entry.IsDir() && bundle.IsIgnored(path) {
			return filepath.SkipDir
		}
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			return err
		}
		files, s.files, s.size = append(files, path), s.files+1, s.size+info.Size()
		if info.ModTime().After(s.modified) {
			s.modified = info.ModTime()
		}
		return nil
	})
	if err != nil {
		return nil, stamp{}
	}
	return files, s
}
