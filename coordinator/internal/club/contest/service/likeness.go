package service

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/alike"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// likeness keeps the groups of entries that are alike, since finding them reads files.
type likeness struct {
	groups atomic.Pointer[[]report.Alike]

	// mu is held while entries are compared, and guards the fields below.
	mu sync.Mutex
	// revision is the state's at the last comparison, which is not repeated before restUntil.
	revision  int
	restUntil time.Time
	// files has what was read for it, by the hash of a list.
	files map[string]alike.Files
}

// alike returns the last groups. Only for a contest that is not being played does it have to wait for them.
func (r *runner) alike() []report.Alike {
	if !r.playing.Load() {
		r.compare(r.ctx)
	}
	if groups := r.likeness.groups.Load(); groups != nil && *groups != nil {
		return *groups
	}
	return []report.Alike{}
}

// compare groups the entries in play again if the state has changed. Files that cannot be read are like no others.
func (r *runner) compare(ctx context.Context) {
	l := &r.likeness
	l.mu.Lock()
	defer l.mu.Unlock()
	var config *spec.Tournament
	var inPlay []contest.Entry
	began, before := time.Now(), l.revision
	if began.Before(l.restUntil) && r.playing.Load() {
		return
	}
	r.store.View(func(c *contest.Contest) { config, inPlay, l.revision = c.Config, c.InPlay(), c.Revision })
	if l.revision == before {
		return
	}
	known := l.files
	l.files = map[string]alike.Files{}
	read := func(hash string) alike.Files {
		files, has := known[hash]
		if !has {
			list, err := r.fileList(ctx, hash)
			if err == nil {
				files, err = alike.Read(list, func(hash string) ([]byte, error) { return r.config.Conn.File(ctx, hash) })
			}
			has = err == nil
		}
		if has {
			l.files[hash] = files
		}
		return files
	}
	entries := make([]alike.Entry, len(inPlay))
	for i, entry := range inPlay {
		entries[i] = alike.Entry{Name: entry.Entrant, Files: read(entry.Upload.Files), Moves: entry.Moves()}
	}
	host, starter := read(config.Contest.Entry.Files), read(config.Contest.Starter)
	began = time.Now() // each list is read only once, so that is no cost to rest from
	l.groups.Store(new(alike.Groups(entries, host, starter)))
	l.restUntil = time.Now().Add(restFactor * time.Since(began))
}
