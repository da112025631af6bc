package judging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// For returns the function that gets games judged for the store of conn. It asks the coordinator. If none can judge,
// it does so in this process, and still keeps the judgements in the store unless conn is an author's.
func For(conn *broker.Conn) judge.Func {
	own := ownQueue(conn)
	return func(ctx context.Context, games []judge.Game, progress func(judge.Progress)) ([][]judge.Judgement, error) {
		return collect(ctx, (&asker{conn: conn, own: own}).ask, games, progress)
	}
}

// AnyStored reports whether any game's judgements may be known. It is cheap, and a failure counts as a no.
func AnyStored(ctx context.Context, conn *broker.Conn) bool {
	reply, _ := (&asker{conn: conn, own: ownQueue(conn)}).ask(ctx, wire.JudgeRequest{Judge: judge.Version()})
	return reply.HasAny
}

// Stored returns the judgements of the first games, up to the first that has not been judged. It has nothing judged,
// and a failure counts as a miss.
func Stored(ctx context.Context, conn *broker.Conn, games []judge.Game) (all [][]judge.Judgement) {
	a := &asker{conn: conn, own: ownQueue(conn)}
	for len(all) < len(games) {
		// The batches grow from one game, since the first is the likeliest miss.
		batch := games[len(all):min(len(games), len(all)+min(1+4*len(all), wire.MaxGamesToJudge))]
		reply, _ := a.ask(ctx, wire.JudgeRequest{Judge: judge.Version(), Games: batch, KnownOnly: true})
		for i, g := range batch {
			packed, known := reply.Judgements[i]
			judgements, err := g.Unpack(packed)
			if !known || err != nil {
				return all
			}
			all = append(all, judgements)
		}
	}
	return all
}

// ownQueue returns a function that makes, once, the queue that takes the place of a coordinator's.
func ownQueue(conn *broker.Conn) func() *Queue {
	return sync.OnceValue(func() *Queue {
		config := Config{WakeWorkers: func() {}, Log: slog.New(slog.DiscardHandler)}
		if conn.Caller.Role != wire.Author {
			config.JS = conn.JS
		}
		return NewQueue(conn.Refused, config)
	})
}

// asker sends the requests of one call of a judge.Func.
type asker struct {
	conn *broker.Conn
	own  func() *Queue
	// answered is true once a coordinator has answered. Its successor is then worth waiting for.
	answered bool
	// useOwn is true once the coordinator has been given up, and why tells the user so.
	useOwn bool
	why    string
}

func (a *asker) ask(ctx context.Context, request wire.JudgeRequest) (wire.JudgeReply, error) {
	if !a.useOwn {
		call := broker.CallOnce[wire.JudgeReply]
		if a.answered {
			call = broker.Call[wire.JudgeReply]
		}
		reply, err := call(ctx, a.conn, wire.JudgeSubject, request)
		switch {
		case errors.Is(err, broker.ErrNoCoordinator):
			if !a.conn.Embedded() {
				a.why = "No coordinator that can judge is answering, so this machine is judging."
			}
		case err == nil && reply.Judge != request.Judge:
			a.why = "The coordinator's release has another judge, so this machine is judging."
		default:
			a.answered = true
			return reply, err
		}
		a.useOwn = true
	}
	reply, err := a.own().Ask(ctx, request)
	if len(reply.Judgements) < len(request.Games) {
		reply.Note = a.why
	}
	return reply, cmp.Or(context.Cause(ctx), context.Cause(a.conn.Refused), err)
}

// collect asks for the first games that lack judgements, until none does.
func collect(
	ctx context.Context, ask func(context.Context, wire.JudgeRequest) (wire.JudgeReply, error), games []judge.Game, progress func(judge.Progress),
) ([][]judge.Judgement, error) {
	for i, g := range games {
		if err := g.Check(); err != nil {
			return nil, fmt.Errorf("game %d cannot be judged: %w", i+1, err)
		}
	}
	all, now := make([][]judge.Judgement, len(games)), judge.Progress{Total: len(games)}
	// asking has the indexes of the games in the request. Those from firstNew on have not been asked for before.
	var asking []int
	for next := 0; now.Done < len(games); {
		firstNew := next
		for ; next < len(games) && len(asking) < wire.MaxGamesToJudge; next++ {
			asking = append(asking, next)
		}
		// A request with new games does not wait, so any judgements on those are from earlier.
		request := wire.JudgeRequest{Judge: judge.Version(), Wait: next == firstNew, Urgent: len(games) == 1}
		for _, i := range asking {
			request.Games = append(request.Games, games[i])
		}
		reply, err := ask(ctx, request)
		if err != nil {
			return nil, err
		}
		for at, i := range asking {
			packed, known := reply.Judgements[at]
			if !known {
				continue
			}
			if all[i], err = games[i].Unpack(packed); err != nil {
				return nil, fmt.Errorf("the judgements of game %d are unreadable: %w", i+1, err)
			}
			now.Done++
			if i >= firstNew {
				now.Cached++
			}
		}
		asking = slices.DeleteFunc(asking, func(i int) bool { return all[i] != nil })
		now.Note = reply.Note
		if progress != nil {
			progress(now)
		}
	}
	return all, nil
}
