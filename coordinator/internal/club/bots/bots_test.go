package bots

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/clubtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

var fails, equal = clubtest.Fails, clubtest.Equal

var config = &spec.Tournament{
	Timeouts: spec.Timeouts{Start: 10 * time.Second, Move: 20 * time.Second},
	Engines: []spec.Engine{
		{Name: "Rhino", Command: []string{"gtp-rhino"}, Protocol: "gtp"},
		{Name: "Edax", Use: "edax", Protocol: "gtp"},
		{Name: "LEVEL 2", Builtin: "random"},
	},
}

var trusting = wire.BotMovePoll{ID: "trusting", Trust: true}

// fixture is a Mover that has been asked for a bot's first move. It must run under synctest.
type fixture struct {
	*Queue
	t       *testing.T
	answers chan room.BotAnswer
	wakes   atomic.Int32
	cancel  context.CancelFunc
}

func askFor(t *testing.T, bot string) *fixture {
	ctx, cancel := context.WithCancel(t.Context())
	f := &fixture{t: t, answers: make(chan room.BotAnswer, 100), cancel: cancel}
	f.Queue = NewQueue(t.Context(), func() { f.wakes.Add(1) })
	go NewMover(NewRoster(config, nil), f.Queue).Move(ctx, room.BotTurn{Bot: bot, Rules: board.Othello}, func(a room.BotAnswer) { f.answers <- a })
	synctest.Wait()
	return f
}

// take polls as a worker, and stops the test if that gets no move.
func (f *fixture) take(poll wire.BotMovePoll) *wire.BotMoveRequest {
	f.t.Helper()
	request := f.PollBotMove(poll)
	if request == nil {
		f.t.Fatalf("worker %s got no move", poll.ID)
	}
	return request
}

// reply gives a worker's result, without waiting for another move.
func (f *fixture) reply(worker string, result wire.BotMoveResult) {
	f.PollBotMove(wire.BotMovePoll{ID: worker, Draining: true, Last: result})
}

func (f *fixture) expectNoAnswerFor(d time.Duration) {
	f.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	if len(f.answers) > 0 {
		f.t.Fatalf("got the answer %+v too soon", <-f.answers)
	}
}

func TestTheRoster(t *testing.T) {
	r := NewRoster(config, nil)
	othello, reversi := r.Menu(board.Othello), r.Menu(board.Reversi)
	equal(t, "the start of the menu", othello[:3], []string{"Level 1", "Level 2", "Level 3"})
	equal(t, "the menu for othello", othello, append(reversi, "Rhino", "Edax"))
	equal(t, "greedy is offered", slices.Contains(reversi, "greedy"), true)
	equal(t, "the engine that replaced a level", r.match("Level 2").Engines[0].Builtin, "random")
	bot, err := r.Find(" rhino", board.Othello)
	equal(t, "the bot", []any{bot, err}, []any{room.Bot("Rhino"), nil})
	_, err = r.Find("Rhino", board.Reversi)
	fails(t, err, "cannot play from the empty board")
	_, err = r.Find("sh", board.Othello)
	fails(t, err, `there is no bot "sh"`)
}

func TestABuiltinThatNoWorkerTakesIsPlayedLocally(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := askFor(t, "Level 1")
		f.expectNoAnswerFor(minMoveTime - time.Millisecond)
		answer := <-f.answers
		if _, legal := board.Othello.Start().Play(answer.Move); !legal || answer.Delay != "" || answer.Fault != nil {
			t.Errorf("the answer is %+v", answer)
		}
	})
}

func TestAnEngineWaitsForAWorkerThatCanRunIt(t *testing.T) {
	for bot, able := range map[string]wire.BotMovePoll{"Rhino": trusting, "Edax": {ID: "has edax", Engines: []string{"edax"}}} {
		synctest.Test(t, func(t *testing.T) {
			f, draining := askFor(t, bot), able
			draining.Draining = true
			for _, unable := range []wire.BotMovePoll{{ID: "wary", Engines: []string{"other"}}, draining} {
				if request := f.PollBotMove(unable); request != nil {
					t.Fatalf("%+v got the move of %s", unable, bot)
				}
			}
			equal(t, "the delay", (<-f.answers).Delay, "Waiting for "+bot+": no worker that can run it is free.")
			request := f.take(able) // the poll waits for the next offer
			equal(t, "the request", []any{request.Spec.Engines[0].Name, request.Spec.Rules, request.Spec.Timeouts}, []any{bot, board.Othello, config.Timeouts})
			f.reply("another worker", wire.BotMoveResult{ID: request.ID, Move: 1})
			f.reply(able.ID, wire.BotMoveResult{ID: "another request", Move: 2})
			f.reply(able.ID, wire.BotMoveResult{ID: request.ID, Move: 19})
			equal(t, "the answer", <-f.answers, room.BotAnswer{Move: 19})
			f.expectNoAnswerFor(time.Minute)
			equal(t, "how often the workers were woken", f.wakes.Load(), 1)
		})
	}
}

