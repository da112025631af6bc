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
//
// A new file gets mode, less the umask. A replaced file keeps its own mode, except that
// other users get no more access than mode allows, so that a secret stays private.
func Replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	f, target, err := create(path, mode)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(f, 1<<16)
	err = write(buffer)
	if err == nil {
		err = buffer.Flush()
	}
	if target == "" {
		return errors.Join(err, f.Close())
	}
	if err == nil {
		err = f.Sync()
	}
	err = errors.Join(err, f.Close())
	if err == nil {
		err = os.Rename(f.Name(), target)
	}
	removeTempFiles(target)
	return err
}

func tempPrefix(target string) string {
	return fmt.Sprintf(".outflank-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(target))))
}

// removeTempFiles removes target's temporary files, including any that a killed
// process left. It only tidies, so it ignores errors.
func removeTempFiles(target string) {
	entries, _ := os.ReadDir(filepath.Dir(target))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix(target)) {
			_ = os.Remove(filepath.Join(filepath.Dir(target), entry.Name()))
		}
	}
}

// CanReplace returns the error that would stop Replace from starting, so that a
// command can fail before it does its work.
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

// create opens a temporary file beside path, and returns the name to rename it to. For
// a device or pipe it opens path itself, and target is empty.
func create(path string, mode fs.FileMode) (f *os.File, target string, err error) {
	if isStream(path) {
		f, err = os.OpenFile(path, os.O_WRONLY, 0)
	} else if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		err = errors.New("it is a directory")
	} else {
		target, err = filepath.EvalSymlinks(path)
		if err != nil {
			target = path
		}
		f, err = createBeside(target, mode)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	return f, target, nil
}

// createBeside creates the temporary file that is to replace target.
func createBeside(target string, mode fs.FileMode) (*os.File, error) {
	name := filepath.Join(filepath.Dir(target), tempPrefix(target)+rand.Text())
	old, err := os.Stat(target)
	if err != nil {
		return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		copyOwner(f, old)
		_ = f.Chmod(old.Mode().Perm() & (mode | 0o711)) // some file systems have no modes
	}
	return f, err
}
