package lobby

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/clubtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// oneEntrant is a contest whose entrant Zoe has the alias Otter and the link "link". Version 0 in play means that she was removed.
type oneEntrant struct{ inPlay atomic.Int32 }

func (*oneEntrant) Opponent(_, secret, name string) (key, shown string, _ error) {
	if name == "Otter" || secret == "link" {
		return "Zoe", "Otter", nil
	}
	return "", "", input.Errorf("no such bot")
}

func (c *oneEntrant) Bot(_, key string, version int) (*spec.Tournament, int, error) {
	if c.inPlay.Load() == 0 {
		return nil, 0, input.Errorf("%s was removed", key)
	} else if version == 0 {
		version = int(c.inPlay.Load())
	}
	bot := spec.Engine{Name: key, Python: "bot.py", Sandbox: true, Limit: spec.Limit{Depth: version}}
	return &spec.Tournament{Rules: board.Othello, Engines: []spec.Engine{bot}}, version, nil
}

// botsTurn makes the person's first move if they have it, and takes the bot's move as a worker with --sandbox.
func (f *fixture) botsTurn(b *clubtest.Browser) (request *wire.BotMoveRequest) {
	f.t.Helper()
	if !b.Table.Seats[0].Bot && b.Table.Moves == "" {
		b.Do(`{"type": "move", "square": "f5"}`)
		b.See(`"moves":"f5"`)
	}
	f.eventually("the bot is asked", func() bool {
		request = f.PollBotMove(wire.BotMovePoll{ID: "w", Sandbox: true})
		return request != nil
	})
	return request
}

func TestARoomAgainstAnEntryShowsNothingPrivate(t *testing.T) {
	f, contest := newFixture(t, "Ann"), &oneEntrant{}
	contest.inPlay.Store(1)
	f.deps.Contests = contest
	f.restart()
	request := api.ClubRequest{Topic: api.ToOpenEntryRoom, Contest: "course", Member: f.tokens["Ann"], Body: asJSON(api.NewEntryRoom{})}
	_, err := f.Handle(request)
	fails(t, err, "no such bot")
	request.Link = "link"
	opened := ask[room.Listing](f, request)
	equal(t, "the room", []string{opened.Title, opened.Contest}, []string{"Against Otter", "course"})
	b := f.enter("Ann", opened.ID)
	equal(t, "the game has begun, unrated", []bool{b.Table.ID != "", b.Table.Rated}, []bool{true, false})
	equal(t, "listed rooms", ask[api.Rooms](f, api.ClubRequest{Topic: api.OfRooms}).Total, 0)
	other := f.enter("Bob", f.open("Bob", api.NewRoom{}))
	other.Do(`{"type": "launch", "bots": ["", "Otter"]}`)
	other.See("there is no bot")

	f.botsTurn(b)
	contest.inPlay.Store(2)
	f.restart()
	b = f.enter("Ann", opened.ID)
	asked := f.botsTurn(b)
	bot := asked.Spec.Engines[0]
	equal(t, "the bot after a new entry and a restart", []any{bot.Name, bot.Limit.Depth}, []any{"Otter", 1})
	f.PollBotMove(wire.BotMovePoll{ID: "w", Draining: true, Last: wire.BotMoveResult{ID: asked.ID, Termination: referee.Crash, Cause: "NameError in secret_plan()"}})
	b.See(`"ended"`)
	equal(t, "the end", b.Table.Ended, "Otter gave up: it crashed, or passed one of its limits. Ann wins.")

	b.Do(`{"type": "launch", "bots": ["", "Level 1"]}`)
	b.See("only bot is Otter")
	b.Do(`{"type": "rematch"}`)
	b.See(`"version":2`)
	contest.inPlay.Store(0)
	f.restart()
	b = f.enter("Ann", opened.ID)
	if !b.Table.Seats[0].Bot {
		b.Do(`{"type": "move", "square": "f5"}`)
	}
	b.See(`"ended"`)
	check.Contains(t, b.Table.Ended, "it is no longer in the contest")
	b.Do(`{"type": "rematch"}`)
	b.See("Otter is no longer in the contest")
	equal(t, "the real name is shown", strings.Contains(string(asJSON(b.Table)), "Zoe"), false)
	equal(t, "the club's games", ask[api.Page[api.ClubGame]](f, api.ClubRequest{Topic: api.OfClubGames}).Total, 0)
}
