package chaos

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// fourEngines takes long enough to be killed in the middle.
const fourEngines = `games: 400
limit: {nodes: 150}
engines: [{builtin: random}, {builtin: greedy}, {builtin: positional}, {builtin: search}]
`

func TestKilledRunEndsWithTheSameGames(t *testing.T) {
	harness.Parallel(t)
	_, wantReport, want := harness.DirWithConfig(t, fourEngines).Play()
	d, rng := harness.DirWithConfig(t, fourEngines), rand.New(rand.NewPCG(1, 1))
	// The first kills land in start-up, while the store is being made.
	for kill := range 16 {
		p := d.Start("run", "t.yaml")
		time.Sleep(time.Duration(rng.IntN(1+kill*kill)+3*kill) * time.Millisecond)
		p.Kill()
	}
	_, r, games := d.Play()
	d.Run(0, "verify") // a kill is no damage
	check.Equal(t, "games", games, want)
	check.Equal(t, "report", r, wantReport)
}

// The bot's gate holds the tournament open until everything has been killed.
func TestKilledClusterEndsWithTheSameGames(t *testing.T) {
	harness.OnBothServers(t, func(t *testing.T, newCluster func(*harness.Dir) *harness.Cluster) {
		harness.ParallelWaiting(t)
		config := harness.BotConfig(t, "ok") + "  - builtin: random\n  - builtin: positional\n"
		_, wantReport, want := harness.DirWithConfig(t, config).Play("--set", "games=100")
		d := harness.DirWithConfig(t, config)
		awaitBot, open := d.GateBot()
		c := newCluster(d)
		one, submit := c.StartWorker("one", "--trust"), c.SubmitAndWait("--set", "games=100")
		awaitBot()
		one.Kill()
		c.StartWorker("one", "--trust")
		two := c.StartWorker("two", "--trust")
		c.Coordinator.AwaitMetric(`outflank_job_retries_total{reason="lost"}`, 1)

		open()
		c.Coordinator.AwaitMetric(harness.CommittedGames, 20)
		d.Write("gate", "")
		c.Coordinator.Kill()
		c.StartCoordinator()
		submit.Kill()
		submit = c.SubmitAndWait("--set", "games=100")
		if c.NATS != nil {
			c.NATS.Kill()
			c.StartNATS()
		}
		two.Kill()
		open()
		_, r, games := c.Finish(submit)
		check.Equal(t, "games", games, want)
		harness.CheckSameReport(t, r, wantReport)
	})
}

// Each example is cut down, and is run once undisturbed and once with five kills.
func TestEveryFormatRunsFromItsExampleAndSurvivesKills(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ settings, want string }{
		"gauntlet": {"games=20", "1  search 3"},
		"sprt":     {"engines.new.limit.nodes=120 engines.old.limit.nodes=100", "H1 is accepted"},
		"swiss":    {"games=20", "Buchholz"},
		"knockout": {"games=20", "(bye)"},
		"ladder":   {"games=20", "1  search 3"},
		"adaptive": {"adaptive.precision=100", "1,000  1000 nodes"},
		"tune":     {"games=2000", "    params: {discs: "},
	} {
		t.Run(name, func(t *testing.T) {
			harness.Parallel(t)
			config, err := os.ReadFile(filepath.Join(testenv.Root(t), "configs", name+".yaml"))
			check.NoError(t, err)
			undisturbed, began := harness.DirWithConfig(t, string(config)), time.Now()
			_, wantReport, want := undisturbed.Play(harness.SetFlags(c.settings + " name=t")...)
			took, rng := time.Since(began), rand.New(rand.NewPCG(1, 1))
			check.Contains(t, undisturbed.Run(0, "status", "t").Stdout.String(), c.want)
			d := harness.DirWithConfig(t, string(config))
			for slots := range 5 {
				p := d.Start(append(harness.SetFlags(c.settings+" name=t"), "run", "t.yaml", "--slots", fmt.Sprint(1+slots))...)
				time.Sleep(time.Duration(rng.Int64N(int64(took / 2))))
				p.Kill()
			}
			_, r, games := d.Play(harness.SetFlags(c.settings + " name=t")...)
			check.Equal(t, "games", games, want)
			check.Equal(t, "report", r, wantReport)
		})
	}
}
