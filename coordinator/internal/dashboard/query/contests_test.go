package query

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func newContestStore(t *testing.T) *store {
	config := coordtest.Config(2, "ann", "bob", "cat")
	config.OfContest, config.Author = "t", "host"
	return newStore(t, config)
}

func TestAContestsTournamentIsFoundOnlyForItsHost(t *testing.T) {
	s := newContestStore(t)
	host, other := wire.Caller{Role: wire.Author, Name: "host"}, wire.Caller{Role: wire.Author, Name: "other"}
	for _, c := range []struct {
		by    wire.Caller
		q     api.Query
		found bool
	}{
		{wire.Caller{}, api.Query{}, false},
		{host, api.Query{}, false},
		{other, api.Query{AsHost: true}, false},
		{other, api.Query{Entrant: "ann"}, false},
		{host, api.Query{AsHost: true}, true},
		{wire.Caller{}, api.Query{Entrant: "ann"}, true},
	} {
		c.q.Topic, c.q.Run = api.OfSummary, "t"
		if _, err := s.Answer(t.Context(), c.by, c.q); c.found && err != nil || !c.found && !errors.As(err, new(api.Missing)) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
	check.Equal(t, "listed", ask[api.Page[api.Tournament]](s, api.Query{Topic: api.OfTournaments}).Total, 0)
	check.Equal(t, "running", ask[api.Overview](s, api.Query{Topic: api.OfOverview}).Running, 0)

	troubles := []report.Obstacle{{Tournament: "t", Reason: "ann's build"}, {Tournament: "deleted", Reason: "ann's build"}}
	w := Worker{Worker: report.Worker{CannotPlay: troubles, Building: troubles}, Seen: time.Now(), Incidents: []api.WorkerError{{Tournament: "t", Text: "ann's crash"}}}
	s.from.Workers = func() (connected, gone []Worker) { return []Worker{w}, nil }
	shown := check.JSON(ask[api.Page[api.Worker]](s, api.Query{Topic: api.OfWorkers})) + check.JSON(HideContests(w.Worker, s.AllViews(), other))
	check.Equal(t, "a name is in "+shown, strings.Contains(shown, "ann's"), false)
	check.Contains(t, check.JSON(HideContests(w.Worker, s.AllViews(), host)), "ann's build")
}

func TestAnEntrantSeesOnlyTheirOwnSideOfTheirOwnGames(t *testing.T) {
	s := newContestStore(t)
	pair := forfeit(s.play(0), "White's overrun of its move_time of 1s")
	pair.Games[0].Logs = [2]string{board.Black: "Black's print\n", board.White: "White's print\n"}
	for ply := pair.OpeningPlies; ply < pair.Games[1].Plies; ply++ {
		pair.Games[1].Notes[ply].Evaluation = referee.Evaluation{Evaluated: true, Depth: 3}
	}
	s.commit(pair)
	all := ask[api.Page[api.GameLine]](s, api.Query{Topic: api.OfGames, AsHost: true}).Items
	game := func(entrant string, n int) api.Game {
		return ask[api.Game](s, api.Query{Topic: api.OfGame, Entrant: entrant, Game: all[n].ID})
	}
	winner, loser := game(all[0].Black, 0), game(all[0].White, 0)
	check.Equal(t, "the winner's log", winner.Log, []string{"Black's print"})
	check.Equal(t, "the winner reads the loser's words", strings.Contains(check.JSON(winner), "White's"), false)
	check.Equal(t, "the loser's log and cause", append(loser.Log, loser.Cause), []string{"White's print", "White's overrun of the limit of 1s"})

	black, white := game(all[1].Black, 1), game(all[1].White, 1)
	check.Equal(t, "Black has the first move after the opening", black.Depths[0], 3)
	for i := range black.Evals {
		check.Equal(t, "one side alone sees an evaluation", black.Evals[i] == nil, white.Evals[i] != nil)
	}

	check.Equal(t, "another's games", ask[api.Page[api.GameLine]](s, api.Query{Topic: api.OfGames, Entrant: "cat", Filter: api.Filter{Engine: "ann"}}).Total, 0)
	for _, topic := range []api.Topic{api.OfGame, api.OfConfig, api.OfReport, api.OfForfeits, api.OfSample, api.OfEngine} {
		if _, err := s.Answer(t.Context(), wire.Caller{}, api.Query{Topic: topic, Run: "t", Entrant: "cat", Game: all[0].ID}); err == nil {
			t.Errorf("a third entrant is told of %s", topic)
		}
	}
}
