package service

import (
	"context"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// player is what only a contest's goroutine uses.
type player struct {
	*runner
	// served is set once this coordinator has logged what it must, and told once FinalBegan has been called.
	served, told bool
	// wanted is the tournaments that were to be played at a revision of the state, and fingerprints has theirs.
	revision     int
	wanted       []*spec.Tournament
	fingerprints []string
	// tries has the last submission of each tournament, by name.
	tries map[string]*try
}

// step does all that is due, and reports whether nothing ever will be again.
func (p *player) step(ctx context.Context) (over bool, err error) {
	// Reading through the log finds an event whose append only seemed to fail.
	config, err := store.Read(p.store, func(c *contest.Contest) (*spec.Tournament, error) { return c.Config, nil })
	if err != nil || config == nil {
		return false, err
	}
	if err := p.serve(); err != nil {
		return false, err
	} else if p.state() == report.ContestOver {
		return true, nil
	}
	if err := p.combineOutdated(ctx); err != nil {
		return false, err
	}
	p.queueChecks()
	if err := p.beginFinalIfDue(ctx, config); err != nil {
		return false, err
	}
	final := p.state() == report.ContestFinal
	if final && !p.told {
		// The standings may have ended, or may never have had anything to play.
		_, _ = p.drivers.SetState(wire.Caller{Role: wire.Admin, Name: "the start of the final"}, wire.StateRequest{Run: p.name, State: string(report.Cancelled)})
		p.config.FinalBegan(p.id, config)
		p.told = true
	}
	p.plan()
	finished, err := p.playWanted(ctx)
	if err != nil {
		return false, err
	}
	rated, err := p.rate(ctx, p.wanted, final && finished)
	if err != nil {
		return false, err
	} else if final && finished {
		return false, p.end(rated)
	}
	p.compare(ctx)
	return false, nil
}

// serve logs the address of the links if that is new, and keeps a former leader from appending.
func (p *player) serve() error {
	if p.served {
		return nil
	}
	err := p.store.Update(func(c *contest.Contest) ([]contest.Event, error) {
		url := p.config.PublicURL
		if url != "" && url != c.PublicURL || p.config.HasRivals && c.CheckNotOver() == nil {
			return []contest.Event{{Served: &url}}, nil
		}
		return nil, nil
	})
	p.served = err == nil
	return err
}

// plan works out the tournaments again if the state has changed.
func (p *player) plan() {
	p.store.View(func(c *contest.Contest) {
		if c.Revision != p.revision {
			p.revision, p.wanted, p.fingerprints = c.Revision, c.Tournaments(), nil
		}
	})
	// This is slow, and an event that waits for the state's lock makes every page wait too.
	for _, t := range p.wanted[len(p.fingerprints):] {
		p.fingerprints = append(p.fingerprints, t.Fingerprint())
	}
}

// beginFinalIfDue draws the final's openings, which do not exist anywhere until the entries are frozen.
func (p *player) beginFinalIfDue(ctx context.Context, config *spec.Tournament) error {
	if !look(p.runner, func(c *contest.Contest) bool { return c.FinalDue(time.Now()) }) {
		return nil
	}
	seen, err := p.config.Conn.File(ctx, config.Openings.Book)
	if err != nil {
		return fmt.Errorf("the standings' book: %w", err)
	}
	openings, book, err := plan.FinalOpenings(ctx, config, look(p.runner, (*contest.Contest).FinalSecret), seen)
	if err == nil && openings.Book != "" {
		err = p.config.Conn.PutFile(ctx, openings.Book, book)
	}
	if err != nil {
		return fmt.Errorf("the final's openings: %w", err)
	}
	return p.change(func(c *contest.Contest) ([]contest.Event, error) {
		if c.Config != config || !c.FinalDue(time.Now()) {
			return nil, nil
		}
		p.log.Info("the final begins", "entries", len(c.InPlay()))
		return append(c.Replace(p.rated().table), contest.Event{FinalBegan: &openings}), nil
	})
}

// end fixes the results, unless the contest or its tournaments have changed since they were rated.
func (p *player) end(rated *rated) error {
	return p.change(func(c *contest.Contest) ([]contest.Event, error) {
		for _, r := range rated.reports {
			if r == nil || r.State != report.Finished {
				return nil, nil
			}
		}
		if c.Revision != p.revision {
			return nil, nil
		}
		p.log.Info("the contest is over")
		return c.End(rated.table, rated.reports), nil
	})
}
