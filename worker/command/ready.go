package command

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// readyEngine is an engine that has been built, with a player. Its process starts with its first game.
type readyEngine struct {
	*player.Engine
	host   *player.Host
	player player.Player
	close  func()
}

// ready sets up one of a config's engines as a worker would. Notes go to stderr.
func (s *subject) ready(cmd *cobra.Command, loaded *config.Config, index int) (*readyEngine, error) {
	host, cleanUp, err := s.host(cmd, loaded)
	if err != nil {
		return nil, err
	}
	e, _, err := host.Accept(&loaded.Spec, index)
	if err != nil {
		cleanUp()
		return nil, err
	}
	notes := cmd.ErrOrStderr()
	prepared, err := prepare(cmd.Context(), host, e, &loaded.Spec, notes)
	if err != nil {
		cleanUp()
		return nil, fmt.Errorf("engine %q cannot be run: %w", e.Name, err)
	}
	options := s.playerOptions(&loaded.Spec, notes)
	options.Waiter = waitAloud(notes, func(d *player.Delay) bool { return d.HasMoved || d.Waited+d.Next < options.Timeouts.Start })
	p := host.NewPlayer(e, options)
	return &readyEngine{e, host, p, func() {
		p.Close()
		prepared.Close()
		cleanUp()
	}}, nil
}
