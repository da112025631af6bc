package worker

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const (
	pythonEntry = "python: bot.py"
	builtEntry  = "build: 'g++ -o bot bot.cpp', command: [./bot], protocol: jsonl"
	firstMove   = "def move(turn):\n    print('thinking')\n    return turn['legal'][0]\n"
)

// entry stores a file, and returns a match of the sandboxed engine that has it and the given keys.
func (c *testCoordinator) entry(keys, file, text string) *spec.Tournament {
	t, dir := c.t, c.t.TempDir()
	t.Helper()
	testenv.Python(t)
	testenv.Sandbox(t)
	_, err := c.conn.JS.CreateOrUpdateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: wire.FileBucket})
	check.NoError(t, err)
	match := fmt.Sprintf("name: test\ngames: 100\nopenings: {random: 4}\nengines:\n- {name: ann, sandbox: true, memory: 128MiB, disk: 4MiB, files: [%s], %s}\n- {builtin: random}\n", file, keys)
	check.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
	check.NoError(t, os.WriteFile(filepath.Join(dir, "match.yaml"), []byte(match), 0o600))
	loaded, err := config.Load(filepath.Join(dir, "match.yaml"), nil, nil)
	check.NoError(t, err)
	for hash, list := range loaded.Bundles {
		check.NoError(t, c.conn.PutFile(t.Context(), list[0].Hash, []byte(text)))
		check.NoError(t, c.conn.PutFile(t.Context(), hash, list.Encode()))
	}
	loaded.Spec.Engines[0].KeepLog = true
	return &loaded.Spec
}

func (c *testCoordinator) queueCheck(id string, t *spec.Tournament) {
	c.checks <- &wire.EntryCheck{ID: id, Spec: *t}
	reply := *c.reply.Load()
	reply.ChecksWanted = true
	c.reply.Store(&reply)
}

func (c *testCoordinator) outcome(id string) wire.CheckOutcome {
	c.t.Helper()
	return c.awaitHeartbeat("the outcome of "+id, func(beat wire.Heartbeat) bool { _, has := beat.Checked[id]; return has }).Checked[id]
}

func (c *testCoordinator) checked(id string, t *spec.Tournament) wire.CheckOutcome {
	c.t.Helper()
	c.queueCheck(id, t)
	return c.outcome(id)
}

func TestABrokenEntryGetsAMessageForItsAuthor(t *testing.T) {
	c := newTestCoordinator(t)
	c.startWorker(Options{Sandbox: true})
	onTurn := func(body string) string { return "import os, time\ndef move(turn):\n    " + body + "\n" }
	for _, test := range []struct{ what, keys, text, cause, output, move string }{
		{"syntax", pythonEntry, "def move(:\n", "did not start", "SyntaxError", ""},
		{"import", pythonEntry, "import helper\n", "helper", `File "bot.py", line 1`, ""},
		{"package", pythonEntry, "raise ModuleNotFoundError(name='torch')\n", "ask the host", "Traceback", ""},
		{"crash", pythonEntry, onTurn("return 1 / 0"), "ZeroDivisionError", `File "bot.py", line 3`, ""},
		{"illegal", pythonEntry, onTurn("return 'a1'"), "played a1, which is illegal", "", "a1"},
		{"no square", pythonEntry, onTurn("return (2, 3)"), "It returned (2, 3), which is not a move", "", ""},
		{"hang", pythonEntry + ", limit: {move_time: 50ms}", onTurn("time.sleep(5)"), "no move within the limit of 50ms", "", ""},
		{"flood", pythonEntry, onTurn("[print('x' * 1000) for _ in range(12000)]"), "output limit", "xxx", ""},
		{"memory", pythonEntry, onTurn("kept = b'x' * (300 << 20); time.sleep(5)"), "memory limit of 128 MiB", "", ""},
		{"disk", pythonEntry, onTurn("open('big', 'wb').write(bytes(12 << 20))"), "disk limit of 4 MiB", "", ""},
		{"compiler", builtEntry, "int main() { return oops; }\n", "did not build", "bot.cpp:1:21: error", ""},
	} {
		file := "bot.py"
		if test.keys == builtEntry {
			testenv.Program(t, "g++", "g++")
			file = "bot.cpp"
		}
		outcome := c.checked(test.what, c.entry(test.keys, file, test.text))
		f := outcome.Failure
		if f == nil {
			t.Errorf("%s: got %+v", test.what, outcome)
			continue
		}
		all, inPlay := fmt.Sprintf("%+v", *f), strings.HasPrefix(test.text, "import os")
		if !strings.Contains(f.Cause, test.cause) || !strings.Contains(strings.Join(f.Output, "\n"), test.output) || f.Move != test.move || inPlay != (f.Position != "") {
			t.Errorf("%s: got %s", test.what, all)
		}
		for _, hosts := range []string{"/tmp", "timeouts.", "move_time", "under files", "set dir", "pip", "~/"} {
			if strings.Contains(all, hosts) {
				t.Errorf("%s: the entrant is told of %q: %s", test.what, hosts, all)
			}
		}
	}
	lacking := c.checked("no compiler", c.entry("build: 'no-such-compiler bot.cpp', command: [./bot], protocol: jsonl", "bot.cpp", "\n"))
	if lacking.Failure != nil || !strings.Contains(lacking.Obstacle, "no-such-compiler") {
		t.Errorf("a worker without the compiler gave %+v", lacking)
	}
}

