// Package paircodec encodes a pair of games in the bytes that workers send and the log stores.
package paircodec

import (
	"cmp"
	"encoding/binary"
	"errors"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// ErrMalformed means that bytes are cut short or are not in the expected format.
var ErrMalformed = errors.New("malformed message")

// The high bits of a game's first byte say which optional parts follow. The low bits are its termination.
const (
	hasExtension = 0x08 << iota
	hasTimes
	hasEvaluations
	hasEvidence
	hasTimeScale
)

// Append encodes a pair, at about 70 bytes a game and a few for each timed
// move. The log stores this form; docs/architecture.md gives its layout.
func Append(data []byte, p *referee.Pair) []byte { return appendPair(data, p, true) }

// AppendUntagged is Append without the tagged fields, which a coordinator of store format 3 takes for malformed.
func AppendUntagged(data []byte, p *referee.Pair) []byte { return appendPair(data, p, false) }

func appendPair(data []byte, p *referee.Pair, tagged bool) []byte {
	data = binary.LittleEndian.AppendUint64(data, uint64(p.Key))
	data = binary.AppendUvarint(data, uint64(p.Rep))
	data = append(data, byte(p.OpeningPlies))
	for i := range p.Games {
		g := &p.Games[i]
		var fields []byte
		if tagged {
			fields = encodeTagged(g)
		}
		data = appendGame(data, g, g.Notes[min(p.OpeningPlies, g.Plies):g.Plies], fields)
	}
	return data
}

func partsOf(g *referee.Game, notes []referee.Note, fields []byte) (parts byte) {
	for _, note := range notes {
		if note.Micros != 0 {
			parts |= hasTimes
		}
		if note.Evaluated || note.Depth != 0 {
			parts |= hasEvaluations
		}
	}
	if g.Evidence != (referee.Evidence{}) {
		parts |= hasEvidence
	}
	if g.TimeScale != 0 {
		parts |= hasTimeScale
	}
	// A game that needs no extension has the bytes of format 3, which a coordinator of that format can still take.
	if fields != nil || !g.ResultFollowsMargin() {
		parts |= hasExtension
	}
	return parts
}

func appendGame(data []byte, g *referee.Game, notes []referee.Note, fields []byte) []byte {
	parts := partsOf(g, notes, fields)
	data = append(data, parts|byte(g.Termination), byte(g.Margin), byte(g.Plies))
	for _, move := range g.Moves() {
		data = append(data, byte(move))
	}
	data = binary.AppendUvarint(data, uint64(g.Think[board.Black]))
	data = binary.AppendUvarint(data, uint64(g.Think[board.White]))
	if g.Termination.GivenUp() {
		data = binary.AppendUvarint(data, uint64(g.Watchdog))
		data = AppendField(data, []byte(g.Cause))
	}
	for i := 0; parts&hasTimes != 0 && i < len(notes); i++ {
		data = binary.AppendUvarint(data, uint64(notes[i].Micros))
	}
	for i := 0; parts&hasEvaluations != 0 && i < len(notes); i++ {
		if v := notes[i].Evaluation; v.Evaluated {
			data = binary.LittleEndian.AppendUint16(append(data, v.Depth<<1|1), uint16(v.Eval))
		} else {
			data = append(data, v.Depth<<1)
		}
	}
	if parts&hasEvidence != 0 {
		data = AppendField(AppendField(data, []byte(g.Evidence.Dialogue)), []byte(g.Evidence.Stderr))
	}
	if parts&hasTimeScale != 0 {
		data = binary.AppendUvarint(data, uint64(g.TimeScale))
	}
	if parts&hasExtension != 0 {
		data = AppendField(append(data, byte(cmp.Or(g.Result, referee.ResultOf(g.Margin)))), fields)
	}
	return data
}

// Each calls visit with each pair in data, and with that pair's bytes. It reuses one Pair, so visit must not keep
// the pointer.
func Each(data []byte, visit func(p *referee.Pair, encoded []byte) error) error {
	var p referee.Pair
	for len(data) > 0 {
		r := reader{rest: data}
		r.pair(&p)
		if r.failed {
			return ErrMalformed
		}
		if err := visit(&p, data[:len(data)-len(r.rest)]); err != nil {
			return err
		}
		data = r.rest
	}
	return nil
}

// AppendField appends the field's length and then the field.
func AppendField(data, field []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

// CutField returns the first field that AppendField wrote, and the bytes after it.
func CutField(data []byte) (field, rest []byte, err error) {
	r := reader{rest: data}
	field = r.take(r.number())
	if r.failed {
		return nil, nil, ErrMalformed
	}
	return field, r.rest, nil
}

// reader decodes bytes in order. After a failure it sets failed and reads nothing more, so callers check once.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int64) []byte {
	if r.failed || n > int64(len(r.rest)) {
		r.failed = true
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) number() int64 {
	value, size := binary.Uvarint(r.rest)
	if r.failed || size <= 0 || value >= 1<<56 {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return int64(value)
}

func (r *reader) pair(p *referee.Pair) {
	key, rep, plies := r.take(8), r.number(), r.take(1)
	if r.failed {
		return
	}
	p.Key, p.Rep, p.OpeningPlies = spec.Key(binary.LittleEndian.Uint64(key)), rep, int(plies[0])
	r.game(&p.Games[0], p.OpeningPlies)
	r.game(&p.Games[1], p.OpeningPlies)
}

func (r *reader) text(maxLength int) string {
	text := r.take(r.number())
	r.failed = r.failed || len(text) > maxLength
	return string(text)
}

func (r *reader) evaluation() (v referee.Evaluation) {
	if head := r.take(1); !r.failed {
		v.Depth, v.Evaluated = head[0]>>1, head[0]&1 != 0
	}
	if v.Evaluated {
		if eval := r.take(2); !r.failed {
			v.Eval = int16(binary.LittleEndian.Uint16(eval))
		}
	}
	return v
}

func (r *reader) game(g *referee.Game, opening int) {
	head := r.take(3)
	if r.failed || head[0]%hasExtension >= byte(referee.Terminations) || int(head[2]) > len(g.Squares) {
		r.failed = true
		return
	}
	*g = referee.Game{}
	g.Termination, g.Margin, g.Plies = referee.Termination(head[0]%hasExtension), int(int8(head[1])), int(head[2])
	g.Result = referee.ResultOf(g.Margin)
	for i, move := range r.take(int64(g.Plies)) {
		g.Squares[i&63] = board.Square(move)
	}
	g.Think[board.Black] = time.Duration(r.number())
	g.Think[board.White] = time.Duration(r.number())
	if g.Termination.GivenUp() {
		g.Watchdog, g.Cause = time.Duration(r.number()), r.text(referee.MaxCause)
	}
	for i := opening; head[0]&hasTimes != 0 && i < g.Plies; i++ {
		g.Notes[i].Micros = uint32(r.number())
	}
	for i := opening; head[0]&hasEvaluations != 0 && i < g.Plies; i++ {
		g.Notes[i].Evaluation = r.evaluation()
	}
	if head[0]&hasEvidence != 0 {
		g.Evidence = referee.Evidence{Dialogue: r.text(referee.MaxEvidence), Stderr: r.text(referee.MaxEvidence)}
	}
	if head[0]&hasTimeScale != 0 {
		g.TimeScale = int(r.number())
	}
	if head[0]&hasExtension != 0 {
		r.extension(g, opening)
	}
}
