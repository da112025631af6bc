package gamefile

import (
	"errors"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// LoadBook returns the content of a file for ReadBook, decoded if its format is text.
// Its errors leave out the path.
func LoadBook(path string, maxMiB int64) (string, error) {
	if f, err := chooseFormat(path, ""); err == nil && f.binary {
		data, err := textfile.OpenRaw(path, maxMiB)
		return string(data), err
	}
	text, err := textfile.Open(path, maxMiB)
	return text.Content, err
}

// BadRecord is a part of a book that cannot be read.
type BadRecord struct {
	Place int // the line, or the game's number in WTHOR and in a JSON array
	Cause string
	// In a line of moves, Column is where the mistake is, and Moves has those moves.
	Column int
	Moves  string
}

var errStop = errors.New("the visitor has stopped the reading")

// ReadBook reads a file of any format for its starts and moves. It calls visit with
// each game, and bad with each record that cannot be read, until either returns false.
// The extension of name chooses the format, but lines of moves may be in any file other than
// GGF, PGN and OBF. They are played from the start of rules. Names and results are as the file
// states them, unchecked. A suite's position comes as the moves that led to it, if the file has them.
func ReadBook(name, content string, rules board.Rules, visit func(*Game) bool, bad func(BadRecord) bool) {
	r := &fileReader{warningSummary: warningSummary{file: name}, path: "-", names: nameCache{}, lineRules: rules}
	r.accept = func(place int, g *Game, damage error) error {
		var more bool
		if inLine, ok := errors.AsType[*lineError](damage); ok {
			more = bad(BadRecord{place, damage.Error(), inLine.column, inLine.moves})
		} else if damage != nil {
			more = bad(BadRecord{Place: place, Cause: damage.Error()})
		} else {
			g.Place = place
			if g.Origin != nil {
				g.Start, g.Moves = g.Origin.Start, g.Origin.Moves
			}
			more = visit(g)
		}
		if !more {
			return errStop
		}
		return nil
	}
	f, err := chooseFormat(name, "")
	read := readText
	if top := []byte(content[:min(len(content), maxTitleBytes)]); (err != nil || !f.strict) && r.beginsWithMoves(top) {
		read = readTranscripts
	} else if err == nil {
		read = f.read
	}
	if err := read(r, strings.NewReader(content)); err != nil && !errors.Is(err, errStop) {
		bad(BadRecord{Place: 1, Cause: err.Error()})
	}
}