func TestEntriesThatPlayAlikeHaveTheSameHash(t *testing.T) {
	c := newTestCoordinator(t)
	c.startWorker(Options{Sandbox: true})
	first := c.checked("first", c.entry(pythonEntry, "bot.py", firstMove))
	copied := c.checked("copied", c.entry(pythonEntry, "bot.py", "def move(t):\n    return t['legal'][:1][0]\n"))
	other := c.checked("other", c.entry(pythonEntry, "bot.py", "def move(t):\n    return t['legal'][-1]\n"))
	if first.Failure != nil || len(first.Passed) != first.Steps || !slices.Contains(first.Log, "thinking") || !slices.Contains(first.Passed, "plays a whole game as White") {
		t.Errorf("a good entry gave %+v, %+v", first, first.Failure)
	}
	if first.Moves != copied.Moves || first.Moves == other.Moves || other.Moves == "" {
		t.Errorf("the hashes are %q, %q for a copy and %q for another", first.Moves, copied.Moves, other.Moves)
	}
	slow := c.checked("slow", c.entry(pythonEntry, "bot.py", "import time\ndef move(t):\n    time.sleep(0.11)\n    return t['legal'][0]\n"))
	if slow.Moves == "" || slow.Passed[slow.Steps-1] != "plays a game to its end" {
		t.Errorf("a slow entry was not spared whole games: %+v", slow)
	}
}

func TestGamesAndRoomsUseTheChecksBuildAndGamesKeepTheLog(t *testing.T) {
	c := newTestCoordinator(t)
	c.startWorker(Options{Sandbox: true, CacheBytes: 1 << 20})
	// Each build leaves another stamp, which the bot prints.
	bot := "def move(turn):\n    print(open('stamp').read(), end='')\n    return turn['legal'][0]\n"
	match := c.entry(pythonEntry+", build: [sh, -c, 'date +%s%N > stamp']", "bot.py", bot)
	outcome := c.checked("built", match)
	if len(outcome.Log) == 0 {
		t.Fatalf("got %+v, %+v", outcome, outcome.Failure)
	}
	c.assignRun(match)
	c.queueJob(1, [2]int{0, 1}, 0, 1)
	_, pairs := c.answerResult(wire.ResultSettled)
	for i, g := range pairs[0].Games {
		if !strings.HasSuffix(g.Logs[i], outcome.Log[0]) || g.Logs[1-i] != "" {
			t.Errorf("game %d has the logs %q, and the check's build has the stamp %s", i, g.Logs, outcome.Log[0])
		}
	}

	c.reply.Store(&wire.HeartbeatReply{BotMovesWanted: true})
	if poll := receive(t, "a poll", c.polls); !poll.CanRun(&match.Engines[0]) || poll.CanRun(&spec.Engine{Python: "bot.py"}) {
		t.Errorf("a worker with --sandbox polls with %+v", poll)
	}
	c.botMoves <- &wire.BotMoveRequest{ID: "move", Spec: *match}
	if result := receive(t, "the bot's move", c.polls).Last; result.Cause != "" || result.Move.String() != "d3" {
		t.Errorf("the bot's move in a room is %+v", result)
	}
}

func TestACheckGoesBetweenTheGamesOfASlowPair(t *testing.T) {
	c := newTestCoordinator(t)
	entry := c.entry(pythonEntry, "bot.py", firstMove)
	engine, log, asked, open := gatedScript(t)
	c.assignRun(against(t, engine))
	c.startWorker(Options{Trust: true, EngineLog: log})
	c.queueJob(1, [2]int{0, 1}, 0, 1)
	receive(t, "the engine's turn", asked)
	c.queueCheck("late", entry)
	began := time.Now()
	c.awaitHeartbeat("the job being slow", func(wire.Heartbeat) bool { return time.Since(began) > wire.JobOverrun && c.worker.checks.wanted.Load() })
	open()
	if _, pairs := c.answerResult(wire.ResultSettled); len(pairs) != 1 || len(c.checks) > 0 {
		t.Errorf("the job brought %d pairs, and %d checks were still waiting", len(pairs), len(c.checks))
	}
	if outcome := c.outcome("late"); outcome.Moves == "" {
		t.Errorf("got %+v", outcome)
	}
}

func TestASandboxedEngineThatDidNotStartIsNotTriedForTheNextRun(t *testing.T) {
	c := newTestCoordinator(t)
	match := c.entry(pythonEntry, "bot.py", "raise ValueError('no')\n")
	c.assignRun(match)
	c.startWorker(Options{Sandbox: true})
	c.queueJob(1, [2]int{0, 1}, 0, 1)
	c.answerResult(wire.ResultSettled)
	c.assign(wire.HeartbeatReply{Assignments: []wire.Assignment{{ID: "next", Tournament: "T", Spec: match}}})
	beat := c.awaitHeartbeat("an offer for the next run", func(beat wire.Heartbeat) bool { _, made := beat.Offers["next"]; return made })
	if offer := beat.Offers["next"]; !strings.Contains(offer.Broken[0].Cause, "ValueError") {
		t.Errorf("the first offer for the next run is %+v", offer)
	}
}
