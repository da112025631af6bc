package journal

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/version"
)

const (
	// The stored lines are packed into a few messages once so many have been added.
	packAfter = 250
	// replaysAtOnce is how many tournaments are read at a time for lines that are not stored.
	replaysAtOnce = 4
)

// Head says where a tournament's log ends.
type Head struct {
	ID, Name string
	Last     uint64
	// Err is why the tournament cannot be read, if that is known.
	Err error
	// Playing is set for a tournament that is being played. It gives the runs without a replay.
	Playing func(context.Context) (Runs, error)
}

type lineKey struct {
	id   string
	last uint64
}

// chain is the lines of a tournament's runs, oldest first, as of the entry at last.
type chain struct {
	last  uint64
	lines []*RunLine
}

// testLog is the lines of all runs. It is empty until somebody asks for them, and then follows the log.
type testLog struct {
	mu     sync.Mutex
	chains map[string]chain
	// known has the lines that have been read or made, among them some that no chain has any longer.
	known map[lineKey]*RunLine
	// read is the position in wire.RunStream up to which known has the lines, and loose counts the messages since
	// they were last packed.
	read  uint64
	loose int
	// sorted has the lines of all chains, the newest first.
	sorted []*RunLine
}

// TestLog returns a line for every run of the tournaments, the newest first. The caller must not change them.
// It reads only the games of runs whose lines are not stored, as in a store that an earlier release wrote or that has
// been repaired or restored. It then stores those lines if save is true, and the store has this release's format.
func (l *Log) TestLog(ctx context.Context, heads func() []Head, save bool) ([]*RunLine, error) {
	t := &l.testLog
	t.mu.Lock()
	defer t.mu.Unlock()
	all := heads() // under the lock, so that they are never older than the chains
	stale := slices.DeleteFunc(slices.Clone(all), func(h Head) bool { return h.Err == nil && t.chains[h.ID].last == h.Last })
	if len(stale) == 0 && len(all) == len(t.chains) {
		return t.sorted, nil
	}
	if err := t.readOn(ctx, l.js); err != nil {
		return nil, err
	}
	updated, made := make([]chain, len(stale)), make([][]*RunLine, len(stale))
	var replays errgroup.Group
	replays.SetLimit(replaysAtOnce)
	for i, h := range stale {
		if lines := t.follow(h); lines != nil {
			updated[i] = chain{h.Last, lines}
			continue
		}
		replays.Go(func() error {
			updated[i], made[i] = l.makeChain(ctx, h)
			return ctx.Err()
		})
	}
	if err := replays.Wait(); err != nil {
		return nil, err
	}
	for i, h := range stale {
		t.chains[h.ID] = updated[i]
	}
	unsaved := slices.Concat(made...)
	t.add(unsaved)
	deleted := t.keepOnly(all)
	if save && (l.upgraded.Load() || l.stream.CachedInfo().Config.Metadata[formatKey] == strconv.Itoa(version.StoreFormat)) {
		l.saveTestLog(ctx, unsaved, deleted)
	}
	return t.sorted, nil
}

func (t *testLog) add(lines []*RunLine) {
	for _, line := range lines {
		if line != nil && line.Version == runLineVersion {
			t.known[lineKey{line.ID, line.Last}] = line
		}
	}
}

// readOn adds the lines that have been stored since it was last called.
func (t *testLog) readOn(ctx context.Context, js jetstream.JetStream) error {
	if t.known == nil {
		t.known, t.chains = map[lineKey]*RunLine{}, map[string]chain{}
	}
	return broker.EachMessage(ctx, js, wire.RunStream, t.read+1, func(msg *jetstream.RawStreamMsg) {
		var lines []*RunLine
		if jsonv2.Unmarshal(msg.Data, &lines, onePass) == nil {
			t.add(lines)
		}
		if t.read = msg.Sequence; len(msg.Data) < linesMessageSize {
			t.loose++
		}
	})
}

// follow returns the lines of all of a tournament's runs, or nil if one is not known.
func (t *testLog) follow(h Head) []*RunLine {
	line := t.known[lineKey{h.ID, h.Last}]
	if line == nil || h.Err != nil || line.Run < 1 || line.Run > len(t.known) {
		return nil
	}
	lines := make([]*RunLine, line.Run)
	for i := len(lines) - 1; i >= 0; i-- {
		if line == nil || line.Run != i+1 {
			return nil
		}
		lines[i], line = line, t.known[lineKey{h.ID, line.Before}]
	}
	return lines
}

