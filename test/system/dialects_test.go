package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// familyBots has each mock of programs.FamilyBot with its protocol.
var familyBots = [][2]string{
	{"caltech", "caltech"}, {"columbia", "columbia"}, {"toronto", "toronto"}, {"umea", "umea"}, {"nthu", "nthu"}, {"aothello", "aothello"},
	{"botzone", "botzone"}, {"botzone-simple", "botzone"}, {"botzone-staying", "botzone"}, {"botzone-simple-staying", "botzone"},
	{"plain", `{ask: "{board} {side}", answer: "I play {square}"}`},
}

func familyEntry(t *testing.T, mock, protocol string) string {
	return fmt.Sprintf("  - {name: %s, command: ['%s', %[1]s], protocol: %[3]s}\n", mock, programs.FamilyBot(t), protocol)
}

func TestEveryFamilyPlaysItsMock(t *testing.T) {
	harness.Parallel(t)
	config, want := "format: gauntlet\ngames: 2\nlimit: {move_time: 20s}\nengines:\n  - {name: search, builtin: search, limit: {depth: 3}}\n", map[string]int64{"search": 0}
	for _, bot := range familyBots {
		config, want[bot[0]] = config+familyEntry(t, bot[0], bot[1]), 0
	}
	d := harness.DirWithConfig(t, config)
	p, r, games := d.Play()
	check.Equal(t, "forfeits", harness.Forfeits(r), want)
	harness.CheckTerminations(t, games, "normal")
	p.StderrHas(`engine "caltech" is sent no board over caltech, so it can only start from the first position`)
	for _, g := range games {
		if caltech := g.Black == "caltech" || g.White == "caltech"; caltech != (g.OpeningPlies == 0) {
			t.Errorf("%s against %s has an opening of %d plies", g.Black, g.White, g.OpeningPlies)
		}
	}
}

func TestABotIsToldHowItsGameEnded(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 2\nengines:\n  - builtin: greedy\n"+familyEntry(t, "columbia", "columbia, view: mirrored"))
	d.Env = append(d.Env, "FINALS="+d.Path("finals"))
	_, _, games := d.Play()
	for _, g := range games {
		_, end, err := record.ParseTranscript(board.Othello.Start(), g.Moves)
		check.NoError(t, err)
		cells := end.String()[:64]
		check.Contains(t, d.Read("finals"), fmt.Sprintln(strings.Count(cells, "X"), strings.Count(cells, "O")))
	}
}

func TestAFirstPositionBotsRepeatsDoNotNarrowTheIntervals(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 8\nengines:\n  - builtin: greedy\n"+familyEntry(t, "caltech", "caltech"))
	_, few, games := d.Play()
	firstMoves, played := map[string]bool{}, map[string]bool{}
	for _, g := range games {
		moves, _, _ := record.ParseTranscript(board.Othello.Start(), g.Moves)
		firstMoves[g.Moves[:2]], played[g.Black+record.FormatTranscript(opening.AppendCanonical(nil, moves))] = true, true
	}
	check.Equal(t, "first moves", len(firstMoves), 4)
	check.Equal(t, "distinct games", few.DistinctGames, int64(len(played)))
	if len(played) <= 2 {
		t.Errorf("symmetry gave only %d different games", len(played))
	}
	_, many, _ := d.Play("--set", "games=64")
	check.Equal(t, "distinct games of eight times as many", many.DistinctGames, few.DistinctGames)
	check.Contains(t, strings.Join(many.Warnings, "\n"), "do not narrow the intervals; an engine that plays no openings needs an opponent")
	width := func(r report.Report) float64 { return *r.Standings[0].High - *r.Standings[0].Low }
	if width(many) < 0.9*width(few) {
		t.Errorf("repeats narrowed the interval from %.0f to %.0f Elo", width(few), width(many))
	}
	rated := d.Run(0, "rate", "--json", "games.jsonl").Report()
	if width(rated) < 0.9*width(few) {
		t.Errorf("rate narrowed the interval from %.0f to %.0f Elo", width(few), width(rated))
	}
	_, tested, _ := d.Play("--set", "games=64", "--set", "format=match", "--set", "sprt.bounds=[0,5]")
	if tested.SPRT.IndependentPairs > opening.Symmetries {
		t.Errorf("a sequential test counts %d independent pairs", tested.SPRT.IndependentPairs)
	}
}

func TestRunTakesAFirstPositionBotFromItsEnginesFile(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 2\nengines: [{use: caltech}, {builtin: greedy}]\n")
	d.Write("engines.yaml", "engines:\n"+familyEntry(t, "caltech", "caltech"))
	_, _, games := d.Play("--engines", "engines.yaml")
	check.Equal(t, "games, and the first one's opening", []int{len(games), games[0].OpeningPlies}, []int{2, 0})
	harness.CheckTerminations(t, games, "normal")
}

