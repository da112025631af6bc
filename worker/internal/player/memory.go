package player

import (
	"fmt"

	"github.com/outflank-reversi/outflank/worker/internal/machine"
)

// memoryShortage says whose fault it is that the engine's last process was killed for lack of memory. It returns nil,
// which blames the engine, only if that was greedy in a game that had the worker to itself.
func (x *external) memoryShortage() *MachineError {
	if x.game.Alone && x.outOfMemory.Greedy() {
		return nil
	}
	return &MachineError{Cause: fmt.Errorf("%w, of which engine %q held the most", machine.ErrMemory, x.engine.Name), dir: x.diskDir()}
}
