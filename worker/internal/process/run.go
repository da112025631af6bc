package process

import (
	"context"
	"io"
	"os"
	"slices"
	"time"
)

// repinEvery is how often Run asks which cores its program may use.
const repinEvery = 50 * time.Millisecond

// Run runs a program that takes no input, such as a compiler, and copies its stdout and stderr to output. The program
// and all that it started have ended when Run returns. If cores is not nil, they are kept on the cores that it
// returns, or on c.Cores while it returns none. If ctx ends first, Run returns its cause.
func Run(ctx context.Context, c Command, output io.Writer, cores func() []int) (Exit, error) {
	input, err := os.Open(os.DevNull)
	if err != nil {
		return Exit{}, err
	}
	defer input.Close()
	ours, theirs, err := os.Pipe()
	if err != nil {
		return Exit{}, err
	}
	defer ours.Close()
	running, err := spawn(c, [3]*os.File{input, theirs, theirs})
	theirs.Close()
	if err != nil {
		return Exit{}, addStartHint(err)
	}
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(io.MultiWriter(output, boundOutput(c, running)), ours) // ends when the pipe does
	}()
	exit, err := running.supervise(ctx, c.Cores, cores)
	select {
	case <-copied:
	case <-time.After(killWait): // a process that could not be killed holds the pipe open
		ours.Close()
		<-copied
	}
	return exit, err
}

// supervise waits for the program to exit, and kills it if ctx ends.
func (c *child) supervise(ctx context.Context, usual []int, cores func() []int) (Exit, error) {
	exited := make(chan Exit, 1)
	go func() { exited <- c.wait() }()
	tick := time.NewTicker(repinEvery)
	defer tick.Stop()
	for pinned := usual; ; {
		wanted := usual
		if cores != nil {
			if only := cores(); len(only) > 0 {
				wanted = only
			}
		}
		if !slices.Equal(wanted, pinned) {
			pinned = wanted
			c.pin(pinned)
		}
		select {
		case exit := <-exited:
			return c.explainKill(exit), nil
		case <-tick.C:
		case <-ctx.Done():
			c.kill()
			select {
			case <-exited:
			case <-time.After(killWait):
			}
			return Exit{}, context.Cause(ctx)
		}
	}
}
