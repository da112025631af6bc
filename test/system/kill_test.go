package system

import (
	"math/rand/v2"
	"testing"
	"time"
)

// Long enough to be killed in the middle, with four engines.
const event = `games: 1000
limit: {nodes: 150}
engines: [{builtin: random}, {builtin: greedy}, {builtin: positional}, {builtin: search}]
`

func TestKilledRunEndsWithTheSameGames(t *testing.T) {
	_, wantReport, want := deskWith(t, event).play()
	d, rng := deskWith(t, event), rand.New(rand.NewPCG(1, 1))
	// The first kills land in start-up, while the store is being made.
	for kill := range 16 {
		p := d.start("run", "t.yaml")
		time.Sleep(time.Duration(rng.IntN(1+kill*kill)+3*kill) * time.Millisecond)
		p.kill()
	}
	_, r, games := d.play()
	equal(t, "games", games, want)
	equal(t, "report", r, wantReport)
}

// The bot's gate holds the tournament open until everything has been killed.
func TestKilledClusterEndsWithTheSameGames(t *testing.T) {
	config := botConfig(t, "ok") + "  - builtin: random\n  - builtin: positional\n"
	_, wantReport, want := deskWith(t, config).play("--set", "games=200")
	bothServers(t, func(t *testing.T, outside bool) {
		d := deskWith(t, config)
		awaitBot, open := d.gated()
		c := newCluster(d, outside)
		one, submit := c.worker("one", "--trust"), c.submitAndWait("--set", "games=200")
		awaitBot()
		one.kill()
		c.worker("one", "--trust")
		two := c.worker("two", "--trust")
		c.coordinator.awaitMetric(`outflank_job_retries_total{reason="lost"}`, 1)

		open()
		c.coordinator.awaitMetric(committed, 20)
		d.write("gate", "")
		c.coordinator.kill()
		c.startCoordinator()
		submit.kill()
		submit = c.submitAndWait("--set", "games=200")
		if outside {
			c.outside.kill()
			c.startNATS()
		}
		two.kill()
		open()
		_, r, games := c.finish(submit)
		equal(t, "games", games, want)
		equal(t, "report", r, wantReport)
	})
}
