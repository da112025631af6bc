// Package removal deletes tournaments and contests, and the stored files that nothing needs any more.
package removal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/service"
	"github.com/outflank-reversi/outflank/coordinator/internal/driver"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Remover carries out the delete and prune commands.
type Remover struct {
	Conn    *broker.Conn
	Journal *journal.Log
	Drivers *driver.Set
	// Contests are deleted only by name, and never pruned.
	Contests *service.Service
	// RoomEngines are the engines that play in rooms, whose files are kept.
	RoomEngines []spec.Engine
}

// Preview returns what a delete or a prune would remove, and changes nothing.
func (r *Remover) Preview(ctx context.Context, by wire.Caller, request wire.RemovalPreviewRequest) (plan report.Removal, err error) {
	if r.Contests.Has(request.Tournament) {
		plan.Tournaments = make([]report.TournamentToRemove, 1)
		plan.Tournaments[0], err = r.Contests.PreviewRemoval(ctx, by, request.Tournament)
	} else {
		plan.Tournaments, err = r.chooseTournaments(ctx, by, request)
	}
	if err != nil {
		return report.Removal{}, err
	}
	files, err := r.unneededFiles(ctx, by, plan.Tournaments, time.Now())
	for _, size := range files {
		plan.Files, plan.Bytes = plan.Files+1, plan.Bytes+size
	}
	return plan, err
}

func (r *Remover) chooseTournaments(ctx context.Context, by wire.Caller, request wire.RemovalPreviewRequest) (chosen []report.TournamentToRemove, _ error) {
	if name, run := spec.SplitRun(request.Tournament); run > 0 {
		return nil, input.Errorf("runs share their games, so only a whole tournament can be deleted; name it as %q", name)
	} else if name != "" {
		if err := cmp.Or(r.checkNotOfContest(name), r.Drivers.CheckManages(by, name)); err != nil {
			return nil, err
		}
	} else if by.Role == wire.Author {
		return nil, input.Errorf(`only an admin may prune; an author removes their own tournaments with "outflank delete"`)
	}
	for _, v := range r.Drivers.Views() {
		if request.Tournament != "" && v.Progress.Name != request.Tournament || r.Contests.ContestOf(v.Progress.Name) != "" {
			continue
		}
		last, err := r.Journal.Last(ctx, v.ID)
		switch active := v.Err == nil && !v.Progress.State.Over(); {
		case err != nil:
			return nil, err
		case active && request.Tournament != "":
			return nil, input.Errorf(`%s is %s; "outflank cancel" it first`, v.Progress.Title(), v.Progress.State)
		case request.Tournament != "" || !active && v.NextRun.IsZero() && v.Err == nil && time.Since(last.Written) >= request.OlderThan:
			chosen = append(chosen, report.TournamentToRemove{Progress: v.Progress, Changed: last.Written, Position: last.Position})
		}
	}
	return chosen, nil
}

func (r *Remover) checkNotOfContest(name string) error {
	if contest := r.Contests.ContestOf(name); contest != "" {
		return input.Errorf("%q is a part of contest %q, and goes only if that is deleted", name, contest)
	}
	return nil
}

// unneededFiles returns, by hash, the size of each stored file that nothing would need once the given
// tournaments were removed. Files are shared, so an author removes none.
func (r *Remover) unneededFiles(ctx context.Context, by wire.Caller, removed []report.TournamentToRemove, now time.Time) (map[string]int64, error) {
	if by.Role == wire.Author {
		return nil, nil
	}
	files, newLists, err := r.Conn.FilesAndNewLists(ctx, now.Add(-broker.FileGrace))
	if err != nil || len(files) == 0 {
		return nil, err
	}
	gone, lists := map[string]bool{}, map[string]bool{}
	keep := func(needed journal.Files) {
		for _, hash := range needed.Books {
			delete(files, hash)
		}
		for _, hash := range needed.Lists {
			lists[hash] = true
		}
	}
	for _, t := range removed {
		gone[t.Name] = true
	}
	ofContests, known := r.Contests.NeededFiles(gone)
	if !known {
		return nil, nil
	}
	keep(ofContests)
	r.Drivers.LoadUnfinished(ctx)
	for _, v := range r.Drivers.AllViews() {
		if gone[v.Progress.Name] || gone[v.Progress.OfContest] {
			continue
		}
		needed, known := r.neededFiles(ctx, v)
		if !known {
			return nil, nil // an unreadable tournament may need any of the files
		}
		keep(needed)
	}
	for _, hash := range newLists {
		lists[hash] = true // its config may be about to be submitted
	}
	for _, e := range r.RoomEngines {
		lists[e.Files] = true
	}
	delete(lists, "")
	for hash := range lists {
		data, err := r.Conn.File(ctx, hash)
		if err != nil && !errors.Is(err, broker.ErrNoFile) {
			return nil, err
		}
		list, _ := bundle.Decode(data) // no worker can use the files of a damaged list
		for _, f := range append(list, bundle.File{Hash: hash}) {
			delete(files, f.Hash)
		}
	}
	return files, nil
}

// neededFiles reads a tournament only if its summary is of an earlier release, and so does not list its files.
func (r *Remover) neededFiles(ctx context.Context, v *view.Tournament) (_ journal.Files, known bool) {
	if v.Summary != nil && v.Summary.Files != nil {
		return *v.Summary.Files, true
	} else if v.Summary != nil {
		v, _ = r.Drivers.View(ctx, v.Progress.Name) // nil after a failure
	}
	if v == nil || v.History == nil {
		return journal.Files{}, false
	}
	return journal.NeededFiles(v.History), true
}

// Remove carries out a plan from Preview. It keeps any tournament that has changed since, and returns the
// names of those.
func (r *Remover) Remove(ctx context.Context, by wire.Caller, plan report.Removal) (kept []string, err error) {
	for _, t := range plan.Tournaments {
		err := r.erase(ctx, by, t)
		if errors.Is(err, driver.ErrChanged) {
			kept = append(kept, t.Name)
		} else if err != nil {
			return nil, fmt.Errorf("those before %q were removed, and then: %w", t.Name, err)
		}
	}
	files, err := r.unneededFiles(ctx, by, nil, time.Now())
	for hash := range files {
		if err == nil {
			err = r.Conn.RemoveFile(ctx, hash)
		}
	}
	return kept, err
}

func (r *Remover) erase(ctx context.Context, by wire.Caller, t report.TournamentToRemove) error {
	if t.WholeContest {
		return r.Contests.Erase(ctx, by, t.Name, t.Position)
	} else if err := r.checkNotOfContest(t.Name); err != nil {
		return err
	}
	return r.Drivers.Erase(by, t.Name, t.Position)
}
