package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// enter stores an entry, whose time is that at which the request came.
func (r *runner) enter(secret string, upload wire.Upload) (report.Entry, error) {
	now := time.Now()
	err := contest.CheckUpload(upload)
	if err == nil {
		_, err = forEntrant(r, secret, func(c *contest.Contest, e *contest.Entrant) (any, error) {
			_, err := c.Enter(e, upload, contest.Playable{}, now) // to refuse before any file is read
			return nil, err
		})
	}
	var playable contest.Playable
	if err == nil {
		playable, err = r.combine(r.ctx, r.settings(), upload.Files)
	}
	if err == nil {
		err = r.change(func(c *contest.Contest) ([]contest.Event, error) {
			e, err := c.BySecret(secret)
			if err != nil {
				return nil, err
			}
			return c.Enter(e, upload, playable, now)
		})
	}
	if err != nil {
		return report.Entry{}, err
	}
	live := r.live()
	return forEntrant(r, secret, func(c *contest.Contest, e *contest.Entrant) (report.Entry, error) {
		return c.EntryView(e, e.VersionOf(upload), live), nil
	})
}

// fileList reads a stored list of files, which is empty for an empty hash.
func (s *Service) fileList(ctx context.Context, hash string) (bundle.Bundle, error) {
	data, err := s.config.Conn.File(ctx, hash)
	if err != nil || hash == "" {
		return nil, err
	}
	return bundle.Decode(data)
}

// combine stores the list of an entry's files with the host's. An input error is the entry's fault.
func (r *runner) combine(ctx context.Context, config *spec.Tournament, files string) (contest.Playable, error) {
	own, err := r.fileList(ctx, files)
	if errors.Is(err, broker.ErrNoFile) {
		return contest.Playable{}, input.Errorf("the store does not have the entry's files; hand it in again")
	} else if err != nil {
		return contest.Playable{}, err
	}
	host, err := r.fileList(ctx, config.Contest.Entry.Files)
	if err != nil {
		return contest.Playable{}, fmt.Errorf("the host's files for entries, which submitting the config stores again: %w", err)
	}
	all, err := plan.Files(own, host)
	if err != nil {
		return contest.Playable{}, input.Errorf("%v", err)
	}
	list := all.Encode()
	playable := contest.Playable{Files: bundle.Hash(list), Settings: config.Contest.Entry.Identity()}
	if playable.Files != files {
		err = r.config.Conn.PutList(ctx, playable.Files, list, nil)
	}
	return playable, err
}

// combineOutdated brings the entries that play or wait up to date with the host's files and settings.
func (r *runner) combineOutdated(ctx context.Context) error {
	for {
		var config *spec.Tournament
		outdated := look(r, func(c *contest.Contest) []contest.Entry {
			config = c.Config
			return slices.DeleteFunc(append(c.Unchecked(), c.InPlay()...), func(e contest.Entry) bool { return !c.Outdated(&e) })
		})
		if len(outdated) == 0 {
			return nil
		}
		for _, entry := range outdated {
			playable, err := r.combine(ctx, config, entry.Upload.Files)
			if input.IsError(err) {
				err = r.record(contest.Fail(entry.Ref, report.CheckFailure{Step: "files", Cause: err.Error(), Advice: "The host has changed the settings of entries; hand yours in again."}))
			} else if err == nil {
				err = r.record(contest.Event{Combined: &contest.Combined{Ref: entry.Ref, Playable: playable}})
			}
			if err != nil {
				return err
			}
		}
	}
}

// checkID names the check of an entry under a contest's nth config, so that a new config has it checked anew.
func (r *runner) checkID(entry *contest.Entry, configs int) string {
	return fmt.Sprintf("%s-%d-%d", r.id, configs, entry.Serial)
}

// queueChecks makes the queue have just the checks that are needed, in the order of the entries' arrival.
func (r *runner) queueChecks() {
	r.queueing.Lock()
	defer r.queueing.Unlock()
	needed := map[string]bool{}
	r.store.View(func(c *contest.Contest) {
		for _, entry := range c.Unchecked() {
			if !r.playing.Load() || c.Config == nil || c.Outdated(&entry) {
				continue
			}
			id := r.checkID(&entry, c.Configs)
			needed[id] = true
			if !r.queued[id] {
				r.Checks.Add(wire.EntryCheck{ID: id, Spec: *plan.Check(c.Config, plan.Entry{Name: entry.Entrant, Files: entry.Files})})
			}
		}
	})
	for id := range r.queued {
		if !needed[id] {
			r.Checks.Remove(id)
		}
	}
	r.queued = needed
}

// checked stores a worker's verdict, unless that is no longer needed.
func (s *Service) checked(id string, outcome report.EntryCheck) error {
	for _, r := range s.all() {
		if !strings.HasPrefix(id, r.id) {
			continue
		}
		return r.change(func(c *contest.Contest) ([]contest.Event, error) {
			for _, entry := range c.Unchecked() {
				if r.checkID(&entry, c.Configs) == id {
					return []contest.Event{{Checked: &contest.Checked{Ref: entry.Ref, Outcome: outcome}}}, nil
				}
			}
			return nil, nil
		})
	}
	return nil
}
