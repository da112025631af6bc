package gamefile

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/wire"
)

// format is a kind of file.
type format struct {
	names []string // its extension, then others that mean the same
	read  func(*reading, io.Reader) error
	write func(io.Writer, *remarks, Source) error
}

var formats = []format{
	{names: []string{"jsonl", "ndjson"}, read: readJSONL, write: writeJSONL},
}

// chooseFormat goes by the name if there is one, and else by the extension.
// A standard stream is JSON Lines.
func chooseFormat(path, name string) (*format, error) {
	key := name
	if name == "" {
		if key = filepath.Ext(path); path == "-" {
			key = "jsonl"
		}
	}
	key = strings.ToLower(strings.TrimPrefix(key, "."))
	if at := slices.IndexFunc(formats, func(f format) bool { return slices.Contains(f.names, key) }); at >= 0 {
		return &formats[at], nil
	}
	if name != "" {
		return nil, wire.BadInput("unknown format %q; use jsonl", name)
	}
	return nil, wire.BadInput("%s: the extension chooses the format; use a name ending in .jsonl", path)
}
