package system

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// batchMatch has the batch bot, with some flags, play the opponents.
func batchMatch(t testing.TB, flags string, games int, opponents string) *harness.Dir {
	return harness.DirWithConfig(t, fmt.Sprintf("games: %d\nformat: gauntlet\nengines: [{name: net, protocol: jsonl, command: ['%s', %s]}, %s]\n",
		games, programs.BatchBot(t), flags, opponents))
}

// playAtOnce plays on one slot and in a store of its own. It returns each game's id, moves and end, and the batches' sizes.
func playAtOnce(d *harness.Dir, concurrency int, args ...string) (p *harness.Process, games []string, batches []int) {
	d.Helper()
	d.Write("batches", "")
	p, _, played := d.Play(append(args, "--slots", "1", "--data", fmt.Sprint("data", concurrency), "--set", fmt.Sprint("engines.net.concurrency=", concurrency))...)
	for _, g := range played {
		games = append(games, g.ID+" "+g.Moves+" "+g.Termination)
	}
	for size := range strings.FieldsSeq(d.Read("batches")) {
		n, err := strconv.Atoi(size)
		check.NoError(d, err)
		batches = append(batches, n)
	}
	slices.Sort(games)
	return p, games, batches
}

func TestGamesAtOnceAreTheSameGamesInFewCalls(t *testing.T) {
	harness.Parallel(t)
	d := batchMatch(t, "-note=1", 16, fmt.Sprintf("{builtin: random}, {builtin: search, limit: {depth: 1}}, {name: gtp, command: ['%s']}", programs.Bot(t)))
	_, alone, single := playAtOnce(d, 1)
	_, together, batches := playAtOnce(d, 16)
	check.Equal(t, "games", together, alone)
	check.Equal(t, "the largest batches", [2]int{slices.Max(single), slices.Max(batches)}, [2]int{1, 16})
	if len(batches)*12 > len(single) {
		t.Errorf("%d calls, against %d for one game at a time", len(batches), len(single))
	}
	d.Write("batches", "")
	d.Play("--data", "data16", "--set", "engines.net.concurrency=3")
	check.Equal(t, "calls after a change of concurrency", d.Read("batches"), "")
}

func TestAFaultInABatchLosesOnlyItsOwnGame(t *testing.T) {
	t.Parallel()
	for fault, termination := range map[string]string{"crash": "crash", "illegal": "illegal-move", "nonsense": "illegal-move", "hang": "time"} {
		t.Run(fault, func(t *testing.T) {
			harness.ParallelWaiting(t)
			d := batchMatch(t, "-fault="+fault, 4, "{builtin: greedy}")
			var args []string
			if fault == "hang" {
				args = []string{"--set", "timeouts.move=1s"}
			}
			_, alone, _ := playAtOnce(d, 1, args...)
			_, together, _ := playAtOnce(d, 4, args...)
			check.Equal(t, "games", together, alone)
			check.Contains(t, strings.Join(together, "\n"), " "+termination, " normal")
		})
	}
}

func TestABotThatFailsOnBatchesStillPlays(t *testing.T) {
	harness.Parallel(t)
	p, games, _ := playAtOnce(batchMatch(t, "-largest=1", 2, "{builtin: greedy}"), 2)
	check.Equal(t, "games that ended normally", strings.Count(strings.Join(games, "\n"), " normal"), 2)
	check.Contains(t, p.Stdout.String(), "failed on a batch of turns", "out of GPU memory")
}

func TestABatchHasTheSumOfItsTurnsTimes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		flags, termination string
		games              int
	}{
		{"-turn=10ms", " normal", 64}, // a call takes longer than one move may
		{"-turn=600ms", " time", 2},
	} {
		t.Run(c.flags, func(t *testing.T) {
			harness.ParallelWaiting(t)
			d := batchMatch(t, c.flags, c.games, "{builtin: greedy}")
			_, games, _ := playAtOnce(d, c.games, harness.SetFlags("limit.move_time=500ms openings.random=50")...)
			check.Equal(t, "games that ended in"+c.termination, strings.Count(strings.Join(games, "\n"), c.termination), c.games)
		})
	}
}

func TestABatchMayBeLargerThanAPipe(t *testing.T) {
	harness.Parallel(t)
	d := batchMatch(t, "-note=2000, -buffer=512", 512, "{builtin: greedy}")
	p, games, _ := playAtOnce(d, 512, "--set", "openings.random=50")
	check.Equal(t, "games that ended normally", strings.Count(strings.Join(games, "\n"), " normal"), 512)
	if strings.Contains(p.Stdout.String(), "failed on a batch") {
		t.Error(p.Stdout.String())
	}
}
