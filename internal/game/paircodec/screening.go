package paircodec

import (
	"encoding/binary"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
)

const (
	// exactBit marks a difference's move if its values are solved.
	exactBit = 0x80
	// maxTurns bounds any count of a game's turns.
	maxTurns = 64
	// maxScreenTime bounds a game's asking and judging, so that a run's sums cannot overflow soon.
	maxScreenTime = 1000 * time.Hour
)

func encodeScreening(g *referee.Game) (field []byte) {
	s := g.Screening
	if s == nil {
		return nil
	}
	field = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(field, s.Start.Mover), s.Start.Other)
	field = append(field, byte(s.Start.Turn))
	field = binary.AppendUvarint(binary.AppendUvarint(field, uint64(s.Asking)), uint64(s.Judging))
	for colour, fault := range s.Faults {
		field = append(field, byte(s.Repeats[colour].Asked), byte(s.Repeats[colour].Changed), byte(fault.Termination))
		if fault.Termination != referee.Normal {
			field = AppendField(binary.AppendUvarint(append(field, byte(fault.Ply)), uint64(fault.Watchdog)), []byte(fault.Cause))
		}
	}
	for _, d := range s.Differences {
		move := byte(d.Move)
		if d.Exact {
			move |= exactBit
		}
		field = append(field, byte(d.Ply), move)
		field = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(field, uint16(d.Values[0])), uint16(d.Values[1]))
	}
	return field
}

func decodeScreening(r *reader, g *referee.Game, _ int) {
	start := r.take(17)
	if r.failed = r.failed || start[16] > 1; r.failed {
		return
	}
	s := &referee.Screening{Asking: time.Duration(r.number()), Judging: time.Duration(r.number())}
	s.Start = board.Position{Mover: binary.LittleEndian.Uint64(start), Other: binary.LittleEndian.Uint64(start[8:]), Turn: board.Colour(start[16])}
	for colour := range s.Faults {
		s.Repeats[colour] = referee.Repeats{Asked: r.upTo(maxTurns), Changed: r.upTo(maxTurns)}
		if how := referee.Termination(r.upTo(int64(referee.Resign))); how != referee.Normal {
			s.Faults[colour] = referee.AskFault{Termination: how, Ply: int(r.upTo(maxTurns)), Watchdog: time.Duration(r.number()), Cause: r.text(referee.MaxCause)}
		}
		r.failed = r.failed || s.Repeats[colour].Changed > s.Repeats[colour].Asked
	}
	value := func(data []byte) screen.Centidiscs { return screen.Centidiscs(int16(binary.LittleEndian.Uint16(data))) }
	for len(r.rest) > 0 && !r.failed {
		d := r.take(6)
		if r.failed = r.failed || int(d[0]) >= g.Plies || d[1]&^exactBit >= 64 || len(s.Differences) == maxTurns; !r.failed {
			s.Differences = append(s.Differences, referee.Difference{
				Ply: int(d[0]), Move: board.Square(d[1] &^ exactBit), Exact: d[1]&exactBit != 0, Values: [2]screen.Centidiscs{value(d[2:]), value(d[4:])},
			})
		}
	}
	g.Screening, r.failed = s, r.failed || max(s.Asking, s.Judging) > maxScreenTime
}

// upTo reads a number, and fails if it is above most.
func (r *reader) upTo(most int64) int64 {
	n := r.number()
	r.failed = r.failed || n > most
	return n
}
