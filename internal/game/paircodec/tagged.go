package paircodec

import (
	"encoding/binary"

	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// maxFields bounds the bytes of a game's tagged fields, so that a pair always fits in what is left of a job's result.
const maxFields = 64 << 10

// taggedField is a fact about a game that a reader can skip and still get the result and the moves right.
type taggedField struct {
	tag byte // stored, and so never reused; below 128
	// encode returns the field's bytes, or nil if the game has nothing for it. All fields together must fit maxFields.
	encode func(g *referee.Game) []byte
	// decode reads the field's bytes from r, and sets r.failed if they are bad. The rest of g has been read.
	decode func(r *reader, g *referee.Game, openingPlies int)
}

// taggedFields has every tag in use. docs/architecture.md lists them.
var taggedFields = [...]taggedField{
	{1, encodeComments, decodeComments},
	{2, encodeUsage, decodeUsage},
	{3, encodeScreening, decodeScreening},
	{4, encodeLogs, decodeLogs},
}

func encodeComments(g *referee.Game) []byte {
	if g.Comments == "" {
		return nil
	}
	return []byte(g.Comments)
}

func decodeComments(r *reader, g *referee.Game, openingPlies int) {
	g.Comments = referee.Comments(r.rest)
	r.failed = !g.Comments.Valid(openingPlies, g.Plies)
}

// maxUsage bounds a game's counts, so that a run's sums cannot overflow.
const maxUsage = 1 << 36

func encodeUsage(g *referee.Game) (field []byte) {
	if g.Usage == [2]referee.Usage{} {
		return nil
	}
	for _, u := range g.Usage {
		for _, count := range [...]int64{u.InputTokens, u.OutputTokens, u.IllegalTries} {
			field = binary.AppendUvarint(field, uint64(count))
		}
	}
	return field
}

func decodeUsage(r *reader, g *referee.Game, _ int) {
	for colour := range g.Usage {
		u := referee.Usage{InputTokens: r.number(), OutputTokens: r.number(), IllegalTries: r.number()}
		g.Usage[colour], r.failed = u, r.failed || max(u.InputTokens, u.OutputTokens, u.IllegalTries) > maxUsage
	}
}

func encodeLogs(g *referee.Game) []byte {
	if g.Logs == [2]string{} {
		return nil
	}
	return AppendField(AppendField(nil, []byte(g.Logs[0])), []byte(g.Logs[1]))
}

func decodeLogs(r *reader, g *referee.Game, _ int) {
	g.Logs = [2]string{r.text(referee.MaxEvidence), r.text(referee.MaxEvidence)}
}

// encodeTagged returns a game's tagged fields, or nil if it has none.
func encodeTagged(g *referee.Game) (fields []byte) {
	for _, field := range taggedFields {
		if value := field.encode(g); value != nil {
			fields = AppendField(append(fields, field.tag), value)
		}
	}
	return fields
}

// extension reads a game's result and its tagged fields, and skips those of later releases. The result has no tag,
// so that no reader can skip it.
func (r *reader) extension(g *referee.Game, openingPlies int) {
	result, fields := r.take(1), reader{rest: r.take(r.number())}
	if r.failed || len(fields.rest) > maxFields {
		r.failed = true
		return
	}
	g.Result = referee.Result(result[0])
	for len(fields.rest) > 0 && !fields.failed {
		tag, value := fields.number(), reader{rest: fields.take(fields.number())}
		for _, field := range taggedFields {
			if int64(field.tag) == tag && !fields.failed {
				field.decode(&value, g, openingPlies)
				fields.failed = value.failed
			}
		}
	}
	r.failed = fields.failed || g.Result < referee.WhiteWon || g.Result > referee.BlackWon
}