// Only the worker knows that its engine is sent no board, and the files of the other come only through NATS.
func TestDialectsOnAFarWorker(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.NewDir(t)
	d.AnyStart = true
	d.Write("engines.yaml", "engines:\n"+familyEntry(t, "caltech", "caltech"))
	d.Write("class/bots/ada/bot.sh", fmt.Sprintf("exec '%s' nthu \"$@\"\n", programs.FamilyBot(t)))
	d.Write("class/book.txt", strings.Repeat("-", 27)+"OX------OO"+strings.Repeat("-", 27)+" X\n")
	d.Write("class/t.yaml", "games: 2\nopenings: {file: book.txt}\nengines:\n  - use: caltech\n  - builtin: greedy\n"+
		"  - {glob: bots/*/bot.sh, command: 'sh {file}', protocol: nthu, wrapper: env}\n")
	c := harness.NewCluster(d)
	submitAndRemove(c, "class")
	startRemoteWorker(c, "far", "--trust", "--engines", d.Path("engines.yaml"))
	r, games := awaitEnd(c)
	check.Contains(t, fmt.Sprint(r.Warnings), "can only start from the first position")
	check.Equal(t, "games", len(games), 6)
	harness.CheckTerminations(t, games, "normal")
	for _, g := range games {
		if setUp := g.Start != "" && g.Start != board.Othello.Start().String(); setUp == (g.Black == "caltech" || g.White == "caltech") {
			t.Errorf("%s against %s starts from %q", g.Black, g.White, g.Start)
		}
	}
}

func TestCheckAndGaugeTakeAFirstPositionBot(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	out := d.Run(0, "engine", "check", "--protocol", "caltech", programs.FamilyBot(t), "caltech").Stdout.String()
	check.Contains(t, out, "ok    plays a game in which it is driven to pass", "Fit to play")
	if strings.Contains(out, "driven to pass (passes in it: 0") {
		t.Errorf("it never had to pass:\n%s", out)
	}
	gauged := harness.DecodeStdout[struct {
		Games, Repeats, Forfeits int
		Opponents                []struct{ Wins, Draws, Losses int }
	}](d.Run(0, "engine", "gauge", "--json", "--games", "4", "--protocol", "caltech", programs.FamilyBot(t), "caltech"))
	counted := gauged.Repeats
	for _, o := range gauged.Opponents {
		counted += o.Wins + o.Draws + o.Losses
	}
	check.Equal(t, "games, those accounted for, and forfeits", []int{gauged.Games, counted, gauged.Forfeits}, []int{4, 4, 0})
}

func TestValidateSaysHowLongAProcessLives(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "engines:\n"+familyEntry(t, "caltech", "caltech")+familyEntry(t, "nthu", "nthu")+"  - {url: 'http://127.0.0.1:1/', concurrency: 8}\n")
	check.Contains(t, d.Run(0, "validate", "t.yaml").Stdout.String(), "a process for each game\n  nthu: ", "of grace, a process for each move\n", "8 games at once")
}

func TestAPrintedPresetPlays(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	check.Contains(t, d.Run(0, "engine", "dialect").Stdout.String(), "caltech   Caltech CS 2", "\numea ")
	d.Run(2, "engine", "dialect", "umeo").StderrHas(`did you mean "umea"?`)
	entry := d.Run(0, "engine", "dialect", "toronto").Stdout.String()
	check.Contains(t, entry, "# Toronto CSC384")
	entry = strings.NewReplacer("./bot", fmt.Sprintf("['%s', toronto]", programs.FamilyBot(t)), ",0,0,0", ",0,1,1").Replace(entry)
	d.Write("t.yaml", "games: 2\nengines:\n  - builtin: greedy\n"+entry)
	_, _, games := d.Play()
	harness.CheckTerminations(t, games, "normal")
}

// A bot that plays at random cannot play a game again, so only its own process can go on.
func TestAFirstPositionBotPlaysInARoom(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.NewDir(t)
	d.Write("bots.yaml", "engines:\n"+familyEntry(t, "caltech-random", "caltech")+familyEntry(t, "nthu", "nthu"))
	d.Env = append(d.Env, "OUTFLANK_ROOM_ENGINES=bots.yaml")
	c := harness.NewCluster(d)
	c.StartWorker("one", "--trust")
	c.StartWorker("two", "--trust")
	s := c.Coordinator.Dashboard()
	v := s.JoinRoom(s.OpenRoom(harness.AsGuest("a"), ""), harness.AsGuest("a"))
	for bot, plies := range map[string]int{"caltech-random": 8, "nthu": 4} {
		last := v.Table.ID
		v.Send(`{"type": "launch", "bots": ["", %q]}`, bot)
		v.ReadUntil(func() bool { return v.Table.ID != last })
		done := func() bool {
			if strings.Contains(v.Table.Waiting, "first position") {
				t.Fatal(v.Table.Waiting)
			}
			return len(v.Table.Moves) >= 2*plies || v.Table.Ended != ""
		}
		for v.ReadUntil(func() bool { return done() || v.ToMove() }); !done(); v.ReadUntil(func() bool { return done() || v.ToMove() }) {
			v.Move()
		}
		check.Equal(t, "how the game with "+bot+" has ended", v.Table.Ended, "")
		v.Send(`{"type": "resign"}`)
		v.ReadUntil(func() bool { return v.Table.Ended != "" })
	}
}
