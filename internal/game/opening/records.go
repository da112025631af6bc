package opening

import (
	"errors"
	"io"
	"iter"

	"github.com/outflank-reversi/outflank/engine/record"
)

// wholeGamePlies is how many plies of a finished game in a GGF or PGN file make its opening, unless the config
// sets plies.
const wholeGamePlies = 8

var recordReaders = map[string]func(io.Reader) iter.Seq2[*record.Game, error]{".obf": record.ReadOBF, ".ggf": record.ReadGGF, ".pgn": record.ReadPGN}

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
