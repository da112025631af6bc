package journal

import (
	"encoding/json"
	"errors"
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
	kindClub      = 'c' // a club.Event or a contest.Event as JSON
)

// Entry is one message of the log.
type Entry struct {
	Position uint64
	data     []byte
	count    count
	// The other fields are set only in an entry that has been read back from the log.
	subject string
	Written time.Time
	// previous is the position of the tournament's entry before this one, or 0.
	previous uint64
	// copied means that a repair or a restore wrote the entry.
	copied bool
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

// readEvent calls visit with the entry's event, and does nothing if the entry holds pairs.
func (e Entry) readEvent(visit func(tournament.Event) error) error {
	err := e.checkKind(kindEvent, kindPairs)
	if err == nil && e.data[1] == kindEvent {
		var event tournament.Event
		if err = json.Unmarshal(e.data[2:], &event); err == nil {
			err = visit(event)
		} else if !json.Valid(e.data[2:]) { // valid JSON may be a later release's, which a repair must not drop
			err = paircodec.ErrMalformed
		}
	}
	return e.locate(err)
}

// readPairs calls visit with each of the entry's pairs, and does nothing if the entry holds an event.
func (e Entry) readPairs(visit pairVisitor) error {
	err := e.checkKind(kindEvent, kindPairs)
	if err == nil && e.data[1] == kindPairs {
		err = e.decodePairs(visit)
	}
	return e.locate(err)
}

// locate adds the entry's position to an error, and passes nil through.
func (e Entry) locate(err error) error {
	if errors.Is(err, paircodec.ErrMalformed) {
		return e.damage("entry %d of the log is unreadable", e.Position)
	} else if err != nil {
		return fmt.Errorf("entry %d of the log: %w", e.Position, err)
	}
	return nil
}

func (e Entry) decodePairs(visit pairVisitor) error {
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
