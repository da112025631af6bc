// Package datadir locks a data directory and records its store format.
package datadir

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/version"
)

// The format is in a file, because NATS changes a directory merely by starting on it.
const formatFile = "format"

// InUse is the error of Lock for a directory that another process has locked.
type InUse struct{ error }

func (e InUse) Unwrap() error { return e.error }

// Lock creates dir if need be, and keeps other processes out of it until unlock is called. It refuses a later format.
func Lock(dir string) (unlock func(), err error) {
	if err := version.CheckFormat("the data directory "+dir, readFormat(dir)); err != nil {
		return nil, input.Errorf("%v\nIf no later release has used it, %s is damaged; delete that file", err, filepath.Join(dir, formatFile))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, input.Errorf("cannot use the data directory: %v; choose another with --data", err)
	}
	// NATS has no lock of its own, and two servers on one store lose messages.
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, input.Errorf("cannot lock the data directory: %v; choose another with --data", err)
	} else if !locked {
		return nil, InUse{input.Errorf("the data directory %s is in use by another outflank process; wait for it, or choose another with --data\n"+
			"If that is a coordinator, reach it with --nats URL --token-file %s", dir, token.File(dir, token.Admin))}
	}
	return func() { _ = lock.Unlock() }, nil // the lock ends with the process in any case
}

// readFormat returns "" if the file is missing, as with the first release, or holds no number. The log has the
// format too, so a later store is still refused.
func readFormat(dir string) string {
	text, _ := textfile.Open(filepath.Join(dir, formatFile), 1)
	format := strings.TrimSpace(text.Content)
	if _, err := strconv.Atoi(format); err != nil {
		return ""
	}
	return format
}

// Upgrade marks a locked directory with this release's format, so that earlier releases refuse it.
func Upgrade(dir string) error {
	if readFormat(dir) == strconv.Itoa(version.StoreFormat) {
		return nil
	}
	return textfile.Replace(filepath.Join(dir, formatFile), 0o644, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, version.StoreFormat)
		return err
	})
}
