package broker

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// Roles, each with a token file in a data directory.
const (
	Admin  = "admin"
	Worker = "worker"
)

// TokenFile is where a data directory keeps a role's token.
func TokenFile(dir, role string) string { return filepath.Join(dir, role+".token") }

// NewToken makes a role's token, in place of any that it had.
func NewToken(dir, role string) error { return writeToken(TokenFile(dir, role)) }

func writeToken(path string) error {
	return textfile.Replace(path, 0o600, func(w io.Writer) error {
		_, err := io.WriteString(w, rand.Text()+"\n")
		return err
	})
}

// readSecret gives "" for an empty file.
func readSecret(path string) (string, error) {
	text, err := textfile.Open(path, 1)
	return strings.TrimSpace(text.Content), err
}

func ensureToken(path string) error {
	token, err := readSecret(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return wire.BadInput("cannot read %s: %v", path, err)
	} else if token != "" {
		return nil
	} else if err := writeToken(path); err != nil {
		return wire.BadInput("%v", err)
	}
	return nil
}

// KeepToken makes a token's file if need be. The function that it gives reads
// that anew each time, so that it can be replaced, and gives "" if it has gone.
func KeepToken(path string) (func() string, error) {
	return func() string {
		token, _ := readSecret(path)
		return token
	}, ensureToken(path)
}
