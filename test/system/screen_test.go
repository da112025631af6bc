package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// deeperSearch is a screen whose first engine is clearly better.
const deeperSearch = `format: screen
engines: [{name: new, builtin: search, limit: {depth: 2}}, {name: old, builtin: search, limit: {depth: 1}}]
`

// screenedBot is recheckedBot with the same random numbers in every process.
var screenedBot = strings.Replace(recheckedBot, "state=$$", "state=1", 1)

// findings leaves out what depends on the machine's speed.
func findings(r report.Report) report.Screen {
	s := *r.Screen
	s.Cost = nil
	return s
}

func TestAScreenStopsAlikeOnAnySlotsAndLeadsToAMatch(t *testing.T) {
	harness.Parallel(t)
	d, hook := harness.DirWithConfig(t, deeperSearch), harness.NewWebhook(t)
	_, one, _ := d.Play("--slots", "1", "--summary", "summary.md", "--notify", hook.URL)
	if s := one.Screen; s.Verdict != "better" || s.Low <= 0 || s.Pairs != one.Games/2 || len(s.Examples) == 0 || len(s.Doubts) > 0 {
		t.Error(one.Text())
	}
	_, four, _ := d.Play("--slots", "4", "--data", "other")
	check.Equal(t, "on four slots", findings(four), findings(one))
	check.Contains(t, d.Read("summary.md"), "better (a forecast)", "| ending |", one.Screen.Examples[0].Position)
	check.Contains(t, hook.Await(1).Text, "Forecast:", "is better than")
	check.Contains(t, d.Run(0, "status").Stdout.String(), "forecast +", ": better")
	check.Contains(t, d.Run(0, "status", "--log").Stdout.String(), "forecast: better", "screen: +")

	d.Run(2, "run", "t.yaml", "--expect", "h1").StderrHas("only a forecast")
	d.Write("t.yaml", deeperSearch+"then: {sprt: {model: logistic, bounds: [0, 100]}}")
	p, match, _ := d.Play("--expect", "h1")
	p.StderrHas("t: nothing to play")
	if match.Name != "t-next" || match.Format != "match" || match.Screen != nil {
		t.Error(match.Text())
	}
	d.Run(1, "run", "t.yaml", "--expect", "h1", "--set", "engines.old.limit.depth=3").StderrHas("did not pass (its forecast is worse)")
}

func TestAScreenWithGamesPlaysJustThoseAndTakesNoneFromAMatch(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, deeperSearch+"games: 4")
	d.Play("--set", "format=match")
	p, _, _ := d.Play()
	p.StderrHas("t@2: 4 games to play\n")
	p, r, _ := d.Play("--set", "games=60")
	p.StderrHas("56 games to play, 4 already stored")
	check.Equal(t, "the screen", []any{r.Screen.Pairs, r.Screen.Verdict}, []any{int64(30), "better"})
	d.Run(0, "verify")
}

func TestAnEngineAgainstItselfIsTheSameAtOnce(t *testing.T) {
	harness.Parallel(t)
	_, r, _ := harness.DirWithConfig(t, "format: screen\n"+harness.InstantGames).Play()
	if s := r.Screen; s.Verdict != "same" || s.Pairs != 2 || s.Differences != 0 || s.Positions == 0 {
		t.Error(r.Text())
	}
}

// All these bots play their first legal move, and most exit if they are told a game that they have not followed.
func TestEveryProtocolIsScreenedAlike(t *testing.T) {
	harness.Parallel(t)
	entries := []string{}
	for _, protocol := range []string{"gtp", "nboard", "uci", "codingame", "jsonl", "jsonl, concurrency: 4", "gtp, restart: each-game"} {
		entries = append(entries, fmt.Sprintf("  - {name: bot, command: ['%s', ok], protocol: %s}\n", programs.Bot(t), protocol))
	}
	for _, bot := range [][2]string{{"columbia", "columbia"}, {"botzone-staying", "botzone"}} {
		entries = append(entries, familyEntry(t, bot[0], bot[1]))
	}
	var want []report.ScreenPhase
	for _, entry := range entries {
		d := harness.DirWithConfig(t, "format: screen\ngames: 2\nshared_openings: true\nlimit: {move_time: 20s}\nengines:\n"+entry+"  - builtin: greedy\n")
		_, r, games := d.Play()
		harness.CheckTerminations(t, games, "normal")
		if want == nil {
			want = r.Screen.Phases
		}
		check.Equal(t, entry, r.Screen.Phases, want)
		check.Equal(t, "doubts", r.Screen.Doubts, nil)
	}
}

func TestAskingLeavesNoTraceInAnEngineThatRemembers(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "format: screen\ngames: 6\nshared_openings: true\nengines: [{name: bot, command: ./bot, env: {STYLE: memory}, protocol: jsonl}, {builtin: greedy}]")
	d.Write("bot", screenedBot)
	_, r, screened := d.Play("--slots", "1")
	_, _, played := d.Play("--slots", "1", "--set", "format=match")
	for i := range played {
		check.Equal(t, "moves", screened[i].Moves, played[i].Moves)
	}
	check.Contains(t, strings.Join(r.Warnings, "\n"), `engine "bot" plays at random`)
}

func TestAFailureOutOfTurnCountsAgainstItsEngineUntilItIsVoided(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	// The first process plays. While "broken" exists, later ones, which are asked out of turn, exit at their second turn.
	const failing = `mkdir "$PLAYER" 2>/dev/null || asked=1
while read -r turn; do
  [ "$asked" ] && [ -e "$BROKEN" ] && [ $((turns += 1)) = 2 ] && exit 3`
	d := harness.DirWithConfig(t, "format: screen\ngames: 8\nengines: [{name: old, command: ./bot, protocol: jsonl}, {name: new, command: ./failing, protocol: jsonl}]\nthen: {games: 2}")
	d.Write("bot", screenedBot)
	d.Write("failing", strings.Replace(screenedBot, "while read -r turn; do", failing, 1))
	d.Write("broken", "")
	d.Env = append(d.Env, "PLAYER="+d.Path("player"), "BROKEN="+d.Path("broken"))
	_, r, games := d.Play("--slots", "1")
	harness.CheckTerminations(t, games, "normal")
	if s := r.Screen; r.Name != "t" || s.Verdict != "better" || !s.ForfeitsCouldDecide {
		t.Fatal(r.Text())
	}
	check.Contains(t, r.Text(), `engine "new" failed in 8 games when it was asked out of turn, the first time by crash`, "It did not pass")
	check.Contains(t, d.Run(0, "void", "t", "--forfeits", "--engine", "new").Stdout.String(), "8 games")
	d.Env = append(d.Env, "BROKEN="+d.Path("mended"))
	_, r, _ = d.Play()
	check.Equal(t, "once mended", []any{r.Run, r.Screen.Verdict, r.Screen.Discs}, []any{1, "same", 0.0})
}
