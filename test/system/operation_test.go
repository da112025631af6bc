package system

import (
	"encoding/json"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// endless never finishes within a test.
const endless = "games: 100000000\n" + quick

func (c *cluster) admin(args ...string) string {
	c.Helper()
	return c.as("admin", args...).wait(0).stdout.String()
}

func (c *cluster) status() (s report.Status) {
	c.Helper()
	must(c, json.Unmarshal([]byte(c.admin("status", "--json")), &s))
	return s
}

func (c *cluster) played(name string) float64 {
	return c.coordinator.metric(`outflank_tournament_played_games{tournament="` + name + `"}`)
}

func TestPauseResumeAndCancel(t *testing.T) {
	t.Parallel()
	c := newCluster(deskWith(t, endless), false)
	c.write("short.yaml", three)
	c.worker("one")
	waiting := c.as("admin", "submit", "t.yaml", "--wait")
	eventually(t, "status has a time left", func() bool { s := c.status(); return len(s.Tournaments) > 0 && s.Tournaments[0].SecondsLeft > 0 })
	contains(t, c.admin("pause", "t"), "t: paused")
	paused := c.played("t")

	c.coordinator.kill()
	c.startCoordinator()
	c.admin("submit", "short.yaml", "--wait")
	equal(t, "games while paused", c.played("t"), paused)
	c.as("admin", "pause", "short").wait(2).said("finished")
	c.as("admin", "pause", "nope").wait(2).said(`no tournament is named "nope"`)

	contains(t, c.admin("resume", "t"), "t: running")
	eventually(t, "it goes on", func() bool { return c.played("t") > paused })
	contains(t, c.admin("cancel", "t"), "t: cancelled")
	waiting.wait(1).said("cancelled")
	c.admin("export", "t", "--out", "games.jsonl")
	c.recount(c.as("admin", "status", "t", "--json").wait(0).report(), c.games("games.jsonl"))
}

func TestSlotsAreSharedByPriority(t *testing.T) {
	c := newCluster(deskWith(t, endless), false)
	c.write("short.yaml", three)
	w := c.worker("one")
	// It is time that is shared, and the first job's includes unpacking the evaluation.
	c.admin("submit", "t.yaml", "--wait", "--set", "name=first", "--set", "games=2")
	c.admin("submit", "t.yaml", "--set", "name=low")
	c.admin("submit", "t.yaml", "--set", "name=high", "--set", "priority=4")
	eventually(t, "both have begun", func() bool { return c.played("low") > 0 && c.played("high") > 0 })
	const playing = `outflank_worker_game_duration_seconds_sum`
	low, high := c.played("low"), c.played("high")
	w.awaitMetric(playing, w.metric(playing)+8)
	// A stall of the machine is charged to one of them, and takes a while to even out.
	eventually(t, "priority 4 has played 2 to 8 times as much as priority 1", func() bool {
		ratio := (c.played("high") - high) / (c.played("low") - low)
		return ratio >= 2 && ratio <= 8
	})
	contains(t, c.admin("submit", "short.yaml", "--wait"), "finished")
	r := c.as("admin", "submit", "t.yaml", "--json", "--set", "name=low", "--set", "priority=9").wait(0).report()
	equal(t, "the run after a change of priority", r.Run, 1)
	for _, listed := range c.status().Tournaments {
		equal(t, listed.Name, listed.Priority, map[string]int{"low": 9, "high": 4, "first": 1, "short": 1}[listed.Name])
	}
}

func TestDeleteAndPruneAskFirst(t *testing.T) {
	t.Parallel()
	c, _, _ := playedCluster(t)
	c.write("long.yaml", endless)
	c.admin("submit", "t.yaml", "--wait", "--set", "name=other")
	c.admin("submit", "long.yaml")
	c.admin("pause", "long")
	answering := func(answer string, args ...string) *process {
		p := c.command(outflank(t), append(args, "--nats", c.url, "--token-file", "outflank-data/admin.token")...)
		p.cmd.Stdin = strings.NewReader(answer)
		return p.start()
	}
	c.as("admin", "delete", "long", "--yes").wait(2).said(`"outflank cancel" it first`)
	c.as("admin", "delete", "t@1", "--yes").wait(2).said("only a whole tournament")
	for _, answer := range []string{"", "n\n"} {
		contains(t, answering(answer, "delete", "t").wait(2).said("Go on?").stdout.String(), "t: 1 run, the last with 60 games")
	}
	contains(t, c.admin("prune"), "nothing to remove")
	equal(t, "tournaments", len(c.status().Tournaments), 3)
	answering("y\n", "delete", "t").wait(0)
	c.as("admin", "status", "t").wait(2)
	contains(t, answering("yes\n", "prune", "--older-than", "0d").wait(0).stdout.String(), "other: 1 run")

	c.coordinator.kill()
	c.startCoordinator()
	if left := c.status().Tournaments; len(left) != 1 || left[0].Name != "long" {
		t.Errorf("left: %+v", left)
	}
	_, r, _ := c.finish(c.submitAndWait())
	equal(t, "the run of a name used again", r.Run, 1)
	equal(t, "games played anew", c.coordinator.metric(committed), 60)
}

func TestPruneKeepsWhatChangedWhileItAsked(t *testing.T) {
	t.Parallel()
	c, _, _ := playedCluster(t)
	c.admin("submit", "t.yaml", "--wait", "--set", "name=second")
	c.admin("submit", "t.yaml", "--wait", "--set", "name=third")
	p := c.command(outflank(t), "prune", "--older-than", "0d", "--nats", c.url, "--token-file", "outflank-data/admin.token")
	keyboard, err := p.cmd.StdinPipe()
	must(t, err)
	p.start().await("Go on")
	c.admin("submit", "t.yaml", "--wait", "--set", "name=second", "--set", "seed=2")
	_, err = keyboard.Write([]byte("y\n"))
	must(t, err)
	p.wait(1).said(`kept ["second"]`, "the other 2 tournaments")
	equal(t, "tournaments", len(c.status().Tournaments), 1)
}

func TestSIGTERMDrainsAWorkerAndASecondSignalHurriesIt(t *testing.T) {
	testenv.Unix(t)
	for _, hurried := range []bool{false, true} {
		d := deskWith(t, botConfig(t, "ok"))
		awaitBot, open := d.gated()
		c := newCluster(d, false)
		w, p := c.worker("leaving", "--trust"), c.submitAndWait()
		awaitBot()
		w.signal(syscall.SIGTERM)
		c.awaitReason("draining")
		want := 2
		if hurried {
			w.signal(syscall.SIGTERM).wait(0)
			want = 0
		}
		open()
		w.wait(0)
		c.worker("staying", "--trust")
		c.finish(p)
		equal(t, "games by the worker that left", strings.Count(d.read("games.jsonl"), `"worker":"leaving"`), want)
		equal(t, "lost jobs", c.coordinator.metric(`outflank_job_retries_total{reason="lost"}`), 0)
	}
}

func TestLogsInJSON(t *testing.T) {
	d := deskWith(t, three)
	d.run(2, "coordinator", "--log-format", "xml").said("use text or json")
	d.env = append(d.env, "OUTFLANK_LOG_FORMAT=json")
	c := &cluster{desk: d, coordinator: d.start("coordinator", "--listen", ":0")}
	c.url = c.coordinator.await(`"url":"(nats://[^"]+)`)
	w := c.worker("a \"b\"")
	c.finish(c.submitAndWait())
	w.said(`"worker":"a \"b\""`)
	for _, p := range []*process{w, c.coordinator, d.run(2, "coordinator", "--listen", ":0").said("in use")} {
		p.kill()
		for line := range strings.Lines(p.stderr.String()) {
			var record struct{ Time, Level, Msg string }
			if json.Unmarshal([]byte(line), &record) != nil || record.Time == "" || record.Level == "" || record.Msg == "" {
				t.Errorf("not a record: %s", line)
			}
		}
	}
}
