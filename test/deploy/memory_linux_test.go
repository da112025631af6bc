package deploy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// memoryBot takes some MiB before its first move. It then plays, once the file "gate" is gone; or hangs; or does to
// itself what the kernel does when memory runs out.
const memoryBot = `import json, os, sys, time
os.chdir(os.environ["BOT_FOLDER"])
open(f"bot.{os.getpid()}", "w").close()
held, then = None, sys.argv[2]
for line in sys.stdin:
    turn = json.loads(line)
    held = held or b"x" * (int(sys.argv[1]) << 20)
    if then == "is-killed":
        with open(f"events.{os.getpid()}", "w") as events:
            print("oom_kill", int(time.monotonic() * 1e6), file=events)
        os.rename(events.name, "cgroup/memory.events")
        os.kill(os.getpid(), 9)
    while then == "hangs" or os.path.exists("gate"):
        time.sleep(0.01)
    print(json.dumps({"id": turn["id"], "move": turn["legal"][0]}))
`

// newMemoryCluster writes a config of one pair a slot. Each engine is a built-in, or a name and memoryBot's arguments.
func newMemoryCluster(t *testing.T, slots int, engines ...string) *harness.Cluster {
	python, c := testenv.Python(t), harness.NewCluster(newDeployDir(t))
	config := fmt.Sprintf("games: %d\nlimit: {depth: 1}\nengines:\n", 2*slots)
	for _, engine := range engines {
		if name, args, ok := strings.Cut(engine, " "); ok {
			config += fmt.Sprintf("  - {name: %s, protocol: jsonl, command: %s bot.py %s}\n", name, python, args)
		} else {
			config += "  - builtin: " + name + "\n"
		}
	}
	c.Write("t.yaml", config)
	c.Write("bot.py", memoryBot)
	c.Write("cgroup/memory.events", "oom_kill 0\n")
	c.Env = append(c.Env, "BOT_FOLDER="+c.Root)
	return c
}

// startConfinedWorker shows a worker the folder "cgroup" as its control group, since making a real one needs root.
func startConfinedWorker(c *harness.Cluster, slots int, mounts ...string) *harness.Process {
	args := append([]string{"--die-with-parent", "--dev-bind", "/", "/", "--ro-bind", c.Path("cgroup"), "/sys/fs/cgroup"}, mounts...)
	return c.Command(testenv.Program(c, "bwrap", "bubblewrap"), append(args, programs.Outflank(c), "worker",
		"--slots", fmt.Sprint(slots), "--trust", "--nats", c.URL, "--token-file", "outflank-data/worker.token")...).Start()
}

// limitMemory gives the control group 256 MiB. Its memory.stat is a pipe, which tells each reader what the bots
// really hold at that moment.
func limitMemory(c *harness.Cluster) {
	stat := c.Path("cgroup/memory.stat")
	c.Write("cgroup/memory.max", fmt.Sprint(256<<20))
	check.NoError(c, syscall.Mkfifo(stat, 0o644))
	go func() {
		for ; c.Context().Err() == nil; time.Sleep(time.Millisecond) {
			if pipe, err := os.OpenFile(stat, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
				fmt.Fprintln(pipe, "anon", memoryOfBots(c))
				pipe.Close()
			}
		}
	}()
}

func memoryOfBots(c *harness.Cluster) (bytes int) {
	bots, _ := filepath.Glob(c.Path("bot.[0-9]*"))
	for _, bot := range bots {
		status, _ := os.ReadFile("/proc/" + filepath.Ext(bot)[1:] + "/status")
		_, rest, _ := strings.Cut(string(status), "RssAnon:")
		kibibytes := 0
		_, _ = fmt.Sscan(rest, &kibibytes) // a bot that has ended holds nothing
		bytes += kibibytes << 10
	}
	return bytes
}

func checkOnlyHogForfeits(c *harness.Cluster) {
	c.Helper()
	_, r, games := c.Finish(c.SubmitAndWait())
	for name, forfeits := range harness.Forfeits(r) {
		check.Equal(c, name+" forfeits", forfeits > 0, name == "hog")
	}
	harness.CheckTerminations(c, games, "crash")
	for _, game := range games {
		check.Contains(c, game.Cause, "ran out of memory: it held ", " MiB of the worker's 256 MiB")
	}
}

// The hog stops short of the limit, so only the worker can have killed it.
func TestAnEngineThatFillsTheContainerForfeitsBeforeTheKernelActs(t *testing.T) {
	harness.Parallel(t)
	c := newMemoryCluster(t, 2, "hog 224 hangs", "random")
	limitMemory(c)
	startConfinedWorker(c, 2)
	checkOnlyHogForfeits(c)
}

func TestTheLargestEngineDoesNotPayForItsOpponentsGreed(t *testing.T) {
	harness.Parallel(t)
	c := newMemoryCluster(t, 1, "large 172 plays", "hog 224 hangs")
	limitMemory(c)
	startConfinedWorker(c, 1)
	checkOnlyHogForfeits(c)
}

func TestEnginesThatOnlyFitOneAtATimeForfeitNothing(t *testing.T) {
	harness.Parallel(t)
	c := newMemoryCluster(t, 2, "large 110 plays", "random")
	limitMemory(c)
	c.Write("gate", "")
	worker, submit := startConfinedWorker(c, 2), c.SubmitAndWait()
	worker.AwaitStderr("the machine stopped a game")
	check.NoError(t, os.Remove(c.Path("gate")))
	_, r, games := c.Finish(submit)
	harness.CheckTerminations(t, games, "normal")
	check.Contains(t, strings.Join(r.Warnings, "\n"), `out of memory, of which engine "large" held the most; lower --slots`)
}

func TestAKillByTheKernelIsPutInWords(t *testing.T) {
	harness.Parallel(t)
	c := newMemoryCluster(t, 1, "hog 200 is-killed", "random")
	c.Write("meminfo", "MemTotal: 262144 kB\nMemAvailable: 200000 kB\n")
	startConfinedWorker(c, 1, "--ro-bind", c.Path("meminfo"), "/proc/meminfo")
	checkOnlyHogForfeits(c)
}
