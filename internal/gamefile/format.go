package gamefile

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Extensions lists the formats that are read and written, for a user to see.
const Extensions = ".jsonl, .csv, .tsv, .txt, .ggf, .pgn or .wtb"

// ReadOnlyExtensions lists the formats that are only read.
const ReadOnlyExtensions = ".json, .sgf, .gam, .obf or .pos"

// format is a file format, with its reader and writer.
type format struct {
	names  []string // the usual extension, then its synonyms
	binary bool
	strict bool      // a book with this extension is never read as lines of moves
	spaces spaceRule // nil if every no-break space becomes a space
	read   func(*fileReader, io.Reader) error
	write  func(*fileWriter, Source) error // nil for a format that can only be read
}

var formats = []format{
	{names: []string{"jsonl", "ndjson"}, read: readJSONL, write: writeJSONL, spaces: jsonNames},
	{names: []string{"json"}, read: readJSON, spaces: jsonNames},
	{names: []string{"csv"}, read: readTable, write: writeTable(','), spaces: tableNames},
	{names: []string{"tsv", "tab"}, read: readTable, write: writeTable('\t'), spaces: tableNames},
	{names: []string{"txt", "transcript", "transcripts"}, read: readText, write: writeTranscripts, spaces: tableNames},
	{names: []string{"ggf"}, read: readRecords(record.ReadGGF), write: writeRecords(ggfFormat, record.AppendGGF), spaces: ggfNames, strict: true},
	{names: []string{"pgn"}, read: readRecords(record.ReadPGN), write: writeRecords(pgnFormat, record.AppendPGN), spaces: pgnNames, strict: true},
	{names: []string{"wtb", "wthor"}, read: readWTHOR, write: writeWTHOR, binary: true},
	{names: []string{"obf"}, read: readRecords(record.ReadOBF), strict: true},
	{names: []string{"pos"}, read: readRecords(record.ReadOBF)},
	{names: []string{"sgf"}, read: readRecords(record.ReadSGF)},
	{names: []string{"gam"}, read: readTranscripts},
}

// checkRules returns an error if games under the rules cannot be written in the format. WTHOR's score is
// Black's discs, so every reader would give a game of anti-othello to its loser.
func (f *format) checkRules(path string, rules board.Rules) error {
	if rules == board.AntiOthello && f.names[0] == "wtb" {
		return input.Errorf("%s: WTHOR cannot hold games of anti-othello; use a name ending in .jsonl, .csv, .ggf or .pgn", path)
	}
	return nil
}

// chooseFormat returns the format called name or, if name is empty, the format of the
// path's extension. The path "-" defaults to JSON Lines.
func chooseFormat(path, name string) (*format, error) {
	key := name
	if name == "" {
		key = filepath.Ext(path)
		if path == "-" {
			key = "jsonl"
		}
	}
	key = strings.ToLower(strings.TrimPrefix(key, "."))
	if at := slices.IndexFunc(formats, func(f format) bool { return slices.Contains(f.names, key) }); at >= 0 {
		return &formats[at], nil
	}
	if name != "" {
		return nil, input.Errorf("unknown format %q; use %s", name, strings.ReplaceAll(Extensions, ".", ""))
	}
	return nil, input.Errorf("%s: the extension chooses the format; use a name ending in %s", path, Extensions)
}
