package worker

import (
	"io"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

// Options configures a Worker.
type Options struct {
	// Name identifies the worker to people, in reports and logs.
	Name string
	// Slots is how many games the worker plays at once.
	Slots int
	// Trust lets the worker run the commands in configs.
	Trust bool
	// Sandbox lets it run those that are sandboxed.
	Sandbox bool
	// Private has files and folders, such as tokens, that no sandbox may show even if they lie among the system's.
	Private []string
	// Roster has the engines that a config may name with `use`.
	Roster spec.Roster
	// Pool is how many idle engines are kept running for later jobs.
	Pool int
	// Pin keeps each slot and its engines on one core.
	Pin bool
	// Devices has the GPUs that the slots take in turn.
	Devices []string
	// ExitWhenIdle makes Run return once there has been nothing to play for so long, unless it is 0.
	ExitWhenIdle time.Duration
	// Speed is the machine's speed relative to the reference machine. If it is 0, the worker measures its speed.
	Speed float64
	// Measure makes the worker measure its speed at the start, and not when a tournament first needs the speed.
	Measure bool
	// CacheDir keeps up to CacheBytes of engines' files and builds.
	CacheDir   string
	CacheBytes int64
	// EngineLog gets every line to and from engines. It may be nil.
	EngineLog io.Writer
	// Closing Drain makes the worker finish the pairs in play and stop.
	Drain   <-chan struct{}
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// DefaultSlots is one for each core that this process may use in full, as a container's CPU limit may allow fewer
// than the machine has.
func DefaultSlots() int { return machine.WholeCores() }

// CheckSandbox returns nil if this machine can run sandboxed engines, and else says what to install or switch on. It
// takes some milliseconds.
func CheckSandbox() error { return process.CheckSandbox() }

// Check returns an error for an option that this machine cannot honour.
func (o *Options) Check() error {
	if _, err := cores.Allowed(); o.Pin && err != nil {
		return input.Errorf("--pin: %v", err)
	}
	if o.Sandbox {
		if err := CheckSandbox(); err != nil {
			return input.Errorf("--sandbox: %v", err)
		}
	}
	if o.ExitWhenIdle < 0 {
		return input.Errorf("--exit-when-idle is %v; use a time such as 2m", o.ExitWhenIdle)
	}
	if o.Speed != 0 && !(o.Speed >= cores.Slowest && o.Speed <= cores.Fastest) {
		return input.Errorf("--speed is %v; use a number from %v to %v", o.Speed, cores.Slowest, cores.Fastest)
	}
	return nil
}
