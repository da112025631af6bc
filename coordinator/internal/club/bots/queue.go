package bots

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Workers keep polling for bots' moves until none has been offered for pollLinger.
const pollLinger = 2 * time.Minute

// Queue holds the bots' moves that workers are asked to make. It is safe for concurrent use.
type Queue struct {
	closed      <-chan struct{}
	wakeWorkers func()

	mu        sync.Mutex
	moves     []*queuedMove
	lastOffer time.Time
	// nextOffer is closed, and set to nil, when a move is added. Polls wait on it.
	nextOffer chan struct{}
	held      []heldGame // the oldest first
}

// maxHeldGames bounds Queue.held, since a game that ends stays in it.
const maxHeldGames = 1000

// heldGame is a game whose next move is for one worker, as long as that worker is heard from.
type heldGame struct {
	wire.HeldGame
	worker    string
	lastHeard time.Time
}

type queuedMove struct {
	request wire.BotMoveRequest
	// worker is the ID of the worker that has taken the move, or empty, and lastHeard is that worker's latest heartbeat.
	worker    string
	lastHeard time.Time
	// mover is the wire.BotMovePoll.Mover that has taken the move.
	mover  int
	result chan wire.BotMoveResult
}

// neverReached reports whether the move was given to the poll's sender in a reply that got lost,
// since the sender asks for another without answering.
func (m *queuedMove) neverReached(poll wire.BotMovePoll) bool {
	return poll.Mover != 0 && m.worker == poll.ID && m.mover == poll.Mover && m.request.ID != poll.Last.ID && len(m.result) == 0
}

// NewQueue returns a queue whose polls stop waiting when ctx ends. It calls wakeWorkers
// when workers should start polling, so that they need not wait for their next heartbeat.
func NewQueue(ctx context.Context, wakeWorkers func()) *Queue {
	return &Queue{closed: ctx.Done(), wakeWorkers: wakeWorkers}
}

// offer gives workers the duration wait to take a move, and then waits for the result as long
// as the worker is alive and within the engine's timeouts. Failures are in the result's Cause.
func (q *Queue) offer(ctx context.Context, request wire.BotMoveRequest, wait time.Duration) wire.BotMoveResult {
	move := &queuedMove{request: request, result: make(chan wire.BotMoveResult, 1)}
	q.add(move)
	defer q.remove(move)
	timeouts := request.Spec.Timeouts
	deadline := time.Now().Add(wait + 2*timeouts.Start + timeouts.Move)
	if len(request.Spec.Engines[0].BuildCommand) > 0 {
		deadline = deadline.Add(timeouts.Build) // the worker may have to build it first
	}
	for ; ; wait = time.Second {
		select {
		case result := <-move.result:
			return result
		case <-ctx.Done():
			return wire.BotMoveResult{Cause: "its move is no longer wanted"}
		case <-time.After(wait):
		}
		q.mu.Lock()
		worker, silence := move.worker, time.Since(move.lastHeard)
		q.mu.Unlock()
		if worker == "" {
			return wire.BotMoveResult{Cause: "no worker that can run it is free"}
		} else if silence > wire.WorkerTimeout || time.Now().After(deadline) {
			return wire.BotMoveResult{Cause: "the worker that was running it has not answered"}
		}
	}
}

func (q *Queue) add(move *queuedMove) {
	q.mu.Lock()
	q.moves = append(q.moves, move)
	if q.nextOffer != nil {
		close(q.nextOffer)
	}
	workersIdle := time.Since(q.lastOffer) > pollLinger
	q.nextOffer, q.lastOffer = nil, time.Now()
	q.mu.Unlock()
	if workersIdle {
		q.wakeWorkers()
	}
}

func (q *Queue) remove(move *queuedMove) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.moves = slices.DeleteFunc(q.moves, func(other *queuedMove) bool { return other == move })
}

// WantsBotMoves notes that a worker is alive, and reports whether the worker should poll for bots' moves.
func (q *Queue) WantsBotMoves(worker string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, move := range q.moves {
		if move.worker == worker {
			move.lastHeard = time.Now()
		}
	}
	for i := range q.held {
		if q.held[i].worker == worker {
			q.held[i].lastHeard = time.Now()
		}
	}
	return time.Since(q.lastOffer) < pollLinger
}

// PollBotMove accepts the result of a worker's last move, and returns the worker's
// next move, or nil if there is none within wire.BotMovePollWait.
func (q *Queue) PollBotMove(poll wire.BotMovePoll) *wire.BotMoveRequest {
	timeout := time.After(wire.BotMovePollWait)
	for {
		next, nextOffer := q.pollOnce(poll)
		if next != nil || poll.Draining {
			return next
		}
		select {
		case <-nextOffer:
		case <-timeout:
			return nil
		case <-q.closed:
			return nil
		}
	}
}

// pollOnce is PollBotMove without the wait. The channel is closed when another move is offered.
func (q *Queue) pollOnce(poll wire.BotMovePoll) (next *wire.BotMoveRequest, nextOffer <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, move := range q.moves {
		canRun := poll.CanRun(&move.request.Spec.Engines[0])
		if move.neverReached(poll) {
			move.worker = ""
		}
		if move.worker == poll.ID && move.request.ID == poll.Last.ID && len(move.result) == 0 {
			move.result <- poll.Last
			q.noteHolder(&move.request, poll)
		} else if move.worker == "" && next == nil && canRun && q.mayTake(&move.request, poll.ID) {
			next, move.worker, move.mover, move.lastHeard = &move.request, poll.ID, poll.Mover, time.Now()
		}
	}
	if q.nextOffer == nil {
		q.nextOffer = make(chan struct{})
	}
	return next, q.nextOffer
}

// mayTake reports false if another worker holds the request's game.
func (q *Queue) mayTake(request *wire.BotMoveRequest, worker string) bool {
	q.held = slices.DeleteFunc(q.held, func(g heldGame) bool { return time.Since(g.lastHeard) > wire.WorkerTimeout })
	at := q.findHeld(request)
	return at < 0 || q.held[at].worker == worker
}

func (q *Queue) findHeld(request *wire.BotMoveRequest) int {
	return wire.FindHeld(request, q.held, func(g heldGame) wire.HeldGame { return g.HeldGame })
}

// noteHolder notes whether the worker that has answered a request now holds its game.
func (q *Queue) noteHolder(request *wire.BotMoveRequest, poll wire.BotMovePoll) {
	if at := q.findHeld(request); at >= 0 {
		q.held = slices.Delete(q.held, at, at+1)
	}
	if poll.Last.Held {
		q.held = append(q.held[max(0, len(q.held)+1-maxHeldGames):], heldGame{request.Held(poll.Last.Move), poll.ID, time.Now()})
	}
}
