package driver

import (
	"maps"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Void has games played again: a worker's, or the pairs that have a forfeit.
func (s *Set) Void(by wire.Caller, request wire.VoidRequest) (reply report.Voided, err error) {
	run, choose, name := request.Run, (*Driver).voidWorker, request.Worker
	if f := request.Forfeits; f != nil {
		run, choose, name = f.Run, (*Driver).voidForfeits, f.Engine
	}
	reply.Progress, err = s.changeLatest(by, run, func(d *Driver) ([]tournament.Event, error) {
		event, pairs, err := choose(d, name)
		if err != nil {
			return nil, err
		}
		reply.Voided = 2 * pairs
		return []tournament.Event{event}, nil
	})
	return reply, err
}

// voidWorker returns the event that voids a worker's pairs and bars its present process, and the number of
// those pairs.
func (d *Driver) voidWorker(worker string) (tournament.Event, int64, error) {
	pairs := d.state.Score.Workers.Pairs
	if pairs[worker] == 0 {
		names := slices.Sorted(maps.Keys(pairs))
		return tournament.Event{}, 0, input.Errorf("%s has no games by a worker %q; its workers are %s", d.name, worker, spec.ListNames(names))
	}
	voided := &tournament.Voided{Worker: worker}
	for _, w := range d.config.Fleet.Workers(time.Now()) {
		if w.Name == worker {
			voided.Barred = append(voided.Barred, w.ID)
		}
	}
	return tournament.Event{Voided: voided}, pairs[worker], nil
}

// voidForfeits returns the event that voids the pairs in which an engine forfeited, or any engine for "",
// and the number of those pairs.
func (d *Driver) voidForfeits(engine string) (tournament.Event, int64, error) {
	score := d.state.Score
	if score.ForfeitedPairs == 0 {
		return tournament.Event{}, 0, input.Errorf("%s has no forfeits, so there is nothing to void", d.name)
	}
	pairs := map[string]int64{}
	for i, e := range score.Run().Spec.Engines {
		if n := score.Engines[i].ForfeitedPairs; n > 0 {
			pairs[e.Name] = n
		}
	}
	event := tournament.Event{VoidedForfeits: &tournament.VoidedForfeits{Engine: engine}}
	if engine == "" {
		return event, score.ForfeitedPairs, nil
	} else if pairs[engine] == 0 {
		names := slices.Sorted(maps.Keys(pairs))
		return tournament.Event{}, 0, input.Errorf("%s has no forfeits by an engine %.70q; those with forfeits are %s", d.name, engine, spec.ListNames(names))
	}
	return event, pairs[engine], nil
}
