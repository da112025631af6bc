package player

import (
	"context"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

// runner is the part of an external that outlasts a game: its process and files. A stateless engine has one for all
// the games of a slot.
type runner struct {
	host     *Host
	engine   *Engine
	protocol protocol.Protocol
	options  Options
	// scaled is the engine with its time scaled for this worker, and with options.Params and options.Device applied.
	scaled   spec.Engine
	told     protocol.Limit // the part of the scaled limit that the protocol sends
	watchdog watchdog
	hide     func(string) string // takes the engine's secrets out of what it says
	// Init lines that use {seed} are sent for each game, and the others once for each process.
	initOnce, initEachGame []string

	files   *cache.Copy
	dir     string // where the last process ran
	process *process.Process
	// sandbox is where a sandboxed engine's process runs, and pythonCommand starts a Python bot there.
	sandbox       *process.Sandbox
	pythonCommand []string
	extras        extras // for the next launch
	dialogue      protocol.Dialogue
	paused        bool
	answered      bool // whether the process has answered a turn
	// outOfMemory is nil unless the last process was killed for lack of memory.
	outOfMemory *process.OutOfMemory
	// passedBound is true if the last process passed a bound of its sandbox.
	passedBound bool

	// log is what the engine has printed in this game, if it has KeepLog.
	log string

	// games counts the players that share the runner.
	games int
	// waiting has the turns for the next batch.
	waiting       []*request
	warnedOfBatch bool
}

func newRunner(host *Host, e *Engine, options Options, limit spec.Limit, w watchdog) *runner {
	x := &runner{host: host, engine: e, protocol: e.Speaks(), options: options, watchdog: w, hide: e.hider(options.Params)}
	x.scaled = e.withDevice(e.WithParams(options.Params), options.Device)
	x.scaled.Limit = limit
	x.told = x.scaled.LimitToSend()
	for _, line := range e.InitLines() {
		if spec.Mentions(spec.Seed, line) {
			x.initEachGame = append(x.initEachGame, line)
		} else {
			x.initOnce = append(x.initOnce, line)
		}
	}
	return x
}

// starting reports whether the next turn must wait for a process to start.
func (x *runner) starting() bool { return x.process == nil || x.protocol.NoHandshake && !x.answered }

func (x *runner) stop() process.Exit {
	exit := x.process.Stop()
	x.keepLog(exit.Evidence.Stderr)
	x.process, x.dialogue, x.paused, x.outOfMemory, x.passedBound = nil, nil, false, exit.OutOfMemory, exit.PassedBound
	if !x.extras.keepFiles {
		x.closeSandbox()
	}
	return exit
}

// Pause suspends the engine between games. Under a time limit it also looks for
// children that have left the process group, since they would take another game's CPU.
func (x *runner) Pause() {
	if x.process == nil || x.paused {
		return
	} else if x.engine.Sandbox {
		_ = x.process.EndTurn(true) // its next game finds that it has passed a bound
		return
	}
	x.paused = true
	if x.options.Timed {
		x.process.PauseTree()
	} else {
		x.process.PauseGroup()
	}
}

func (x *runner) resume() {
	if x.process == nil || !x.paused {
		return
	}
	x.paused = false
	if x.options.Timed {
		x.process.ResumeTree()
	} else {
		x.process.ResumeGroup()
	}
}

// quit asks the engine to exit and gives it a moment to. It kills an engine that cannot be asked.
func (x *runner) quit() {
	if x.process == nil {
		return
	}
	x.resume()
	x.process.Allow(context.Background(), time.Second, false)
	if !x.dialogue.Quit() {
		x.process.Kill()
	}
	x.stop()
}

func (x *runner) Close() {
	x.quit()
	x.closeSandbox()
	x.releaseFiles()
}
