package driver

import "github.com/outflank-reversi/outflank/coordinator/internal/tournament"

// decide returns the next event that follows from a running run's games, or nil.
func (d *Driver) decide() *tournament.Event { return d.state.Score.Decide() }
