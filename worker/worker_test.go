package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func openingOf(t *testing.T, tournament *spec.Tournament, rep int64) []board.Square {
	t.Helper()
	source, err := opening.NewSource(tournament.Rules, tournament.Openings, nil)
	check.NoError(t, err)
	_, moves := source.Append(nil, testKey, rep)
	return moves
}

func TestHeartbeatsOfferEachAssignmentUntilItEnds(t *testing.T) {
	t.Parallel()
	c := newTestCoordinator(t)
	c.startWorker(Options{Speed: 2})
	first := receive(t, "a heartbeat", c.heartbeats)
	if first.Protocol != wire.Protocol || first.Name != "lab" || first.Slots != 1 || first.Speed != 2 || first.Trust || len(first.Offers) > 0 {
		t.Errorf("the first heartbeat is %+v", first)
	}

	builtins, newer := against(t, greedy), against(t, greedy)
	newer.Engines[0].Version++
	c.assign(wire.HeartbeatReply{Assignments: []wire.Assignment{
		{ID: "builtins", Spec: builtins},
		{ID: "command", Spec: against(t, gtpScript(t, resign))},
		{ID: "newer", Spec: newer},
		{ID: "barred", Spec: builtins, Barred: []string{first.ID}},
		{ID: "withdrawn", Spec: builtins, Withdrawn: []int{0}},
	}})
	refusals := map[string]string{"builtins": "", "command": "without --trust", "newer": "needs version", "barred": "voided", "withdrawn": "no two engines"}
	offers := c.awaitHeartbeat("every offer", func(h wire.Heartbeat) bool { return len(h.Offers) == len(refusals) }).Offers
	for id, want := range refusals {
		if got := offers[id]; !strings.Contains(got.Refusal, want) || (got.Refusal == "") != (want == "") || len(got.Broken) > 0 {
			t.Errorf("%s: got %+v, want the refusal %q", id, got, want)
		}
	}
	check.NoError(t, c.worker.Ready())

	// A coordinator leaves the spec out once it has an offer.
	c.assign(wire.HeartbeatReply{Assignments: []wire.Assignment{{ID: "builtins"}}})
	c.awaitHeartbeat("only the remaining offer", func(h wire.Heartbeat) bool {
		_, kept := h.Offers["builtins"]
		return kept && len(h.Offers) == 1
	})
}

func TestAWorkerOutlastsAFailingCoordinatorButNotARefusal(t *testing.T) {
	t.Parallel()
	c := newTestCoordinator(t)
	c.refusal.Store(new(errors.New("out of order")))
	c.startWorker(Options{})
	for range 2 {
		c.awaitHeartbeat("no goodbye", func(h wire.Heartbeat) bool { return !h.Leaving })
	}
	if err := c.worker.Ready(); !errors.Is(err, broker.ErrNoCoordinator) {
		t.Errorf("Ready gave %v", err)
	}
	c.refusal.Store(new(input.Errorf("too old")))
	c.awaitHeartbeat("a goodbye", func(h wire.Heartbeat) bool { return h.Leaving })
	if err := receive(t, "the worker to stop", c.runError); err == nil || err.Error() != "too old" {
		t.Errorf("Run gave %v", err)
	}
}

func TestAResultIsSentAgainUntilItIsSettled(t *testing.T) {
	t.Parallel()
	c, tournament := newTestCoordinator(t), against(t, greedy)
	c.assignRun(tournament)
	c.queueJob(7, [2]int{0, 1}, 5, 8)
	c.startWorker(Options{})

	result, pairs := c.answerResult(wire.ResultRetry)
	if result.Job != 7 || result.Tournament != "T" || result.Worker != "lab" || len(pairs) != 3 {
		t.Fatalf("got %d pairs in %+v", len(pairs), result)
	}
	for i, pair := range pairs {
		if pair.Key != testKey || pair.Rep != int64(5+i) {
			t.Errorf("pair %d is %s", i, pair.Key.PairID(pair.Rep))
		}
		check.NoError(t, pair.Verify(referee.Terms{Start: board.Othello.Start()}, openingOf(t, tournament, pair.Rep)))
	}
	c.awaitHeartbeat("the job, played and still held", func(h wire.Heartbeat) bool { return h.Games == 6 && slices.Equal(h.Jobs, []uint64{7}) })

	if again, _ := c.answerResult(wire.ResultSettled); !reflect.DeepEqual(again, result) {
		t.Errorf("sent %+v, and then %+v", result, again)
	}
	c.awaitHeartbeat("no job", func(h wire.Heartbeat) bool { return len(h.Jobs) == 0 && h.Busy == 0 })
	if games, retries := c.counter("outflank_worker_games_total"), c.counter("outflank_worker_result_retries_total"); games != 6 || retries != 1 {
		t.Errorf("the metrics count %v games and %v retries", games, retries)
	}

	// A pair depends only on its id, and not on what its players played before.
	c.queueJob(8, [2]int{0, 1}, 6, 7)
	_, repeated := c.answerResult(wire.ResultSettled)
	for i, game := range repeated[0].Games {
		if want := pairs[1].Games[i].Moves(); !slices.Equal(game.Moves(), want) {
			t.Errorf("game %d was %v, and then %v", i, want, game.Moves())
		}
	}
}

