package driver

import (
	"errors"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// ErrChanged means that a tournament was not erased, because its log has changed since the caller looked.
var ErrChanged = errors.New("it has changed")

// Erase deletes a tournament whose last entry is at a position, and does nothing if no tournament has the name.
func (s *Set) Erase(by wire.Caller, name string, position uint64) error {
	d, _ := s.Find(name)
	if d == nil {
		return nil
	}
	if err := d.checkManages(by); err != nil {
		return err
	}
	return d.call(s.ctx, func() error { return d.erase(position) })
}

// erase does not replay the log, so that a tournament that cannot be read can still be deleted.
func (d *Driver) erase(position uint64) error {
	s := d.set
	if s.LeaseLapsed() {
		return broker.ErrNotLeader
	}
	if last, err := d.config.Journal.Last(s.ctx, d.id); err != nil {
		return err
	} else if last.Position != position && last.Position != 0 {
		return ErrChanged
	}
	if err := d.config.Journal.Erase(s.ctx, d.id); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.catalog, d.name)
	delete(s.drivers, d.id)
	delete(s.unread, d.id)
	d.state, d.dispatcher = nil, nil
	d.stop()
	d.log.Info("tournament deleted")
	return nil
}
