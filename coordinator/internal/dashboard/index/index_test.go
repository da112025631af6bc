package index

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var everything = api.Window{Limit: 1000}

// played is a game in a form that the tests can count without the index.
type played struct {
	id, black, white, opening string
	margin                    int
}

func (p played) lead(engine string) int {
	if engine == p.white {
		return -p.margin
	}
	return p.margin
}

func newIndex(t *testing.T, config *spec.Tournament) (*Index, tournament.History) {
	history, err := tournament.History{}.Apply(tournament.Event{Started: config}, 1)
	check.NoError(t, err)
	return New(history.Latest(), nil, 0), history
}

// add plays some repetitions of every pairing. Each repetition is at log position 100 + its number.
func add(t *testing.T, ix *Index, reps ...int64) (games []played) {
	config := &ix.Run().Spec
	for _, rep := range reps {
		for _, pairing := range ix.score.Plan().Pairings {
			pair := coordtest.Play(t, config, pairing.Key, rep)
			ix.Add(scoring.Origin{Position: 100 + uint64(rep)}, pair)
			for i, g := range pair.Games {
				games = append(games, played{
					pairing.Key.GameID(rep, i), config.Engines[pairing.Engines[i]].Name, config.Engines[pairing.Engines[1-i]].Name,
					record.FormatTranscript(g.Moves()[:pair.OpeningPlies]), g.Margin,
				})
			}
		}
	}
	return games
}

func roundRobin(t *testing.T) (*Index, []played) {
	ix, _ := newIndex(t, coordtest.Config(20, "a", "b", "c"))
	return ix, add(t, ix, 3, 0, 1, 2, 4, 5, 6, 7, 8, 9)
}

func list(t *testing.T, ix *Index, filter api.Filter, window api.Window) (ids []string) {
	t.Helper()
	page, err := ix.Games(filter, window)
	check.NoError(t, err)
	for _, game := range page.Items {
		ids = append(ids, game.ID)
	}
	return ids
}

// recordOf counts an engine's results in the games that it played and that pass a test.
func recordOf(games []played, engine string, pass func(played) bool) report.Record {
	var totals report.Totals
	for _, g := range games {
		if lead := g.lead(engine); (g.black == engine || g.white == engine) && pass(g) {
			halves := int64(referee.Halves(lead))
			totals.Add(report.Totals{Games: 1, Wins: halves / 2, Draws: halves % 2, Margin: int64(lead), Margins: 1})
		}
	}
	return totals.Record()
}

func TestFiltersChooseTheRightGamesInEitherOrder(t *testing.T) {
	ix, games := roundRobin(t)
	plays := func(g played, engine string) bool { return g.black == engine || g.white == engine }
	firstMove := games[0].opening[:2]
	for filter, pass := range map[api.Filter]func(played) bool{
		{}:                               func(played) bool { return true },
		{Result: api.White}:              func(g played) bool { return g.margin < 0 },
		{Engine: "b", Result: api.Win}:   func(g played) bool { return plays(g, "b") && g.lead("b") > 0 },
		{Engine: "c", Result: api.Loss}:  func(g played) bool { return plays(g, "c") && g.lead("c") < 0 },
		{Engine: "a", Opponent: "c"}:     func(g played) bool { return !plays(g, "b") },
		{Engine: "b", Colour: api.Black}: func(g played) bool { return g.black == "b" },
		{Engine: "b", Colour: api.White, Result: api.Loss}: func(g played) bool { return g.white == "b" && g.margin > 0 },
		{Opening: firstMove}:       func(g played) bool { return strings.HasPrefix(g.opening, firstMove) },
		{Termination: api.Forfeit}: func(played) bool { return false },
	} {
		var want []string
		for _, g := range games {
			if pass(g) {
				want = append(want, g.id)
			}
			line := api.GameLine{Black: g.black, White: g.white, Opening: g.opening, Margin: g.margin}
			if filter.Matches(&line, false) != pass(g) {
				t.Errorf("%+v is wrong about %+v", filter, g)
			}
		}
		oldest, newest := list(t, ix, filter, everything), list(t, ix, filter, api.Window{Limit: 1000, Newest: true})
		slices.Reverse(newest)
		if !slices.Equal(oldest, want) || !slices.Equal(newest, want) {
			t.Errorf("%+v gave %v, and from the newest %v; want %v", filter, oldest, newest, want)
		}
	}
	if got := list(t, ix, api.Filter{}, api.Window{Offset: 7, Limit: 2}); !slices.Equal(got, []string{games[7].id, games[8].id}) {
		t.Errorf("the window has %v", got)
	}
	for _, filter := range []api.Filter{{Engine: "z"}, {Engine: "a", Opponent: "z"}, {Result: api.Win}, {Colour: api.White}} {
		if _, err := ix.Games(filter, everything); err == nil {
			t.Errorf("%+v was accepted", filter)
		}
	}
}