func TestAJobThatCannotBeReadIsReported(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		job, cause string
		handedBack bool
	}{
		"an unknown engine": {`{"id": 7, "spans": [{"engines": [0, 2], "to": 1}]}`, "the run has no engine 2", true},
		"another type":      {`{"id": 7, "spans": "all"}`, "cannot unmarshal string", true},
		"not JSON":          {"\x07", "invalid character", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newTestCoordinator(t)
			c.assignRun(against(t, greedy))
			_, err := c.conn.JS.Publish(t.Context(), wire.JobPrefix+"run", []byte(test.job))
			check.NoError(t, err)
			c.startWorker(Options{})
			offer := c.awaitHeartbeat("a refusal", func(h wire.Heartbeat) bool { return h.Offers["run"].Refusal != "" }).Offers["run"]
			check.Contains(t, offer.Refusal, "it cannot read a job", test.cause)
			check.Equal(t, "warnings", offer.Warnings, []string{"worker lab left jobs unplayed: " + offer.Refusal})
			if test.handedBack {
				result, pairs := c.answerResult(wire.ResultSettled)
				check.Equal(t, "the job and its pairs", []int{int(result.Job), len(pairs)}, []int{7, 0})
			}
		})
	}
}

func TestARunThatCannotBeReadIsRefusedAndSpoilsNoOther(t *testing.T) {
	t.Parallel()
	c, lostBook := newTestCoordinator(t), against(t, greedy)
	lostBook.Openings = spec.Openings{Book: strings.Repeat("0", 64)}
	c.rawReply.Store(new(json.RawMessage(fmt.Sprintf(`{"assignments": [{"id": "odd", "spec": {"engines": 2, "name": "next"}}, %s, %s]}`,
		check.JSON(wire.Assignment{ID: "sound", Spec: against(t, greedy)}), check.JSON(wire.Assignment{ID: "book", Spec: lostBook})))))
	c.startWorker(Options{})
	offers := c.awaitHeartbeat("every offer", func(h wire.Heartbeat) bool { return len(h.Offers) == 3 }).Offers
	check.Contains(t, offers["odd"].Refusal, "it cannot read the run's settings", "engines")
	check.Contains(t, offers["book"].Refusal, "it could not get ready: the file store")
	check.Equal(t, "the sound run's refusal", offers["sound"].Refusal, "")
}

func TestDrainingFinishesThePairInPlayAndHandsTheRestBack(t *testing.T) {
	t.Parallel()
	c, drain := newTestCoordinator(t), make(chan struct{})
	c.assignRun(against(t, gtpScript(t, resign)))
	c.queueJob(1, [2]int{0, 1}, 0, 50)
	c.startWorker(Options{Trust: true, Drain: drain, EngineLog: &onMove{1, func() { close(drain) }}})

	if _, pairs := c.answerResult(wire.ResultSettled); len(pairs) != 1 || pairs[0].Games[0].Margin != -64 || pairs[0].Games[1].Margin != 64 {
		t.Errorf("got %+v, want one pair in which the first engine resigns with each colour", pairs)
	}
	check.NoError(t, receive(t, "the worker to stop", c.runError))
	if goodbye := c.awaitHeartbeat("a goodbye", func(h wire.Heartbeat) bool { return h.Leaving }); !goodbye.Draining || len(goodbye.Jobs) > 0 || goodbye.Games != 2 {
		t.Errorf("the last heartbeat is %+v", goodbye)
	}
}

func TestStoppingAbandonsThePairInPlayAndReportsTheCompletePairs(t *testing.T) {
	t.Parallel()
	c := newTestCoordinator(t)
	c.assignRun(against(t, gtpScript(t, resign)))
	// The fourth move that the script is asked for is in the last game of the second pair.
	c.startWorker(Options{Trust: true, EngineLog: &onMove{4, func() { c.stopWorker() }}})
	c.queueJob(1, [2]int{0, 1}, 0, 50)
	if _, pairs := c.answerResult(wire.ResultSettled); len(pairs) != 1 {
		t.Errorf("got %d pairs", len(pairs))
	}
	c.stopWorker() // on a slow machine the job may have overrun before the fourth move
	check.NoError(t, receive(t, "the worker to stop", c.runError))
}

