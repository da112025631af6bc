package turn

import (
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Reply is a player's reply, which has yet to be checked against its turn.
type Reply struct {
	// ID is 0 if the reply has no id that a turn could have.
	ID uint64

	text                           string
	move, eval, depth, note, retry gjson.Result
}

// ParseReply reads a JSON object. Its error is a *protocol.Violation.
func ParseReply(data []byte) (Reply, error) {
	r := Reply{text: strings.TrimPrefix(string(data), "\ufeff")}
	object := gjson.Parse(r.text)
	if !object.IsObject() || !gjson.Valid(r.text) {
		return r, r.Violation("which is not a JSON object")
	}
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			r.ID = value.Uint()
		case "move":
			r.move = value
		case "eval":
			r.eval = value
		case "depth":
			r.depth = value
		case "note":
			r.note = value
		case "retry":
			r.retry = value
		}
		return true
	})
	return r, nil
}

// Violation returns the error for a reply that is wrong for the given reason.
func (r *Reply) Violation(why string) error { return &protocol.Violation{Reply: r.text, Why: why} }

// Answer returns the reply's move in position p. Its error is a *protocol.Retry or a *protocol.Violation. An eval
// or a depth that is no number is left out, as it would be harsh to lose a game for it.
func (r *Reply) Answer(p board.Position) (a protocol.Answer, err error) {
	if r.move.Type == gjson.Null {
		if r.retry.Type == gjson.Null || r.retry.Type == gjson.False {
			return a, r.Violation(`which has no "move"`)
		}
		return a, &protocol.Retry{Why: r.retry.String()}
	}
	var why string
	if a.Move, _, why = protocol.ParseMove(p, []byte(strings.TrimSpace(r.move.Str))); why != "" {
		return a, r.Violation(why)
	}
	if r.eval.Type == gjson.Number {
		a.Eval, a.HasEval = int16(math.Round(100*max(-64, min(64, r.eval.Num)))), true
	}
	if r.depth.Type == gjson.Number {
		a.Depth = uint8(max(0, min(float64(p.Empties()), r.depth.Num)))
	}
	a.Note = r.note.String()
	return a, nil
}
