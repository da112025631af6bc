package broker

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// The format is in a file, because NATS changes a directory merely by starting on it.
const formatFile = "format"

// HasStore reports whether dir has been used as a data directory.
func HasStore(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, server.JetStreamStoreDir))
	return err == nil
}

// checkFormat reports whether the directory is marked with this release's format already.
func checkFormat(dir string) (current bool, err error) {
	text, _ := readSecret(filepath.Join(dir, formatFile)) // an early one has no such file
	return text == strconv.Itoa(wire.StoreFormat), wire.CheckFormat("the data directory "+dir, text)
}

func markFormat(dir string) error {
	return textfile.Replace(filepath.Join(dir, formatFile), 0o644, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, wire.StoreFormat)
		return err
	})
}
