package system

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report/explain"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/flawed"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// lateStarts has games that are quick to judge, since their openings leave 14 squares empty.
const lateStarts = "games: 12\nopenings: {random: 46}\nengines: [{name: weak, builtin: random}, {name: strong, builtin: search, limit: {depth: 8, clock: 10m}}]\n"

func TestExplainAgreesOnAStoreAFileAndACluster(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, lateStarts)
	d.Play()
	d.Write("outflank-data/ann.token", d.Run(0, "token", "add", "ann", "--role", "author").Stdout.String())
	stored := harness.DecodeStdout[explain.Result](d.Run(0, "explain", "t", "--engine", "weak", "--json"))
	if ending := stored.Phases[2]; !ending.Exact || ending.DiscsLost <= ending.OpponentDiscsLost || stored.Phases[0].DiscsLost != 0 {
		t.Errorf("the phases are %+v", stored.Phases)
	}
	text := d.Run(0, "explain", "t", "--engine", "weak", "--positions", "worst.obf").StderrHas("to worst.obf", "outflank dashboard").Stdout.String()
	check.Contains(t, text, strings.Join(stored.Summary, "\n"), stored.TurningMoves[0].Replay, "This is advice")
	d.Run(0, "validate", "t.yaml", "--set", "openings={file: worst.obf}")
	fromFile := harness.DecodeStdout[explain.Result](d.Run(0, "explain", "games.jsonl", "--engine", "weak", "--json"))
	check.Equal(t, "the file's phases", check.JSON(fromFile.Phases), check.JSON(stored.Phases))
	check.Contains(t, d.Run(0, "explain", "t", "--engine", "strong").Stdout.String(), "time trouble")
	d.Run(2, "explain", "t").StderrHas("--engine is missing", `"strong", "weak"`)
	d.Run(2, "explain", "t", "--engine", "week").StderrHas(`did you mean "weak"?`)
	d.Run(2, "explain", "games.jsonl", "--engine", "Weak").StderrHas(`did you mean "weak"?`)
	d.Run(2, "explain", "lost.jsonl", "--engine", "weak").StderrHas("cannot read lost.jsonl")
	d.Run(2, "explain", "t", "--engine", "weak", "--positions", "worst.txt").StderrHas(".obf")

	c := harness.NewCluster(d)
	c.StartWorker("w")
	byAuthor := harness.DecodeStdout[explain.Result](c.StartAs("ann", "explain", "t", "--engine", "weak", "--json").Wait(0))
	check.Equal(t, "the author's result", check.JSON(byAuthor), check.JSON(stored))
}

func TestExplainWritesAReportWithItsExplanation(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, lateStarts)
	d.Play()
	r := harness.DecodeStdout[explain.Result](d.Run(0, "explain", "t", "--engine", "weak", "--json", "--report", "r.html"))
	check.Contains(t, d.Read("r.html"), r.Summary[2])
	d.Run(2, "explain", "games.jsonl", "--engine", "weak", "--report", "r.html").StderrHas("needs a stored tournament")
	d.Run(2, "explain", "t", "--engine", "weak", "--report", "r.html", "--sample", "4").StderrHas("--sample of 20 or more")
	d.Run(2, "explain", "t", "--engine", "weak", "--report", "r.txt").StderrHas(".html")
}

func TestExplainReadsPeoplesGames(t *testing.T) {
	harness.Parallel(t)
	d, path := harness.NewDir(t), testenv.DataPath(t, "ggf/ggs-server.ggf")
	r := harness.DecodeStdout[explain.Result](d.Run(0, "explain", path, "--engine", "hercule", "--book-plies", "46", "--json"))
	check.Contains(t, r.Summary[0], "too few")
	check.Equal(t, "the last habit, since GGF has clocks", r.Habits[len(r.Habits)-1].Name, "time_trouble")
}

func TestExplainRefusesAntiOthello(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 2\nrules: anti-othello\n"+harness.InstantGames)
	d.Run(0, "run", "t.yaml")
	d.Run(2, "explain", "t", "--engine", "a").StderrHas("anti-othello")
}

// randomOpenings returns the same transcripts every time, one to a line.
func randomOpenings(count, plies int) string {
	var lines []string
	for random := rand.New(rand.NewPCG(1, 1)); len(lines) < count; {
		var moves []board.Square
		for p := board.Othello.Start(); p.Moves() != 0 && len(moves) < plies; {
			moves = append(moves, flawed.Pick(random, p.Moves()))
			p, _ = p.Play(moves[len(moves)-1])
		}
		if len(moves) == plies {
			lines = append(lines, record.FormatTranscript(moves))
		}
	}
	return strings.Join(lines, "\n")
}

func TestExplainsSuiteTellsAMendedBotFromAWeakOne(t *testing.T) {
	harness.Parallel(t)
	bot := programs.FlawedBot(t)
	// Late starts are quick to judge. The tests of the explain package plant flaws in whole games.
	d := harness.DirWithConfig(t, fmt.Sprintf(`games: 60
openings: {file: late.txt}
engines:
  - {name: weak, command: [%[1]q, "4", corners, "1"], protocol: gtp}
  - {name: sound, command: [%[1]q, "4", none, "2"], protocol: gtp}
`, bot))
	// Random openings would depend on the bot's file, and a few draws blame the lost mobility that follows the flaw.
	d.Write("late.txt", randomOpenings(30, 44))
	d.Run(0, "run", "t.yaml")
	first, _, _ := strings.Cut(d.Run(0, "explain", "t", "--engine", "weak", "--positions", "worst.obf", "--max-positions", "20").Stdout.String(), "\n")
	check.Contains(t, first, "Work on", "corners")
	for flaw, status := range map[string]int{"corners": 1, "none": 0} {
		d.Run(status, "engine", "suite", "--protocol", "gtp", "--expect", "discs_lost=300", "worst.obf", bot, "4", flaw, "1")
	}
}
