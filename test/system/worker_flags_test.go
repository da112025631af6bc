package system

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestEachSlotHasItsDevice(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "games: 8\nengines:\n  - {command: './bot.sh {device}', protocol: jsonl, env: {GPU: '{device}'}}\n  - builtin: greedy\n")
	// No process plays until two have started, so both slots get a job.
	d.Write("bot.sh", strings.Replace(harness.NoteBot, "\n", `
echo "$1,$GPU,$CUDA_VISIBLE_DEVICES" >> devices
while [ "$(wc -l < devices)" -lt 2 ]; do sleep 0.02; done
`, 1))
	d.Env = append(d.Env, "CUDA_VISIBLE_DEVICES=4,6")
	d.Run(1, "run", "t.yaml").StderrHas("has {device} in its settings, and the worker was started without --devices")
	d.Run(2, "run", "t.yaml", "--devices", "2").StderrHas(`--devices has 2, but CUDA_VISIBLE_DEVICES is "4,6"`)
	d.Play("--slots", "2", "--devices", "0,1")
	check.Equal(t, "processes", slices.Sorted(slices.Values(strings.Fields(d.Read("devices")))), []string{"4,4,4", "6,6,6"})
}

func TestAWorkerExitsOnlyOnceItIsIdle(t *testing.T) {
	harness.ParallelWaiting(t)
	c := harness.NewCluster(dirWithSource(t, ""))
	c.Write("gate", "")
	c.Env = append(c.Env, "GATE="+c.Path("gate"))
	c.Admin("submit", "t.yaml")
	builder := c.StartWorker("builder", "--trust", "--exit-when-idle", "1ms")
	c.AwaitStatus("Worker builder is building")
	c.StartWorker("wary", "--exit-when-idle", "1s").Wait(0).StderrHas("nothing to play")
	check.NoError(t, os.Remove(c.Path("gate")))
	builder.Wait(0)
	c.Finish(c.SubmitAndWait())
	check.Equal(t, "workers left", len(c.Status().Workers), 0)
	c.StartWorker("negative", "--exit-when-idle", "-1s").Wait(2).StderrHas("--exit-when-idle is -1s")
}
