package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/version"
)

// Every entry starts with the format's version and its kind.
const (
	formatVersion = version.StoreFormat
	kindEvent     = 'e' // a tournament.Event as JSON
	kindPairs     = 'p' // any number of: a worker's name, then its pairs
	kindClub      = 'c' // a club.Event as JSON
)

// Entry is one message of the log.
type Entry struct {
	Position uint64
	data     []byte
	// These are only set in one that has been read.
	subject string
	Written time.Time
}

func encodeEvent(e tournament.Event) ([]byte, error) {
	data, err := json.Marshal(e)
	return append([]byte{formatVersion, kindEvent}, data...), err
}

type pairVisitor func(from scoring.Origin, p *referee.Pair, encoded []byte)

func (e Entry) checkKind(kinds ...byte) error {
	if len(e.data) < 2 {
		return paircodec.ErrMalformed
	} else if e.data[0] < 1 || e.data[0] > formatVersion || !slices.Contains(kinds, e.data[1]) {
		return fmt.Errorf("it has format %d%c, and this build reads up to format %d; use a later Outflank", e.data[0], e.data[1], formatVersion)
	}
	return nil
}

// read calls event once or pair for each pair, whichever the entry holds.
// Either may be nil.
func (e Entry) read(event func(tournament.Event) error, pair pairVisitor) error {
	err := e.checkKind(kindEvent, kindPairs)
	switch {
	case err != nil:
	case e.data[1] == kindEvent && event != nil:
		var decoded tournament.Event
		if err = json.Unmarshal(e.data[2:], &decoded); err == nil {
			err = event(decoded)
		}
	case e.data[1] == kindPairs && pair != nil:
		err = e.readPairs(pair)
	}
	if err != nil {
		return fmt.Errorf("entry %d of the log: %w", e.Position, err)
	}
	return nil
}

func (e Entry) readPairs(visit pairVisitor) error {
	for data := e.data[2:]; len(data) > 0; {
		worker, rest, err := paircodec.CutField(data)
		if err != nil {
			return err
		}
		var pairs []byte
		if pairs, data, err = paircodec.CutField(rest); err != nil {
			return err
		}
		from := scoring.Origin{Worker: string(worker), Position: e.Position}
		err = paircodec.Each(pairs, func(p *referee.Pair, encoded []byte) error {
			visit(from, p, encoded)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
