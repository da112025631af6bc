package opening

import (
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// A finished game of a GGF or PGN file gives this many plies, unless the config says otherwise.
const wholeGamePlies = 8

var recordReaders = map[string]func(io.Reader) iter.Seq2[*record.Game, error]{".obf": record.ReadOBF, ".ggf": record.ReadGGF, ".pgn": record.ReadPGN}

// ParseFile reads a book in the format of the name's extension, or else as
// transcripts. Unless plies is 0 it keeps only so many of each opening.
func ParseFile(rules board.Rules, name, text string, plies int) Parsed {
	p := &parser{Parsed: Parsed{Book: new(Book)}, rules: rules, plies: plies, seen: positionSet{}}
	if read := recordReaders[strings.ToLower(filepath.Ext(name))]; read != nil {
		p.readRecords(read(strings.NewReader(text)))
	} else {
		p.readTranscripts(text)
	}
	if p.Book.Len() == 0 && len(p.Mistakes) == 0 {
		p.Mistakes = []Mistake{{1, 1, "the file holds no openings; write one a line, such as f5d6c3"}}
	}
	return p.Parsed
}

func (p *parser) readRecords(games iter.Seq2[*record.Game, error]) {
	for g, err := range games {
		more := false
		if bad, ok := errors.AsType[*record.Error](err); ok {
			more = p.addMistake(Mistake{bad.Place, 0, bad.Cause + "; correct or remove the record"})
		} else if err != nil {
			p.addMistake(Mistake{1, 0, err.Error()})
		} else {
			if p.plies == 0 && len(g.Moves) > wholeGamePlies && (g.HasResult || g.End().Over()) {
				g.Moves = g.Moves[:wholeGamePlies]
				p.Shortened++
			}
			more = p.addOpening(g.Place, g.Start, g.Moves)
		}
		if !more {
			return
		}
	}
}