func TestAGameIsPlayedAgainOnceIfItsEngineWasKilled(t *testing.T) {
	t.Parallel()
	c := newTestCoordinator(t)
	c.assignRun(against(t, gtpScript(t, "kill -9 $$")))
	c.queueJob(1, [2]int{0, 1}, 0, 1)
	c.startWorker(Options{Trust: true})
	_, pairs := c.answerResult(wire.ResultSettled)
	if replays := c.counter("outflank_worker_game_replays_total"); replays != 2 || len(pairs) != 1 || pairs[0].Games[1].Termination != referee.Crash {
		t.Errorf("got %+v after %v replays", pairs, replays)
	}
}

func TestAnEngineThatCannotStartLosesNoGame(t *testing.T) {
	t.Parallel()
	c := newTestCoordinator(t)
	testenv.Unix(t)
	c.assignRun(against(t, `{name: broken, command: [/bin/sh, -c, "exit 3"]}`))
	c.queueJob(1, [2]int{0, 1}, 0, 1)
	c.startWorker(Options{Trust: true})
	if _, pairs := c.answerResult(wire.ResultSettled); len(pairs) > 0 {
		t.Errorf("got %+v", pairs)
	}
	broken := c.awaitHeartbeat("a broken engine", func(h wire.Heartbeat) bool { return len(h.Offers["run"].Broken) > 0 }).Offers["run"].Broken
	if len(broken) != 1 || !strings.Contains(broken[0].Cause, "exit status 3") {
		t.Errorf("got %+v", broken)
	}
}

func TestHeartbeatsShowTheGameInPlayUntilItsRunEnds(t *testing.T) {
	t.Parallel()
	c, tournament := newTestCoordinator(t), against(t, gtpScript(t, ": never answers"))
	c.assignRun(tournament)
	c.queueJob(1, [2]int{0, 1}, 3, 4)
	c.startWorker(Options{Trust: true})
	beat := c.awaitHeartbeat("a board", func(h wire.Heartbeat) bool { return h.Busy == 1 && len(h.Boards) == 1 && h.Boards[0].Game.Moves != "" })
	want := wire.LiveGame{
		Assignment: "run", ID: testKey.GameID(3, 0), Engines: [2]int{0, 1},
		Start: board.Othello.Start().String(), Moves: record.FormatTranscript(openingOf(t, tournament, 3)), Opening: 4,
	}
	if got := beat.Boards[0].Game; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}

	c.assign(wire.HeartbeatReply{Boards: 1})
	c.awaitHeartbeat("no board", func(h wire.Heartbeat) bool { return h.Busy == 0 && len(h.Boards) == 0 })
	if _, pairs := c.answerResult(wire.ResultSettled); len(pairs) > 0 {
		t.Errorf("got %+v", pairs)
	}
}

func TestEachPollForABotsMoveCarriesTheLastResult(t *testing.T) {
	t.Parallel()
	c := newTestCoordinator(t)
	c.assign(wire.HeartbeatReply{BotMovesWanted: true})
	c.startWorker(Options{Trust: true})
	if poll := receive(t, "a poll", c.polls); poll.Name != "lab" || !poll.Trust || poll.Last != (wire.BotMoveResult{}) {
		t.Errorf("the first poll is %+v", poll)
	}
	ask := func(id, engine string, moves ...board.Square) wire.BotMoveResult {
		c.botMoves <- &wire.BotMoveRequest{ID: id, Spec: *against(t, engine), Moves: moves}
		return receive(t, "a poll", c.polls).Last
	}
	const a1, f5, d6 board.Square = 0, 37, 43
	if got := ask("move", gtpScript(t, `printf '= d6\n\n'`), f5); got != (wire.BotMoveResult{ID: "move", Move: d6}) {
		t.Errorf("a move gave %+v", got)
	}
	if got := ask("resign", gtpScript(t, resign), f5); got.ID != "resign" || got.Termination != referee.Resign {
		t.Errorf("resigning gave %+v", got)
	}
	// A bot does not forfeit for what may not be its own fault.
	if got := ask("killed", gtpScript(t, "kill -9 $$"), f5); got.ID != "killed" || got.Termination != referee.Normal || got.Cause == "" {
		t.Errorf("a kill gave %+v", got)
	}
	if got := ask("illegal", greedy, a1); got.ID != "illegal" || got.Termination != referee.Normal || got.Cause == "" {
		t.Errorf("an illegal game gave %+v", got)
	}
}
