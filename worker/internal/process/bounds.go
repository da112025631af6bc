package process

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// This file has what a Process does only in a sandbox.

// sandboxWorks is set once CheckSandbox has succeeded.
var sandboxWorks atomic.Bool

// CheckSandbox returns an error that says what to install or switch on, unless this machine can make sandboxes. It
// tries one, which takes some milliseconds, until that has succeeded once.
func CheckSandbox() error {
	if sandboxWorks.Load() {
		return nil
	}
	s, err := OpenSandbox(sandbox.Settings{Bounds: sandbox.Bounds{MemoryMiB: 64, DiskMiB: 1}})
	if err != nil {
		return err
	}
	defer s.Close()
	_, err = Run(context.Background(), Command{Sandbox: s, Path: "true", Args: []string{"true"}}, io.Discard, nil)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil // an image may have no programs but the bots
	}
	sandboxWorks.Store(err == nil)
	return err
}

// outputBound kills a sandboxed program that prints too much. A nil one has no bound.
type outputBound struct {
	child   *child
	printed atomic.Int64
}

func boundOutput(c Command, running *child) *outputBound {
	if c.Sandbox == nil {
		return nil
	}
	return &outputBound{child: running}
}

func (b *outputBound) add(bytes int) {
	if b != nil && b.printed.Add(int64(bytes)) > sandbox.MaxOutput {
		b.child.killFor(sandbox.TooMuchOutput())
	}
}

func (b *outputBound) Write(data []byte) (int, error) {
	b.add(len(data))
	return len(data), nil
}

// Allow restarts the meter. Send and ReadLine then fail with ErrLate once limit is used up, or with ctx's error.
// If timed is true the time is measured more finely, at the cost of more wake-ups. It undoes EndTurn.
func (p *Process) Allow(ctx context.Context, limit time.Duration, timed bool) {
	if p.output != nil {
		p.output.printed.Store(0)
		p.child.beginTurn()
		p.resumeAfterTurn()
	}
	p.meter.Allow(ctx, limit, timed)
}

func (p *Process) resumeAfterTurn() {
	if p.betweenTurns {
		p.betweenTurns = false
		p.ResumeGroup()
	}
}

// EndTurn returns a sandbox.Breach if the program has passed a bound. If pause is true, it keeps all of the program's
// processes from the CPU until the next Allow. Outside a sandbox it does nothing.
func (p *Process) EndTurn(pause bool) error {
	if p.output == nil {
		return nil
	}
	if pause && !p.betweenTurns {
		p.betweenTurns = true
		p.PauseGroup()
	}
	p.child.endTurn()
	if breach := p.child.breach(); breach != "" {
		return breach
	}
	return nil
}

// explainKill returns how the program ended if that was for memory or for a bound, and else exit.
func (c *child) explainKill(exit Exit) Exit {
	if breach := c.breach(); breach != "" {
		return Exit{Description: string(breach), PassedBound: true}
	} else if kill := c.memoryKill(); kill != nil {
		return Exit{Description: kill.String(), OutOfMemory: kill}
	}
	return exit
}
