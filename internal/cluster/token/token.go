// Package token keeps secret tokens in files, which can be replaced while Outflank runs, and the hashes of named tokens.
package token

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// The shared tokens, each with a file in a data directory.
const (
	Admin  = "admin"
	Worker = "worker"
)

// File is where a data directory keeps a role's token.
func File(dir, role string) string { return filepath.Join(dir, role+".token") }

// Renew makes a role's token, in place of any that it had.
func Renew(dir, role string) error { return write(File(dir, role)) }

func write(path string) error {
	return textfile.Replace(path, 0o600, func(w io.Writer) error {
		_, err := io.WriteString(w, rand.Text()+"\n")
		return err
	})
}

// Read returns the secret in a file, or "" if the file is empty.
func Read(path string) (string, error) {
	text, err := textfile.Open(path, 1)
	return strings.TrimSpace(text.Content), err
}

// Ensure writes a new token to the file unless it has one.
func Ensure(path string) error {
	token, err := Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return input.Errorf("cannot read %s: %v", path, err)
	} else if token != "" {
		return nil
	} else if err := write(path); err != nil {
		return input.Errorf("%v", err)
	}
	return nil
}

// Watch calls Ensure, and returns a function that reads the file anew at each
// call. That function returns "" if the file has gone.
func Watch(path string) (func() string, error) {
	return func() string {
		token, _ := Read(path)
		return token
	}, Ensure(path)
}
