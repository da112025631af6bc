package deploy

import (
	"crypto/rand"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// slurmConfig has one node, whose CPUs, memory and GPUs are made up. It uses no control groups.
const slurmConfig = `ClusterName=test
SlurmctldHost=localhost
SlurmctldPort={controller}
SlurmdPort={node}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={dir}/munge.socket
StateSaveLocation={dir}/state
SlurmdSpoolDir={dir}/spool
SlurmctldPidFile={dir}/slurmctld.pid
SlurmdPidFile={dir}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost CPUs=16 RealMemory=16384 Gres=gpu:2
PartitionName=all Nodes=localhost Default=YES
`

// slurm is Debian's Slurm, beside a coordinator.
type slurm struct{ *harness.Cluster }

// startSlurm submits the directory's t.yaml, and starts Slurm.
func startSlurm(t *testing.T, d *harness.Dir) slurm {
	s := slurm{harness.NewCluster(d)}
	bwrap := testenv.Program(t, "bwrap", "bubblewrap")
	testenv.Program(t, "sbatch", "slurm-client")
	me, err := user.Current()
	check.NoError(t, err)
	// A socket's path must be short.
	dir, err := os.MkdirTemp("", "slurm") //nolint:usetesting // see above
	check.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	check.NoError(t, os.WriteFile(dir+"/munge.key", []byte(rand.Text()+rand.Text()), 0o600))
	s.Write("slurm.conf", strings.NewReplacer("{dir}", dir, "{user}", me.Username,
		"{controller}", harness.ReservePort(t), "{node}", harness.ReservePort(t)).Replace(slurmConfig))
	s.Write("gres.conf", "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n")
	s.Write("node/.keep", "")
	s.Env = append(s.Env, "SLURM_CONF="+s.Path("slurm.conf"), "OUTFLANK="+programs.Outflank(t))

	t.Cleanup(func() {
		logs, _ := filepath.Glob(s.Path("outflank-*.log"))
		for _, log := range logs {
			if t.Failed() {
				t.Log(s.Read(filepath.Base(log)))
			}
		}
	})
	s.Admin("submit", "t.yaml")

	// Slurm listens at its host's name, so that is made loopback. No job outlives the namespace of its processes.
	daemon := func(name, debian string, args ...string) *harness.Process {
		return s.Command(bwrap, append([]string{
			"--die-with-parent", "--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--unshare-uts", "--hostname", "localhost",
			testenv.Program(t, "/usr/sbin/"+name, debian),
		}, args...)...).Start()
	}
	daemon("munged", "munge", "--foreground", "--force", "--socket", dir+"/munge.socket", "--key-file", dir+"/munge.key",
		"--pid-file", dir+"/munge.pid", "--seed-file", dir+"/munge.seed").AwaitStderr("Created 2 work threads")
	daemon("slurmctld", "slurmctld", "-D").AwaitStderr("Running as primary controller")
	daemon("slurmd", "slurmd", "-D").AwaitStderr("slurmd started")
	return s
}

// sbatch submits the shipped script, and returns the job's id.
func (s slurm) sbatch(flags ...string) string {
	p := s.Command("sbatch", append(flags, "--parsable", inRepo(s, "deploy/slurm/workers.sh"),
		"--nats", s.URL, "--token-file", "outflank-data/worker.token", "--trust", "--exit-when-idle", "3s")...)
	p.Cmd.Env = append(p.Cmd.Env, "TMPDIR="+s.Path("node"))
	return strings.TrimSpace(p.Start().Wait(0).Stdout.String())
}

// awaitJobs waits until the queue is empty, and returns how each job ended.
func (s slurm) awaitJobs() string {
	s.Helper()
	check.Eventually(s, "the jobs end", func() bool { return runTool(s.Dir, "squeue", "--noheader") == "" })
	caches, _ := filepath.Glob(s.Path("node/outflank.*"))
	check.Equal(s, "caches left on the node", len(caches), 0)
	return runTool(s.Dir, "squeue", "--noheader", "--array", "--states=all", "--format=%T")
}

func TestASlurmArrayPlaysOnItsGPUsAndLeavesWhenIdle(t *testing.T) {
	harness.ParallelWaiting(t)
	d := newDeployDir(t)
	d.Write("bot.sh", strings.Replace(harness.NoteBot, "\n", "\n: >'"+d.Path("gpu")+"'$1-$CUDA_VISIBLE_DEVICES\n", 1))
	d.Write("t.yaml", "games: 100000000\nlimit: {depth: 1}\nengines: [{protocol: jsonl, command: './bot.sh {device}'}, {builtin: random}]\n")
	s := startSlurm(t, d)
	s.sbatch("--array=1-2", "--cpus-per-task=3", "--gpus=1")
	check.Eventually(t, "an engine plays on each GPU", func() bool { return s.Exists("gpu0-0") && s.Exists("gpu1-1") && s.Played("t") > 0 })
	workers := s.Status().Workers
	check.Equal(t, "workers", len(workers), 2)
	check.Equal(t, "slots", []int{workers[0].Slots, workers[1].Slots}, []int{3, 3})
	s.Admin("cancel", "t")
	check.Equal(t, "the jobs", s.awaitJobs(), "COMPLETED\nCOMPLETED\n")
}

func TestASlurmJobDrainsBeforeItsTimeLimitAndHandsBackWhenCancelled(t *testing.T) {
	harness.ParallelWaiting(t)
	d := newDeployDir(t)
	d.Write("t.yaml", harness.BotConfig(t, "ok"))
	awaitBot, open := d.GateBot()
	s := startSlurm(t, d)
	job := s.sbatch("--array=1", "--cpus-per-task=1")
	awaitBot()
	runTool(d, "scancel", job)
	check.Equal(t, "the job", s.awaitJobs(), "CANCELLED\n")
	check.Equal(t, "games", s.Played("t"), 0)

	check.NoError(t, os.Remove(d.Path("gate.waiting")))
	job = s.sbatch("--array=1", "--cpus-per-task=1")
	awaitBot()
	// Slurm looks at time limits only twice a minute, so the test sends the signal that the script asks for.
	check.Contains(t, readRepo(t, "deploy/slurm/workers.sh"), "\n#SBATCH --signal=B:USR1@")
	runTool(d, "scancel", "--batch", "--signal=USR1", job)
	check.Eventually(t, "the worker drains", func() bool {
		workers := s.Status().Workers
		return len(workers) == 1 && workers[0].Draining
	})
	open()
	check.Contains(t, s.awaitJobs(), "COMPLETED")
	check.Equal(t, "games", s.Played("t"), 2)
}

func TestTheSlurmScriptNeedsAJob(t *testing.T) {
	harness.Parallel(t)
	d := newDeployDir(t)
	d.Env = append(d.Env, "SLURM_CPUS_PER_TASK=", "SLURM_CPUS_ON_NODE=")
	d.Command(inRepo(t, "deploy/slurm/workers.sh")).Start().Wait(2).StderrHas("start it with sbatch")
}
