package worker

import (
	"context"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
)

// measureSpeed returns the machine's speed. The first call measures it, holding every slot so that no game interferes.
func (w *Worker) measureSpeed(ctx context.Context) (float64, error) {
	if w.speed.Load() == nil {
		claim := w.slots.Claim(0)
		defer claim.Release()
		if err := claim.Hold(ctx, w.options.Slots); err != nil {
			return 0, err
		}
		if w.speed.Load() == nil {
			w.speed.Store(new(cores.Speed(min(w.options.Slots, machine.WholeCores()))))
			w.options.Log.Info("measured this machine", "speed", *w.speed.Load())
		}
	}
	return *w.speed.Load(), nil
}
