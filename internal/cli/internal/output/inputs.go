package output

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/input"
)

// CheckNotInput refuses to let a command write over a file that it reads, under any
// spelling of the path and through any link. label is the flag or argument that gave
// path. An input that is a directory stands for every file below it. "-" is stdout as
// the path and stdin as an input, and empty paths are passed over.
func CheckNotInput(label, path string, inputs ...string) error {
	written := statPath(path, os.Stdout)
	if written == nil || !written.Mode().IsRegular() {
		return nil // there is nothing to lose yet, or it is a device or a pipe
	}
	for _, name := range inputs {
		read := statPath(name, os.Stdin)
		switch {
		case read == nil: // whatever reads it reports that
		case os.SameFile(read, written):
			if name == "-" {
				name = "stdin"
			}
			return input.Errorf("%s %s would overwrite %s, which this command reads; name another file", label, path, name)
		case read.IsDir() && isBelow(path, read):
			return input.Errorf("%s %s would overwrite a file in %s, which this command reads; name another file", label, path, name)
		}
	}
	return nil
}

// StoreFiles returns the inputs of a command that opens a store: the store's own files
// in the data directory, and the credentials. Users may keep other files beside them.
func StoreFiles(dataDir string, access broker.Access) []string {
	return []string{
		filepath.Join(dataDir, "jetstream"), filepath.Join(dataDir, "format"), token.File(dataDir, token.Admin), token.File(dataDir, token.Worker),
		access.TokenFile, access.CredsFile, access.CAFile, access.CertFile, access.KeyFile,
	}
}

// statPath describes a file, or standard for "-". It returns nil if it cannot.
func statPath(path string, standard *os.File) (info fs.FileInfo) {
	if path == "-" {
		info, _ = standard.Stat()
	} else {
		info, _ = os.Stat(path)
	}
	return info
}

// isBelow reports whether the file that path leads to is in dir, at any depth.
func isBelow(path string, dir fs.FileInfo) bool {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	for err == nil && filepath.Dir(path) != path {
		path = filepath.Dir(path)
		if parent, err := os.Stat(path); err == nil && os.SameFile(parent, dir) {
			return true
		}
	}
	return false
}
