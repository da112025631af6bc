package worker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// handoverTime is how long a preparation outlasts the last assignment that wanted it. A run gets a new assignment
// whenever it changes, as when an engine is withdrawn, and its builds must not start again for that.
const handoverTime = time.Second

// preparation is one call of Host.Prepare, which every assignment that needs its outcome shares.
type preparation struct {
	key    string
	cancel context.CancelFunc
	// begun closes at the first step that takes time, or at the end if the cache had it all.
	begun chan struct{}
	// done closes once the three fields after it are set.
	done     chan struct{}
	prepared *player.Prepared
	err      error
	retryAt  time.Time

	// preparations.mu guards these two.
	step  wire.Step
	users int
}

// preparations has a worker's builds and benches that are under way or in use.
type preparations struct {
	// ctx ends with the worker.
	ctx context.Context
	// running has a unit for each build or bench that runs, or all of them for one that must run alone.
	running *semaphore.Weighted

	mu    sync.Mutex
	byKey map[string]*preparation
}

func (p *preparation) isDone() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// joinPreparation returns the preparation that an engine needs, which it starts unless one is under way or has
// succeeded. The caller must call leavePreparation.
func (w *Worker) joinPreparation(e *player.Engine, timeout time.Duration) *preparation {
	all, key := &w.preparations, fmt.Sprint(e.PreparationKey(), timeout)
	all.mu.Lock()
	defer all.mu.Unlock()
	p := all.byKey[key]
	if p == nil || p.isDone() && (p.err != nil || p.prepared.Spoilt()) {
		ctx, cancel := context.WithCancel(all.ctx)
		p = &preparation{key: key, cancel: cancel, begun: make(chan struct{}), done: make(chan struct{})}
		all.byKey[key] = p
		w.background.Go(func() { w.runPreparation(ctx, p, e, timeout) })
	}
	p.users++
	return p
}

// runPreparation prepares the engine, and holds the outcome until ctx ends.
func (w *Worker) runPreparation(ctx context.Context, p *preparation, e *player.Engine, timeout time.Duration) {
	began, markBegun := time.Now(), sync.OnceFunc(func() { close(p.begun) })
	options := player.PrepareOptions{
		Timeout: timeout, Device: w.options.deviceOf(0), Reserve: w.reserveForBuild,
		OnStep: func(step wire.Step) {
			w.options.Log.Info(step.Doing()+" an engine", "engine", e.Name)
			w.preparations.mu.Lock()
			p.step = step
			w.preparations.mu.Unlock()
			markBegun()
			w.reviewOffers()
		},
	}
	p.prepared, p.err = w.prepareEngine(ctx, e, options)
	took := time.Since(began)
	p.retryAt = time.Now().Add(took + pauseAfter(p.err))
	if p.err == nil && p.step != "" {
		w.options.Log.Info("ready to play", "engine", e.Name, "took", took.Round(time.Millisecond))
	}
	close(p.done)
	markBegun()
	w.reviewOffers()
	<-ctx.Done()
	p.prepared.Close()
}

// prepareEngine is Host.Prepare, with a second try after a lack of memory. The caller must hold no slot.
func (w *Worker) prepareEngine(ctx context.Context, e *player.Engine, options player.PrepareOptions) (*player.Prepared, error) {
	prepared, err := w.host.Prepare(ctx, e, options)
	if !errors.Is(err, player.ErrStepMemory) {
		return prepared, err
	}
	w.options.Log.Warn("trying again with nothing else running", "engine", e.Name, "cause", err)
	options.Reserve = w.reserveWholeWorker
	return w.host.Prepare(ctx, e, options)
}

// leavePreparation stops a preparation, or gives up its build, once no assignment has wanted it for handoverTime.
func (w *Worker) leavePreparation(p *preparation) {
	all := &w.preparations
	w.background.Go(func() {
		_ = retry.Sleep(all.ctx, handoverTime) // a worker that is stopping need not wait
		all.mu.Lock()
		defer all.mu.Unlock()
		p.users--
		if p.users > 0 {
			return
		}
		p.cancel()
		if all.byKey[p.key] == p {
			delete(all.byKey, p.key)
		}
	})
}

func (all *preparations) stepOf(p *preparation) wire.Step {
	all.mu.Lock()
	defer all.mu.Unlock()
	return p.step
}
