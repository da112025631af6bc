package process

import (
	"fmt"
	"time"
)

// OutOfMemory says that a program was killed for lack of memory, by the worker or by the kernel. Both choose the
// largest program, which need not be the one at fault.
type OutOfMemory struct {
	// Held is how many bytes the program and its children had, of the Limit for the worker and all its programs.
	Held, Limit int64
	// Awaited means that the worker was waiting for the program, rather than for its opponent or for nothing.
	Awaited bool
	// at counts from epoch.
	at time.Duration
}

// Greedy reports whether the program took most of the memory itself, and was at work when none was left.
func (o *OutOfMemory) Greedy() bool { return o.Awaited && o.Held >= o.Limit/3*2 }

func (o *OutOfMemory) String() string {
	return fmt.Sprintf("ran out of memory: it held %d MiB of the worker's %d MiB", o.Held>>20, o.Limit>>20)
}