// makeChain reads a tournament for the lines that are not known. It also returns those that are worth storing.
func (l *Log) makeChain(ctx context.Context, h Head) (c chain, made []*RunLine) {
	var runs Runs
	err := h.Err
	if err == nil && h.Playing != nil {
		runs, err = h.Playing(ctx)
	} else if err == nil {
		var state *State
		if state, err = l.Replay(ctx, h.ID); err == nil {
			runs, err = state.Runs(ctx)
		}
	}
	if err == nil && runs.latest != nil {
		c.lines, made, err = runs.lines(ctx, l.testLog.known)
	}
	if err != nil {
		failed := &RunLine{ID: h.ID}
		failed.LoggedRun = report.LoggedRun{Name: h.Name, Run: 1, State: report.Failed, Error: Named(err, h.Name).Error()}
		if IsDamage(err) {
			return chain{h.Last, []*RunLine{failed}}, nil // reading it again would mend nothing
		}
		return chain{lines: []*RunLine{failed}}, nil
	}
	if h.Playing == nil && runs.latest != nil {
		made = append(made, runs.latest)
	}
	return chain{h.Last, c.lines}, made
}

// lines returns the lines of all the runs, and those of the earlier runs that were not known.
func (r Runs) lines(ctx context.Context, known map[lineKey]*RunLine) (all, made []*RunLine, err error) {
	all = make([]*RunLine, len(r.history))
	all[len(all)-1] = r.latest
	var unscored []*tournament.Run
	for i := len(all) - 2; i >= 0; i-- {
		last := all[i+1].Before
		if all[i] = known[lineKey{r.reader.id, last}]; all[i] != nil && all[i].Run == i+1 {
			continue
		}
		if all[i], err = r.reader.lineOf(ctx, r.history[i], last); err != nil {
			return nil, nil, err
		}
		unscored, made = append(unscored, r.history[i]), append(made, all[i])
	}
	slices.Reverse(unscored)
	slices.Reverse(made)
	return all, made, r.reader.scoreRuns(ctx, unscored, func(i int, score *scoring.Score) { made[i].setScore(score) })
}

// keepOnly forgets the tournaments that are not among the heads, reports whether there were any, and sorts the
// lines of the rest.
func (t *testLog) keepOnly(heads []Head) (deleted bool) {
	chains, sorted := make(map[string]chain, len(heads)), make([]*RunLine, 0, len(t.sorted)+1)
	for _, h := range heads {
		chains[h.ID] = t.chains[h.ID]
		sorted = append(sorted, chains[h.ID].lines...)
	}
	// A tournament that cannot be read has no time, and goes first so that it is seen.
	slices.SortFunc(sorted, func(a, b *RunLine) int {
		if a.Error != "" || b.Error != "" {
			return cmp.Or(cmp.Compare(b.Error, a.Error), cmp.Compare(a.Name, b.Name))
		}
		return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.Last, a.Last))
	})
	t.chains, t.sorted = chains, sorted
	maps.DeleteFunc(t.known, func(key lineKey, _ *RunLine) bool {
		_, kept := chains[key.id]
		deleted = deleted || !kept
		return !kept
	})
	return deleted
}

// saveTestLog stores new lines. If there are many messages, or lines of deleted tournaments, it replaces them all
// with the lines that are in use. If it fails, the next process only takes longer.
func (l *Log) saveTestLog(ctx context.Context, unsaved []*RunLine, deleted bool) {
	t := &l.testLog
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if t.loose < packAfter && !deleted {
		if len(unsaved) > 0 {
			_ = l.saveLines(ctx, unsaved)
		}
		return
	}
	t.loose, t.known = 0, make(map[lineKey]*RunLine, len(t.sorted))
	t.add(t.sorted)
	// The copy will be read back, since drivers may add their lines in between.
	if l.saveLines(ctx, slices.Collect(maps.Values(t.known))) == nil {
		_ = l.purgeLines(ctx, jetstream.WithPurgeSequence(t.read+1))
	}
}
