package player

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

// An engine that has written maxWritten bytes, or half of the disk, has filled that disk itself.
const maxWritten = 256 << 20

// MachineError means that the machine ran out of something, and so no engine is at fault.
type MachineError struct {
	Cause error
	// InPlay is true if a game had begun, and false if an engine was starting.
	InPlay bool
	// dir is on the disk where the engine runs.
	dir string
}

func (e *MachineError) Error() string { return e.Cause.Error() + "; " + machine.Advice(e.Cause) }

// Persists reports whether the machine is still short of anything.
func (e *MachineError) Persists() bool { return machine.Shortage(e.dir) != nil }

// diskDir returns a folder on the disk where the engine runs, which outlasts its copy of its files.
func (x *external) diskDir() string {
	if x.engine.Files != "" {
		return x.host.Cache.Dir()
	}
	return x.dir
}

// shortageAtLaunch returns nil unless err, from launch, is the machine's failure.
func (x *external) shortageAtLaunch(err error) *MachineError {
	cause := machine.ShortageIn(err)
	switch {
	case errors.Is(cause, machine.ErrDisk):
		cause = fmt.Errorf("%w at %s", cause, x.diskDir())
	case errors.Is(err, process.ErrNoKeeper):
		cause = cmp.Or(cause, machine.Shortage(x.diskDir()), err)
	}
	if cause == nil {
		return nil
	}
	return &MachineError{Cause: nameFiller(cause, x.diskFillers(cause)), dir: x.diskDir()}
}

// shortageAfterFault returns nil unless the machine may have made the engine fail. The engine's processes must have
// ended, so that what they held is free again: an engine cannot excuse itself by using up the machine.
func (x *external) shortageAfterFault() *MachineError {
	if x.passedBound {
		return nil
	} else if x.outOfMemory != nil {
		return x.memoryShortage()
	}
	cause := machine.Shortage(x.diskDir())
	if cause == nil {
		return nil
	}
	fillers := x.diskFillers(cause)
	if slices.Contains(fillers, x.engine.Name) {
		x.releaseFiles() // removes what it wrote, before that stops another game
		return nil
	}
	return &MachineError{Cause: nameFiller(cause, fillers), dir: x.diskDir()}
}

// diskFillers names the engines that have filled the disk with what they wrote beside their files, if the shortage
// is a full disk.
func (x *external) diskFillers(shortage error) []string {
	if !errors.Is(shortage, machine.ErrDisk) || x.host.Cache == nil {
		return nil
	}
	most := int64(maxWritten)
	if _, size, err := monitor.DiskSpace(x.host.Cache.Dir()); err == nil && size > 0 {
		most = min(most, int64(size/2))
	}
	written := x.host.Cache.Written()
	maps.DeleteFunc(written, func(_ string, bytes int64) bool { return bytes < most })
	return slices.Sorted(maps.Keys(written))
}

func nameFiller(shortage error, fillers []string) error {
	if len(fillers) == 0 {
		return shortage
	}
	return fmt.Errorf("%w, which engine %q filled", shortage, fillers[0])
}