func TestSumsAgreeWithTheGames(t *testing.T) {
	ix, games := roundRobin(t)
	e := ix.Engine(1)
	if e.Black != recordOf(games, "b", func(g played) bool { return g.black == "b" }) || e.White != recordOf(games, "b", func(g played) bool { return g.white == "b" }) {
		t.Errorf("by colour, b has %+v and %+v", e.Black, e.White)
	}
	if e.Time.MeanMS != 1 || e.Time.LongestMS != 1 || !slices.Equal(e.Time.ByMoveMS[:4], []float64{0, 0, 1, 1}) {
		t.Errorf("with a millisecond a move after two plies of opening, b's times are %+v", e.Time)
	}
	opponents, err := ix.Opponents("b")
	check.NoError(t, err)
	for _, o := range opponents {
		if want := recordOf(games, "b", func(g played) bool { return g.black == o.Opponent || g.white == o.Opponent }); o.Record != want {
			t.Errorf("got %+v, want %+v", o, want)
		}
	}
	openings, err := ix.Openings("b", "")
	check.NoError(t, err)
	var inOpenings int64
	for _, o := range openings {
		inOpenings += o.Games
		if want := recordOf(games, "b", func(g played) bool { return strings.HasPrefix(g.opening, o.Opening) }); o.Record != want {
			t.Errorf("got %+v, want %+v", o, want)
		}
	}
	if len(opponents) != 2 || inOpenings != 40 {
		t.Errorf("b has %d opponents, and %d games in its openings", len(opponents), inOpenings)
	}
	standings, history := ix.Reporter().Brief().Standings, ix.History("")
	for i, row := range ix.Crosstable(everything).Items {
		points := recordOf(games, row.Name, func(played) bool { return true }).Points
		if row.Name != standings[i].Name || row.Points[0]+row.Points[1]+row.Points[2] != points || standings[i].Points != points {
			t.Errorf("row %d is %+v, and the engine has %v points", i, row, points)
		}
		if trend := history.Engines[i].Elo; len(trend) != 30 || *trend[29] != *standings[i].Elo {
			t.Errorf("the history of %s has %d points, or does not end at its rating", row.Name, len(trend))
		}
	}
}

func TestAGameIsFoundByItsExactID(t *testing.T) {
	ix, games := roundRobin(t)
	want := games[7] // the second repetition to be stored, which is number 0
	got, err := ix.Game(want.id)
	if err != nil || got.Number != 8 || got.Position != 100 || got.Black != want.black || got.Margin != want.margin || got.Opening != want.opening {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for _, id := range []string{"", want.id + "x", want.id[:17] + "0c", want.id[:17] + "00b", want.id[:17] + "10a"} {
		if _, err := ix.Game(id); !errors.As(err, new(api.Missing)) {
			t.Errorf("%q gave %v", id, err)
		}
	}
}

func TestASampleTakesFromEveryPairing(t *testing.T) {
	ix, _ := roundRobin(t)
	byPairing := map[spec.Key]int{}
	for _, game := range ix.Sample(12, 3) {
		byPairing[game.Key]++
	}
	if got := slices.Collect(maps.Values(byPairing)); !slices.Equal(got, []int{4, 4, 4}) {
		t.Errorf("the pairings have %v games", got)
	}
}

func TestPairsThatASequentialTestHasNotReachedAreLeftOut(t *testing.T) {
	config := coordtest.Config(100, "a", "b")
	config.Format, config.SPRT = spec.Match, &sprt.Test{Model: sprt.Logistic, Bounds: [2]float64{0, 1}, Alpha: 0.05, Beta: 0.05}
	ix, _ := newIndex(t, config)
	waiting := add(t, ix, 0, 2)[2].id
	check := func(want int, found bool) {
		t.Helper()
		openings, _ := ix.Openings("a", "")
		var inOpenings int64
		for _, o := range openings {
			inOpenings += o.Games
		}
		got := []int{len(list(t, ix, api.Filter{}, everything)), len(ix.Sample(100, 2)), 2 * int(ix.Engine(0).Black.Games), int(inOpenings)}
		if _, err := ix.Game(waiting); !slices.Equal(got, []int{want, want, want, want}) || found != (err == nil) {
			t.Errorf("the list, sample, engine and openings have %v games, want %d; the third pair gives %v", got, want, err)
		}
	}
	check(2, false)
	add(t, ix, 1)
	check(6, true)
}

func TestOnlyEventsThatChangeWhichGamesCountNeedANewIndex(t *testing.T) {
	for i, event := range []tournament.Event{{Priority: 2}, {Withdrawn: map[int]string{1: "broken"}}, {Voided: &tournament.Voided{Worker: "w"}}} {
		ix, history := newIndex(t, coordtest.Config(2, "a", "b", "c"))
		history, err := history.Apply(event, 2)
		check.NoError(t, err)
		if got := ix.Follow(history.Latest()); got != (i == 0) {
			t.Errorf("after %+v, Follow gave %v", event, got)
		}
	}
}
