package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// reinspectEvery is how often the worker looks again for a program that is missing or is the wrong build.
	reinspectEvery = 2 * time.Second
	// refuseFor is how long the worker refuses a run after a failure of its own, such as in fetching files.
	refuseFor = 10 * time.Second
	// restartAfter is the wait before trying again an engine that would not start.
	restartAfter = time.Minute
	// startTries is how many times in a row an engine may fail to start before it counts as broken.
	startTries = 3
	// prepareTries is how many times the worker may fail to make an offer before it tells the coordinator why.
	prepareTries = 3
)

// assignment is the worker's state for a run that the coordinator wants played.
type assignment struct {
	wire.Assignment
	worker *Worker
	// ctx ends with the run, or with the worker.
	ctx context.Context
	end context.CancelFunc

	// The fields below are set before the first offer that allows play, and then stay as they are.
	engines    []*player.Engine // by index in the config; nil for a withdrawn engine
	identities []string         // likewise
	// minSlots is the fewest slots that any game of the run takes.
	minSlots  int
	timed     bool    // whether any engine plays under a time limit
	timeScale float64 // 0 if time is not scaled
	openings  *opening.Source

	// preparations has, by engine, its build and bench. Only maintainOffer's goroutine uses it.
	preparations map[int]*preparation
	// review asks maintainOffer to make the offer again without waiting.
	review chan struct{}

	starts *startRecord
	busy   *busyEngines
	// screenJudge is used only in a screen.
	screenJudge screenJudge
	// surveying is held while the engines are tried, so that one trial serves every slot that meets a broken engine.
	surveying sync.Mutex

	// playerPool.mu guards these two.
	players     map[int]int // by engine, how many players it has, idle or in play
	lastPairing [2]int      // the engines that a slot took last

	// Worker.mu guards the fields below. An offer is never modified, only replaced.
	offer    *wire.Offer
	warnings []string
	// warningsHeard counts the warnings in the last heartbeat that was answered.
	warningsHeard int
	retryAt       time.Time // the earliest time to reconsider an offer that does not allow play
	// obstacles keep the worker from playing for as long as any of them returns an error. They are by their first error's text.
	obstacles map[string]func() error
	usage
}

// playable reports whether the current offer allows play. The caller must hold Worker.mu.
func (a *assignment) playable() bool {
	return a.offer != nil && a.offer.AllowsPlay()
}

func (a *assignment) newGroup(engine int, params map[string]string, device string) *player.Group {
	return a.worker.host.NewGroup(a.engines[engine], a.playerOptions(params, device))
}

func (a *assignment) playerOptions(params map[string]string, device string) player.Options {
	return player.Options{
		Rules:    a.Spec.Rules,
		Timeouts: a.Spec.Timeouts, TimeScale: a.timeScale, Params: params, Timed: a.timed, StartTries: startTries, Warn: a.warn,
		Waiter: a.busy, Device: device,
		OnSlowStart: func(engine string, cause error) {
			a.worker.options.Log.Warn("an engine is not starting, trying twice more", "engine", engine, "cause", cause)
		},
	}
}

// warn sends the coordinator a warning for the run's report.
func (a *assignment) warn(warning string) {
	w := a.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(a.warnings) < wire.MaxWarnings && !slices.Contains(a.warnings, warning) {
		a.warnings = append(slices.Clip(a.warnings), warning)
		w.options.Log.Info("warning", "tournament", a.Spec.Name, "warning", warning)
		w.heartbeatSoon()
	}
}

// updateAssignments starts the listed assignments that are new, and ends any that are no longer listed, with
// those of their jobs that no other has inherited.
func (w *Worker) updateAssignments(ctx context.Context, listed []wire.Assignment) {
	w.mu.Lock()
	defer w.mu.Unlock()
	current, inherited := map[string]bool{}, map[uint64]bool{}
	for _, assigned := range listed {
		current[assigned.ID] = true
		for _, job := range assigned.Inherited {
			inherited[job] = true
		}
		if w.assignments[assigned.ID] == nil && assigned.Spec != nil {
			a := &assignment{Assignment: assigned, worker: w, players: map[int]int{}, obstacles: map[string]func() error{}}
			a.preparations, a.review = map[int]*preparation{}, make(chan struct{}, 1)
			a.busy = &busyEngines{assignment: a, engines: map[int]*busyEngine{}}
			a.starts = w.startRecordOf(assigned.Tournament)
			a.ctx, a.end = context.WithCancel(ctx)
			w.assignments[assigned.ID] = a
			w.background.Go(a.maintainOffer)
		}
		if a := w.assignments[assigned.ID]; a != nil {
			a.priority = assigned.Priority
		}
	}
	for id, a := range w.assignments {
		if !current[id] {
			a.end()
			delete(w.assignments, id)
			w.wakeSlots()
		}
	}
	for id, j := range w.jobsInPlay {
		if j.assignment.ctx.Err() != nil && !inherited[id] {
			j.abandon()
		}
	}
}

// startRecordOf returns the record of a tournament's present assignment, or a new one. The caller must hold w.mu.
func (w *Worker) startRecordOf(tournament string) *startRecord {
	for _, a := range w.assignments {
		if a.Tournament == tournament {
			return a.starts
		}
	}
	return newStartRecord()
}

// findAssignment returns nil if the assignment has ended.
func (w *Worker) findAssignment(id string) (_ *assignment, playable bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	a := w.assignments[id]
	return a, a != nil && a.playable()
}

// wakeSlots makes idle slots look at the assignments again. The caller must hold w.mu.
func (w *Worker) wakeSlots() {
	close(w.playableChanged)
	w.playableChanged = make(chan struct{})
}
