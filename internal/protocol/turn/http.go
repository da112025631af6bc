package turn

import (
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// OverHTTP declares what a service can do that is posted each turn.
var OverHTTP = protocol.Protocol{Name: "http", Title: "HTTP", Takes: Takes, Reports: Reports, Stateless: true, NoHandshake: true}

// ParseResponse reads the body that answers the turn with this id, in position p. The reply may leave the id out.
// The error is a *protocol.Retry or a *protocol.Violation.
func ParseResponse(body []byte, id uint64, p board.Position) (protocol.Answer, error) {
	reply, err := ParseReply(body)
	if err != nil {
		return protocol.Answer{}, err
	} else if reply.ID != 0 && reply.ID != id {
		return protocol.Answer{}, reply.Violation(`which has the "id" of another turn`)
	}
	return reply.Answer(p)
}
