package textfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Replace writes a file whole or not at all, so that a failure or a kill
// leaves the old one in place. A device or pipe is written directly.
func Replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	f, target, err := create(path, mode)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(f, 1<<16)
	if err = write(buffer); err == nil {
		err = buffer.Flush()
	}
	if target == "" {
		return errors.Join(err, f.Close())
	}
	if err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), target)
	}
	removeDrafts(target)
	return err
}

func draftPrefix(target string) string {
	return fmt.Sprintf(".outflank-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(target))))
}

// removeDrafts also takes those that a killed process left. It is only tidying.
func removeDrafts(target string) {
	entries, _ := os.ReadDir(filepath.Dir(target))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix(target)) {
			_ = os.Remove(filepath.Join(filepath.Dir(target), entry.Name()))
		}
	}
}

// CanReplace finds out beforehand whether Replace could begin.
func CanReplace(path string) error {
	if isStream(path) {
		return nil
	}
	f, _, err := create(path, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// create opens the file to write, and gives the name that it should then get.
func create(path string, mode fs.FileMode) (f *os.File, target string, err error) {
	if isStream(path) {
		f, err = os.OpenFile(path, os.O_WRONLY, 0)
	} else if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		err = errors.New("it is a directory")
	} else {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			target = path
		}
		f, err = os.OpenFile(filepath.Join(filepath.Dir(target), draftPrefix(target)+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot write %s: %w", path, bare(err))
	}
	return f, target, nil
}
