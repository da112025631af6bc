// Package turn writes a request for a move as JSON, and reads the reply. A turn holds all that a player needs, so
// the same two objects serve JSON Lines, Python and HTTP.
package turn

import (
	"math/bits"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Takes is what a turn can tell a player.
var Takes = protocol.Takes{Depth: true, Nodes: true, MoveTime: true, Clock: true, Position: true}

// Reports is what a reply can give beside its move.
var Reports = protocol.Reports{Eval: true, Depth: true}

// Append appends the turn to out as a JSON object, on one line and without a line end.
func Append(out []byte, id uint64, t protocol.Turn) []byte {
	out = strconv.AppendUint(append(out, `{"id":`...), id, 10)
	out = append(append(out, `,"position":"`...), t.Position.String()...)
	out = append(append(out, `","start":"`...), t.Start.String()...)
	out = append(out, `","moves":"`...)
	for _, move := range t.Moves {
		out = append(out, move.String()...)
	}
	out = append(out, `","legal":[`...)
	for legal := t.Position.Moves(); legal != 0; legal &= legal - 1 {
		out = append(append(append(out, '"'), board.Square(bits.TrailingZeros64(legal)).String()...), '"')
		if legal&(legal-1) != 0 {
			out = append(out, ',')
		}
	}
	out = appendLimit(append(out, `],"time_ms":`...), Milliseconds(t.MoveTime))
	out = appendLimit(append(out, `,"depth":`...), int64(t.Limit.Depth))
	out = appendLimit(append(out, `,"nodes":`...), t.Limit.Nodes)
	if t.Rules == board.AntiOthello {
		out = append(out, `,"rules":"anti-othello"`...)
	}
	if t.Limit.Clock > 0 {
		out = strconv.AppendInt(append(out, `,"clock_ms":`...), t.Left.Milliseconds(), 10)
		out = strconv.AppendInt(append(out, `,"increment_ms":`...), t.Limit.Increment.Milliseconds(), 10)
	}
	return append(strconv.AppendUint(append(out, `,"seed":`...), Seed(t.Seed), 10), '}')
}

// Seed cuts a game's seed to 31 bits, which any language can read.
func Seed(seed uint64) uint64 { return seed >> 33 }

// Milliseconds rounds down, but not to the 0 that stands for no limit.
func Milliseconds(d time.Duration) int64 {
	if d <= 0 {
		return 0
	}
	return max(1, d.Milliseconds())
}

func appendLimit(out []byte, limit int64) []byte {
	if limit <= 0 {
		return append(out, "null"...)
	}
	return strconv.AppendInt(out, limit, 10)
}
