package wire

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/spec"
)

// ErrMalformed marks bytes that are not what they should be.
var ErrMalformed = errors.New("malformed message")

// AppendPair encodes a pair, at about 70 bytes a game. The log stores this
// form; docs/architecture.md gives its layout.
func AppendPair(data []byte, p *referee.Pair) []byte {
	data = binary.LittleEndian.AppendUint64(data, uint64(p.Key))
	data = binary.AppendUvarint(data, uint64(p.Rep))
	data = append(data, byte(p.OpeningPlies))
	for i := range p.Games {
		g := &p.Games[i]
		data = append(data, byte(g.Termination), byte(g.Margin), byte(g.Plies))
		for _, move := range g.Moves() {
			data = append(data, byte(move))
		}
		data = binary.AppendUvarint(data, uint64(g.Think[board.Black]))
		data = binary.AppendUvarint(data, uint64(g.Think[board.White]))
		if g.Termination != referee.Normal {
			data = binary.AppendUvarint(data, uint64(g.Watchdog))
			data = AppendField(data, []byte(g.Cause))
		}
	}
	return data
}

// EachPair decodes pairs into one reused value, and passes each on with the
// bytes it came from.
func EachPair(data []byte, visit func(p *referee.Pair, encoded []byte) error) error {
	var p referee.Pair
	for len(data) > 0 {
		r := reader{rest: data}
		r.pair(&p)
		if r.bad {
			return ErrMalformed
		}
		if err := visit(&p, data[:len(data)-len(r.rest)]); err != nil {
			return err
		}
		data = r.rest
	}
	return nil
}

// AppendField adds bytes after their length.
func AppendField(data, field []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

// CutField reverses AppendField.
func CutField(data []byte) (field, rest []byte, err error) {
	r := reader{rest: data}
	if field = r.take(r.number()); r.bad {
		return nil, nil, ErrMalformed
	}
	return field, r.rest, nil
}

// reader remembers that it ran out, so that callers check once.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) take(n int64) []byte {
	if r.bad = r.bad || n > int64(len(r.rest)); r.bad {
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) number() int64 {
	value, size := binary.Uvarint(r.rest)
	if r.bad = r.bad || size <= 0 || value >= 1<<56; r.bad {
		return 0
	}
	r.rest = r.rest[size:]
	return int64(value)
}

func (r *reader) pair(p *referee.Pair) {
	key, rep, plies := r.take(8), r.number(), r.take(1)
	if r.bad {
		return
	}
	p.Key, p.Rep, p.OpeningPlies = spec.Key(binary.LittleEndian.Uint64(key)), rep, int(plies[0])
	r.game(&p.Games[0])
	r.game(&p.Games[1])
}

func (r *reader) game(g *referee.Game) {
	head := r.take(3)
	if r.bad = r.bad || head[0] >= byte(referee.Terminations) || int(head[2]) > len(g.Squares); r.bad {
		return
	}
	*g = referee.Game{Termination: referee.Termination(head[0]), Margin: int(int8(head[1])), Plies: int(head[2])}
	for i, move := range r.take(int64(g.Plies)) {
		g.Squares[i&63] = board.Square(move)
	}
	g.Think[board.Black] = time.Duration(r.number())
	g.Think[board.White] = time.Duration(r.number())
	if g.Termination != referee.Normal {
		g.Watchdog = time.Duration(r.number())
		cause := r.take(r.number())
		r.bad = r.bad || len(cause) > referee.MaxCause
		g.Cause = string(cause)
	}
}
