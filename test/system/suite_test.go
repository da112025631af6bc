package system

import (
	"math/bits"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

type suiteReport struct {
	Positions, Best, Opinions, Forfeits, Skipped int
	DiscsLost                                    int `json:"discs_lost"`
}

// twelveEmpties is worth -14 to Black.
const twelveEmpties = "OOOOO--OOOOOOOXX-OXXOXXXXXOXXXXOXXXOXXOOXX--OXOOX--OXO----OOOOO- X"

func runSuite(d *harness.Dir, status int, args ...string) suiteReport {
	return harness.DecodeStdout[suiteReport](d.Run(status, append([]string{"engine", "suite", "--json"}, args...)...))
}

// writeSuite writes worst.obf with the positions after the transcripts, and no scores.
func writeSuite(t *testing.T, d *harness.Dir, transcripts ...string) {
	var positions []gamefile.SuitePosition
	for _, text := range transcripts {
		moves, _, err := record.ParseTranscript(board.Othello.Start(), text)
		check.NoError(t, err)
		positions = append(positions, gamefile.SuitePosition{Start: board.Othello.Start(), Moves: moves})
	}
	var text strings.Builder
	check.NoError(t, gamefile.WriteSuite(&text, positions))
	d.Write("worst.obf", text.String())
}

func TestASuiteTellsAStrongEngineFromAWeakOne(t *testing.T) {
	harness.Parallel(t)
	d, ffo := harness.NewDir(t), testenv.DataPath(t, "ffo/fforum-1-19.obf")
	strong := runSuite(d, 0, "--expect", "best=100%,discs_lost=0", ffo, "--set", "limit.depth=20", "search")
	check.Equal(t, "the solver's results", strong, suiteReport{Positions: 19, Best: 19})

	p := d.Run(1, "engine", "suite", "--expect", "best=19", ffo, "greedy").StderrHas("and should be at least 19")
	check.Contains(t, p.Stdout.String(), "    1       14  b1    g8      +18    22", "of 19 positions")
}

func TestEveryKindOfEngineTakesASuite(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	writeSuite(t, d, "f5d6c3", "d3c3b3b2f5a3a1c1", "d3c3b3b2f5a3a1c1"+firstMoveAfter(t, "d3c3b3b2f5a3a1c1"))
	config := "limit: {move_time: 20s}\nengines:\n  - {name: service, url: '" + harness.NewService(t).URL + "/move'}\n  - builtin: greedy\n"
	names := []string{"service", "greedy"}
	for _, bot := range familyBots[1:] {
		config, names = config+familyEntry(t, bot[0], bot[1]), append(names, bot[0])
	}
	d.Write("t.yaml", config)
	for _, name := range names {
		r := runSuite(d, 0, "--config", "t.yaml", "--expect", "forfeits=0", "worst.obf", name)
		check.Equal(t, name+"'s positions and opinions", []int{r.Positions, r.Opinions}, []int{3, 3})
	}
	want := runSuite(d, 0, "worst.obf", "positional")
	for _, protocol := range []string{"gtp", "nboard", "codingame", "uci", "ugi", "jsonl"} {
		check.Equal(t, protocol, runSuite(d, 0, "--protocol", protocol, "worst.obf", programs.Outflank(t), "engine", "serve", "positional"), want)
	}
	d.Run(2, "engine", "suite", "--config", "t.yaml", "worst.obf").StderrHas(`name one of the config's engines after the file; it has "service"`)
}

func firstMoveAfter(t *testing.T, transcript string) string {
	_, p, err := record.ParseTranscript(board.Othello.Start(), transcript)
	check.NoError(t, err)
	if p.Moves() == 0 {
		p = p.Pass()
	}
	return board.Square(bits.TrailingZeros64(p.Moves())).String()
}

func TestAPythonBotTakesASuite(t *testing.T) {
	harness.Parallel(t)
	testenv.Python(t)
	d := harness.NewDir(t)
	d.Write("bot.py", "def move(turn):\n    return 'g1' if 'g1' in turn['legal'] else turn['legal'][0]\n")
	d.Write("one.obf", twelveEmpties)
	check.Equal(t, "results", runSuite(d, 0, "one.obf", "bot.py"), suiteReport{Positions: 1, Best: 1})
}

func TestAnEngineThatCannotBeSetUpNeedsTheMoves(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Write("bare.obf", twelveEmpties+"\n")
	d.Run(2, "engine", "suite", "--protocol", "gtp", "bare.obf", programs.Bot(t)).StderrHas("cannot be set up in a position over GTP", "explain --positions")

	writeSuite(t, d, "f5d6")
	d.Write("mixed.obf", d.Read("worst.obf")+twelveEmpties)
	r := runSuite(d, 1, "--protocol", "gtp", "--expect", "best=0", "mixed.obf", programs.Bot(t))
	check.Equal(t, "asked and skipped", []int{r.Positions, r.Skipped}, []int{1, 1})

	// This engine is first found to speak GTP.
	r = runSuite(d, 0, "bare.obf", programs.Outflank(t), "engine", "serve", "--depth", "20")
	check.Equal(t, "results in another protocol", r, suiteReport{Positions: 1, Best: 1})
}

func TestAFirstPositionBotTakesThePositionsOfItsOwnGames(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 8\nengines:\n  - builtin: greedy\n"+familyEntry(t, "caltech", "caltech"))
	_, _, games := d.Play()
	var transcripts []string
	for _, g := range games {
		plies := 6
		if g.White == "caltech" {
			plies = 7
		}
		transcripts = append(transcripts, g.Moves[:2*plies])
	}
	writeSuite(t, d, append(transcripts, "f5d6c3d3c4f4f6f3")...)
	r := runSuite(d, 0, "--config", "t.yaml", "worst.obf", "caltech")
	check.Equal(t, "asked and skipped", []int{r.Positions, r.Skipped}, []int{8, 1})
}

func TestAForfeitCountsAgainstAnEngineInASuite(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Write("two.obf", twelveEmpties+" -14\n"+twelveEmpties)
	d.Write("bot.sh", "while read line; do echo 'I play d4'; done\n")
	bot := []string{"--set", `protocol={ask: "{board} {side}", answer: "I play {square}"}`, "--set", "limit.move_time=20s", "two.obf", "sh", "bot.sh"}
	testenv.Unix(t)
	check.Equal(t, "results", runSuite(d, 0, bot...), suiteReport{Positions: 2, Forfeits: 2, DiscsLost: 100})
	d.Run(1, append([]string{"engine", "suite", "--expect", "time=1h"}, bot...)...).StderrHas("forfeits is 2, and should be at most 0")
}

func TestASuitesPassesAndEndedGames(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Write("odd.obf", lastMove+" O -64\n--"+strings.Repeat("O", 62)+" X")
	p := d.Run(0, "engine", "suite", "odd.obf", "random").StderrHas("odd.obf:2: the game is over")
	check.Contains(t, p.Stdout.String(), "a1    a1      +64     0", "after a pass", "in 1 of 1 position,")
}

func TestASuiteIsABookForGTP(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "openings: {file: worst.obf}\n"+harness.BotConfig(t, "normal"))
	lines := []string{"f5d6c3d3c4f4f6f3e6e7", "d3c3b3b2f5a3a1c1"}
	writeSuite(t, d, lines...)
	_, _, games := d.Play()
	for _, g := range games {
		check.Contains(t, " "+strings.Join(lines, " ")+" ", " "+g.Moves[:2*g.OpeningPlies]+" ")
	}
}

func TestSuiteRefusesBadInput(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Write("one.obf", twelveEmpties)
	d.Write("over.obf", strings.Repeat("O", 64)+" X")
	for args, want := range map[string]string{
		"":                             "FILE is missing",
		"one.obf":                      "the engine's command is missing",
		"missing.obf greedy":           "missing.obf: cannot read the positions",
		"over.obf greedy":              "no position in which a side can move",
		"one.obf greedy --json":        "put flags before it",
		"one.obf --wrong greedy":       "unknown flag",
		"--solve 60 one.obf greedy":    "from 0 to 36",
		"--expect h1 one.obf greedy":   "write a bound like best=18",
		"--timeout -1s one.obf greedy": "cannot be negative",
	} {
		check.Equal(t, "stdout", d.Run(2, strings.Fields("engine suite "+args)...).StderrHas(want).Stdout.String(), "")
	}
}