func TestAMoveIsOfferedAgainWhenItsWorkerFallsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := askFor(t, "Rhino")
		first, second := f.take(trusting), wire.BotMovePoll{ID: "second", Trust: true}
		equal(t, "a second worker gets the same move", f.PollBotMove(second) != nil, false)
		for range 15 {
			f.WantsBotMoves(trusting.ID)
			f.expectNoAnswerFor(time.Second)
		}
		f.expectNoAnswerFor(wire.WorkerTimeout - time.Second)
		time.Sleep(time.Second)
		synctest.Wait()
		equal(t, "answers after the worker's timeout", len(f.answers), 1)
		equal(t, "the delay", (<-f.answers).Delay, "Waiting for Rhino: the worker that was running it has not answered.")
		again := f.take(second)
		f.reply(trusting.ID, wire.BotMoveResult{ID: first.ID, Move: 1})
		f.reply(second.ID, wire.BotMoveResult{ID: again.ID, Move: 19})
		equal(t, "the answer", <-f.answers, room.BotAnswer{Move: 19})
	})
}

func TestALiveWorkerGetsNoLongerThanTheEnginesTimeouts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, seconds := askFor(t, "Rhino"), 0
		f.take(trusting)
		for ; len(f.answers) == 0 && seconds < 100; seconds++ {
			f.WantsBotMoves(trusting.ID)
			time.Sleep(time.Second)
			synctest.Wait()
		}
		equal(t, "seconds until the delay", seconds, 3+2*10+20+1)
	})
}

func TestOnlyAnEnginesOwnFaultForfeits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := askFor(t, "Rhino")
		f.reply(trusting.ID, wire.BotMoveResult{ID: f.take(trusting).ID, Cause: "the disk is full"})
		equal(t, "the answer", <-f.answers, room.BotAnswer{Delay: "Waiting for Rhino: the disk is full."})
		f.reply(trusting.ID, wire.BotMoveResult{ID: f.take(trusting).ID, Termination: referee.Time, Cause: "too slow"})
		equal(t, "the fault", (<-f.answers).Fault, &referee.Fault{Termination: referee.Time, Cause: "too slow"})
	})
}

func TestWorkersStopPollingSomeTimeAfterTheLastMove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := askFor(t, "Rhino")
		f.cancel()
		f.expectNoAnswerFor(pollLinger - 3*time.Second)
		equal(t, "a cancelled move is handed out", f.PollBotMove(trusting) != nil, false)
		equal(t, "polling is wanted", f.WantsBotMoves("w"), true)
		time.Sleep(time.Second)
		equal(t, "polling is wanted later", f.WantsBotMoves("w"), false)
	})
}

func TestABotThatIsNoLongerListed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := askFor(t, "Zebra")
		equal(t, "the delay", (<-f.answers).Delay, "Zebra is no longer one of this coordinator's bots.")
		equal(t, "polling is wanted", f.WantsBotMoves("w"), false)
	})
}

func TestAHeldGameGoesToItsWorkerWhileThatIsHeardFrom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, other := askFor(t, "Rhino"), wire.BotMovePoll{ID: "other", Trust: true}
		defer f.cancel()
		first := f.take(trusting)
		const d3, c3 = 19, 18
		f.reply(trusting.ID, wire.BotMoveResult{ID: first.ID, Move: d3, Held: true})
		f.add(&queuedMove{request: wire.BotMoveRequest{ID: "held", Spec: first.Spec, Moves: []board.Square{d3, c3}}})
		f.add(&queuedMove{request: wire.BotMoveRequest{ID: "as White", Spec: first.Spec, Moves: []board.Square{d3}}})
		equal(t, "the plies before the move that another worker takes", len(f.take(other).Moves), 1)
		time.Sleep(wire.WorkerTimeout)
		f.WantsBotMoves(trusting.ID)
		time.Sleep(wire.WorkerTimeout)
		taken, _ := f.pollOnce(other)
		equal(t, "another worker has taken the held game", taken != nil, false)
		time.Sleep(time.Second)
		equal(t, "the plies of the game whose worker is gone", len(f.take(other).Moves), 2)
	})
}

func TestAMoveWhoseReplyWasLostIsHandedOutAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, first, second := askFor(t, "Rhino"), trusting, trusting
		first.Mover, second.Mover = 1, 2
		lost := f.take(first)
		equal(t, "the worker's other mover gets it", f.PollBotMove(second) != nil, false)
		equal(t, "the move", f.take(first).ID, lost.ID)
		first.Last = wire.BotMoveResult{ID: lost.ID, Move: 37}
		for range 2 {
			equal(t, "an answered move is handed out", f.PollBotMove(first) != nil, false)
		}
		equal(t, "the answers", []any{(<-f.answers).Move, len(f.answers)}, "[f5 0]")
	})
}
