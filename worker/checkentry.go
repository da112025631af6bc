package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/check"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// checkEntry builds and checks the first engine of t. An error means that this worker cannot tell if that is fit to play.
// It comes with no steps if no other entry could have been checked either.
func (s *slot) checkEntry(ctx context.Context, t *spec.Tournament, progress func(report.EntryCheck)) (none report.EntryCheck, err error) {
	w := s.worker
	e, err := w.acceptEntry(t)
	if err != nil {
		return none, err
	}
	// A build's lock and the measuring of speed may each be held by someone who is waiting for this slot.
	s.release()
	c := check.NewEntry(&e.Engine, w.host.Cache.Dir, progress)
	if e.NeedsPreparing() {
		var prepared *player.Prepared
		var noCompiler error
		err := c.Build(func() (err error) {
			options := player.PrepareOptions{Timeout: t.Timeouts.Build, Device: s.device, Reserve: s.reserveForBuild}
			prepared, err = w.prepareEngine(ctx, e, options)
			if err != nil {
				noCompiler = missingCompiler(e.BuildCommand, err)
				return err
			}
			e.UseBuild(prepared)
			return e.CheckBuilt()
		})
		defer prepared.Close()
		if noCompiler != nil {
			return none, noCompiler
		} else if err != nil || c.Failure != nil {
			return c.EntryCheck, err
		}
	}
	options := player.Options{
		Rules: t.Rules, Timeouts: t.Timeouts, Timed: e.Limit.Timed(), Device: s.device, StartTries: 1, Warn: func(string) {}, Waiter: player.WaitWhile(isBrief),
	}
	if t.ScaleTime {
		speed, err := w.measureSpeed(ctx)
		if err != nil {
			return none, err
		}
		options.TimeScale = 1 / speed
	}
	if !s.acquire(ctx, e.Slots()) {
		return none, context.Cause(ctx)
	}
	group := w.host.NewGroup(e, options)
	defer group.Close()
	err = c.Play(ctx, group, t.Rules, w.excuses())
	return c.EntryCheck, err
}

// acceptEntry fails if this worker lacks something that every entry needs, such as its interpreter or its compiler.
func (w *Worker) acceptEntry(t *spec.Tournament) (*player.Engine, error) {
	if err := t.Check(); err != nil {
		return nil, unreadable("an entry's settings", err)
	}
	e, _, err := w.host.Accept(t, 0)
	if err != nil {
		return nil, err
	}
	return e, cmp.Or(w.checkMeans(e), missingProgram(e))
}

// missingProgram returns nil unless this machine lacks an engine's interpreter or compiler.
func missingProgram(e *player.Engine) (err error) {
	commands := [][]string{e.BuildCommand, e.Command}
	if e.Python != "" && e.Interpreter == "" {
		commands = append(commands, []string{program.SystemPython()})
	}
	for _, words := range commands {
		if len(words) > 0 {
			err = cmp.Or(err, notInPath(words[0]))
		}
	}
	return err
}

// notInPath returns nil unless name is a program's bare name that this machine does not know.
func notInPath(name string) error {
	if filepath.Base(name) != name {
		return nil
	} else if _, err := exec.LookPath(name); !errors.Is(err, exec.ErrNotFound) {
		return nil
	}
	return fmt.Errorf("it needs %.70s, which is not in the worker's PATH; install that", name)
}

// missingCompiler returns nil unless a build's line for a shell failed for lack of its first program. Any other name
// in the failure may have come from the entry, whose check would then never end.
func missingCompiler(build []string, failure error) error {
	script, isScript := spec.ShellScript(build)
	if !isScript {
		return nil
	}
	first, _, _ := strings.Cut(strings.TrimSpace(script), " ")
	if text := failure.Error(); strings.Contains(text, first+": not found") || strings.Contains(text, first+": command not found") {
		return notInPath(first)
	}
	return nil
}

// reserveForBuild has a check's build take the slot, and keep to one core so that it takes no time from other slots' games.
func (s *slot) reserveForBuild(ctx context.Context) (cores func() []int, release func(), err error) {
	if !s.acquire(ctx, 1) {
		return nil, nil, context.Cause(ctx)
	}
	own := s.claim.Cores
	if allowed := s.worker.buildCores.allowed; len(own) == 0 && len(allowed) > 0 {
		own = []int{allowed[s.number%len(allowed)]}
	}
	return func() []int { return own }, s.release, nil
}

// excuses returns a function that says whether an outside kill or a stall of the worker may have made a step of a check
// fail. Its game is nil if the entry failed before any. It excuses as often as a game is played again.
func (w *Worker) excuses() func(*referee.Game) bool {
	kills, stalls, since := 0, 0, elapsed()
	return func(g *referee.Game) bool {
		switch {
		case g != nil && g.Doubtful && kills == 0:
			kills++
		case (g == nil || g.Termination == referee.Time) && stalls < maxStallReplays && w.stalls.stalledSince(since):
			stalls++
		default:
			return false
		}
		since = elapsed()
		return true
	}
}
