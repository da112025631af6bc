package player

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/chat"
	"github.com/outflank-reversi/outflank/worker/internal/endpoint"
)

// model plays a language model, which has several tries at each move. They share the move's time.
type model struct {
	*service
	// move outlasts a protocol.Retry, so that a busy service gives the model no extra tries.
	move *modelMove
}

// modelMove is a move that a model has been asked for.
type modelMove struct {
	*chat.Conversation
	took  time.Duration
	usage referee.Usage
}

func (m *model) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	settings := &m.engine.Model
	if m.move == nil {
		values := spec.Values(chat.Placeholders(protocol.Turn{Position: p, Moves: moves}, m.options.Rules))
		m.move = &modelMove{Conversation: chat.Begin(p, values.Expand(settings.Prompt))}
	}
	for move := m.move; ; {
		answer, err := m.ask(ctx)
		if _, retry := errors.AsType[*protocol.Retry](err); retry {
			return referee.Reply{}, err
		}
		if violation, illegal := errors.AsType[*protocol.Violation](err); illegal {
			move.usage.IllegalTries++
			if move.usage.IllegalTries < int64(settings.Tries) {
				continue
			}
			violation.Why += fmt.Sprintf(", in try %d of %[1]d", settings.Tries)
		}
		reply, err := m.conclude(ctx, answer, move.took, err)
		reply.Usage, m.move = &move.usage, nil
		return reply, err
	}
}

// ask gets one answer, and counts its time and tokens.
func (m *model) ask(ctx context.Context) (protocol.Answer, error) {
	move, settings := m.move, &m.engine.Model
	err := m.post(ctx, move.Request(settings.Name, settings.Request), move.took)
	if err == nil {
		err = endpoint.ErrorInBody(m.response.Body)
	}
	if _, retry := errors.AsType[*protocol.Retry](err); !retry {
		move.took += m.response.Took
	}
	if err != nil {
		return protocol.Answer{}, err
	}
	completion, err := chat.ParseCompletion(m.request, m.response.Body)
	if err != nil {
		// The server writes this part, so it is never the model's fault.
		return protocol.Answer{}, fmt.Errorf("answered %q, which %w; check the url", hideAndCut(string(m.response.Body), m.hide, 120), err)
	}
	move.usage.InputTokens += completion.InputTokens
	move.usage.OutputTokens += completion.OutputTokens
	if !completion.Counted {
		m.options.Warn(fmt.Sprintf("the server of engine %q does not always count tokens, so some are estimated at %d bytes each", m.engine.Name, chat.BytesPerToken))
	}
	return move.Answer(completion)
}

func (m *model) EndGame() {
	m.move = nil
	m.service.EndGame()
}
