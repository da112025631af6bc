package coordinator

import (
	"context"
	"encoding/json"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// AskContest sends a request about a contest to the leading coordinator. A refusal is an input error.
func AskContest[Reply any](ctx context.Context, conn *broker.Conn, request wire.ContestRequest) (reply Reply, _ error) {
	a, err := broker.Call[api.Answer](ctx, conn, wire.ContestSubject, request)
	switch {
	case err != nil:
		return reply, err
	case a.Missing != "":
		return reply, input.Errorf("%v", a.Missing)
	case a.Refused != nil:
		return reply, input.Errorf("%v", a.Refused)
	}
	err = json.Unmarshal(a.Body, &reply)
	return reply, err
}
