package command

import (
	"context"
	"fmt"
	"io"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

var errBuildNeedsProtocol = input.Errorf("an engine with a build is not tried in every protocol, as each try would build it again; give --protocol")

// prepare runs an engine's build and its bench as a worker would, if it has them. The caller closes the result
// after the engine's players.
func prepare(ctx context.Context, host *player.Host, e *player.Engine, t *spec.Tournament, notes io.Writer) (*player.Prepared, error) {
	prepared, err := host.Prepare(ctx, e, player.PrepareOptions{Timeout: t.Timeouts.Build, OnStep: func(step wire.Step) {
		if step == wire.StepBuild {
			fmt.Fprintf(notes, "note  building engine %q\n", e.Name)
		}
	}})
	if err != nil {
		return nil, err
	}
	e.UseBuild(prepared)
	if err := e.CheckBuilt(); err != nil {
		prepared.Close()
		return nil, err
	}
	return prepared, nil
}
