package gamefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// Options says how to read a file.
type Options struct {
	Format  string    // default: the path's extension, or jsonl for Stdin
	Stdin   io.Reader // read when the path is "-"
	SkipBad bool      // count damaged records in a warning, and go on
	// ResultsOnly lets a reader leave out, unchecked, all but the players, the
	// pair, the stated rules, the result, the margin and the termination. Start
	// and Moves then mean nothing.
	ResultsOnly bool
}

// Read calls visit with each game of a file. The Game is reused, but its
// strings may be kept. An error from visit is returned as it is, and any other
// is an input.Errorf error that names its place.
//
// Names come trimmed and in Unicode's composed form, and are empty if unknown.
// A game that is over on the board has a result and a margin even if the file
// states none. Games without a result are visited, and counted in a warning.
func Read(path string, o Options, visit func(*Game) error) (warnings []string, err error) {
	f, err := chooseFormat(path, o.Format)
	if err != nil {
		return nil, err
	}
	r := &fileReader{Options: o, warningSummary: warningSummary{file: "stdin", unit: "line"}, path: path, visit: visit, names: nameCache{}}
	r.accept = r.acceptInOrder
	in := o.Stdin
	if path != "-" {
		r.file = path
		file, err := os.Open(path)
		if err != nil {
			return nil, r.unreadable(err)
		}
		defer file.Close()
		in = file
	} else if in == nil {
		return nil, input.Errorf("stdin cannot be read here; name a file")
	}
	if f.binary {
		err = f.read(r, in)
	} else {
		err = r.readDecoded(f, in)
	}
	if err == nil {
		err = r.releaseHeld()
	}
	if err == nil && r.place == 0 {
		r.warnAboutFile("it holds no games")
	}
	return r.warningLines(), err
}

// fileReader is the state of one call of Read or ReadBook.
type fileReader struct {
	Options
	warningSummary
	path  string
	visit func(*Game) error
	names nameCache
	order scoreOrder
	// accept takes each record, or the reason why it cannot be parsed.
	accept func(place int, g *Game, damage error) error
	// lineRules are the rules of lines of moves, or empty if their first move tells.
	lineRules board.Rules
}

// readDecoded reads a text format, after decoding the file to UTF-8 and refusing one
// that is not text.
func (r *fileReader) readDecoded(f *format, in io.Reader) error {
	decoder := textfile.NewDecoder(in)
	if f.spaces != nil {
		decoder.Spaces = f.spaces()
	}
	text := bufio.NewReaderSize(decoder, maxRecordBytes)
	start, _ := text.Peek(64) // the next read meets any error again
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return input.Errorf("%s: this is a workbook or a zip archive; save the sheet as CSV, or unpack it", r.file)
	case bytes.HasPrefix(start, []byte("\x1f‹")): // gzip's magic number, decoded as Windows-1252
		return input.Errorf("%s: this is compressed with gzip; unpack it, or pipe it in as -", r.file)
	case bytes.IndexByte(start, 0) >= 0:
		return r.unreadable(textfile.ErrBinary)
	}
	err := f.read(r, text)
	if decoder.GuessedLine > 0 {
		r.warnAboutFile("line %d is not UTF-8 and was read as Windows-1252; if names look wrong, save the file as UTF-8", decoder.GuessedLine)
	}
	return err
}

// deliver passes on the game at a place in the file. If the record could not be parsed,
// damage says why.
func (r *fileReader) deliver(place int, g *Game, damage error) error {
	r.place = place
	return r.accept(place, g, damage)
}

// acceptGame completes a game and visits it. On damage it fails or, under SkipBad, warns.
func (r *fileReader) acceptGame(place int, g *Game, damage error) error {
	r.place = place
	if damage == nil {
		g.Place, damage = place, r.completeGame(g)
	}
	switch {
	case damage == nil:
		return r.visit(g)
	case r.SkipBad:
		r.warnWithDetail("skipped what cannot be read", ": "+damage.Error())
		return nil
	}
	where := fmt.Sprintf("%s:%d", r.file, place)
	if r.unit != "line" {
		where = fmt.Sprintf("%s: %s %d", r.file, r.unit, place)
	}
	return input.Errorf("%s: %v\n--skip-bad leaves out such records and reads the rest.", where, damage)
}

// unreadable wraps an error that concerns the whole file, not one record.
func (r *fileReader) unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return input.Errorf("cannot read %s: %v", r.file, err)
}
