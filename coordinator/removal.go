package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// survey says what delete or prune would remove.
func (c *Coordinator) survey(request wire.RemovalPreviewRequest) (plan report.Removal, err error) {
	if name, run := spec.SplitRun(request.Tournament); run > 0 {
		return plan, input.Errorf("runs share their games, so only a whole tournament can be deleted; name it as %q", name)
	} else if name != "" {
		if _, err := c.existing(name); err != nil {
			return plan, err
		}
	}
	for _, v := range c.views() {
		if request.Tournament != "" && v.progress.Name != request.Tournament {
			continue
		}
		position, changed, err := c.journal.Tail(c.ctx, v.driver.id)
		switch going := v.trouble == nil && !v.progress.State.Over(); {
		case err != nil:
			return plan, err
		case going && request.Tournament != "":
			return plan, input.Errorf(`%s is %s; "outflank cancel" it first`, v.progress.Title(), v.progress.State)
		case request.Tournament != "" || !going && v.nextRun.IsZero() && v.trouble == nil && time.Since(changed) >= request.OlderThan:
			plan.Tournaments = append(plan.Tournaments, report.Doomed{Progress: v.progress, Changed: changed, Position: position})
		}
	}
	files, err := c.orphans(c.ctx, plan.Tournaments)
	for _, size := range files {
		plan.Files, plan.Bytes = plan.Files+1, plan.Bytes+size
	}
	return plan, err
}

// orphans gives the size of each stored file that only doomed tournaments need, if any does.
func (c *Coordinator) orphans(ctx context.Context, doomed []report.Doomed) (map[string]int64, error) {
	files, err := c.conn.Files(ctx, time.Now().Add(-broker.FileGrace))
	if err != nil {
		return nil, err
	}
	lists := map[string]bool{}
	for _, v := range c.views() {
		if slices.ContainsFunc(doomed, func(d report.Doomed) bool { return d.Name == v.progress.Name }) {
			continue
		} else if v.history == nil {
			return nil, nil // there is no telling what it needs
		}
		for _, run := range v.history {
			delete(files, run.Spec.Openings.Book)
			for _, e := range run.Spec.Engines {
				lists[e.Files] = true
			}
		}
	}
	if rooms := c.options.Rooms; rooms != nil && rooms.Engines != nil {
		for _, e := range rooms.Engines.Engines {
			lists[e.Files] = true
		}
	}
	delete(lists, "")
	for hash := range lists {
		data, err := c.conn.File(ctx, hash)
		if err != nil {
			return nil, err
		}
		list, _ := bundle.Decode(data) // one that is damaged is of use to no worker
		for _, f := range append(list, bundle.File{Hash: hash}) {
			delete(files, f.Hash)
		}
	}
	return files, nil
}

var errChanged = errors.New("it has changed")

// remove carries out a survey's plan, but for the tournaments that have changed since, which it names.
func (c *Coordinator) remove(plan report.Removal) (kept []string, err error) {
	for _, doomed := range plan.Tournaments {
		if d := c.driverOf(doomed.Name, false); d != nil {
			if err := d.call(c.ctx, func() error { return d.erase(doomed.Position) }); errors.Is(err, errChanged) {
				kept = append(kept, doomed.Name)
			} else if err != nil {
				return nil, fmt.Errorf("those before %q were removed, and then: %w", doomed.Name, err)
			}
		}
	}
	files, err := c.orphans(c.ctx, nil)
	for hash := range files {
		if err == nil {
			err = c.conn.RemoveFile(c.ctx, hash)
		}
	}
	return kept, err
}

// erase needs no fold, so that a tournament that cannot be read can still go.
func (d *driver) erase(position uint64) error {
	c := d.c
	if c.deposed() {
		return broker.ErrNotLeader
	}
	if now, _, err := c.journal.Tail(c.ctx, d.id); err != nil {
		return err
	} else if now != position && now != 0 {
		return errChanged
	}
	if err := c.journal.Erase(c.ctx, d.id); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.ids, d.name)
	delete(c.drivers, d.id)
	d.fold, d.dispatcher = nil, nil
	d.stop()
	d.log.Info("tournament deleted")
	return nil
}
