package journal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	json "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// runLineVersion must rise whenever a run would get another line. The snapshotVersion counts too.
const runLineVersion = 100*snapshotVersion + 1

// RunLine is a run's line in the test log, as of one entry of its tournament. Each line names the entry before
// its run, so a tournament's last entry leads to the lines of all its runs. Whatever changes a run adds or moves
// entries, and so leaves a line that is out of date unreachable. A line never changes.
type RunLine struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Last is the position of the last entry that the line covers, and Before that of the entry before the run.
	Last   uint64 `json:"last"`
	Before uint64 `json:"before"`
	scoring.Logged
}

// lineOf returns a run's line as of a position, without what comes from its score.
func (r Reader) lineOf(ctx context.Context, run *tournament.Run, last uint64) (*RunLine, error) {
	msg, err := r.log.next(ctx, wire.LogPrefix+r.id, run.From)
	if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && msg.Sequence != run.From {
		return nil, r.log.explainLoss(ctx, r.id, run.From)
	} else if err != nil {
		return nil, fmt.Errorf("reading the log: %w", err)
	}
	first, line := entryOf(msg), &RunLine{Version: runLineVersion, ID: r.id, Last: last}
	line.Before, line.Started = first.previous, first.Written.UTC()
	return line, nil
}

func (l *RunLine) setScore(score *scoring.Score) {
	started := l.Started
	l.Logged = score.Logged()
	l.Started = started
}

// Runs is a tournament's latest line, and what it takes to make the earlier ones.
type Runs struct {
	latest  *RunLine // nil if there is no run
	history tournament.History
	reader  Reader
}

// Runs returns the tournament's runs as they stand. Any goroutine may use the result.
func (s *State) Runs(ctx context.Context) (r Runs, err error) {
	r = Runs{history: s.History, reader: s.Reader()}
	if run := s.History.Latest(); run != nil && s.Score != nil {
		if r.latest, err = r.reader.lineOf(ctx, run, s.last.Position); err == nil {
			r.latest.setScore(s.Score)
		}
	}
	return r, err
}

// saveLine stores the latest run's line. If that fails, whoever reads the test log works the line out again.
func (s *State) saveLine(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, markTimeout)
	defer cancel()
	if runs, err := s.Runs(ctx); err == nil && runs.latest != nil {
		_ = s.log.saveLines(ctx, []*RunLine{runs.latest})
	}
}

// maxScoredPairings bounds the memory of the runs that are scored in one pass over the log.
const maxScoredPairings = 1 << 17

// scoreRuns calls done with the index and the score of each of the runs, which are oldest first. It reads the log
// once for many runs, where Reader.Score would read it for each.
func (r Reader) scoreRuns(ctx context.Context, runs []*tournament.Run, done func(int, *scoring.Score)) error {
	for next := 0; next < len(runs); {
		first, from, pairings := next, uint64(math.MaxUint64), 0
		scores, wantedBy := map[int]*scoring.Score{}, map[spec.Key][]int{}
		for ; next < len(runs) && pairings < maxScoredPairings; next++ {
			scores[next], from = scoring.New(runs[next]), min(from, runs[next].GamesAfter())
			for _, p := range scores[next].Plan().Pairings {
				wantedBy[p.Key] = append(wantedBy[p.Key], next)
				pairings++
			}
		}
		finishBefore := func(position uint64) {
			for ; first < next && r.end(runs[first]) < position; first++ {
				done(first, scores[first])
				delete(scores, first)
			}
		}
		err := r.log.scan(ctx, r.id, from+1, r.end(runs[next-1]), func(e Entry) error {
			finishBefore(e.Position)
			return e.readPairs(func(origin scoring.Origin, p *referee.Pair, _ []byte) {
				for _, i := range wantedBy[p.Key] {
					if i >= first && e.Position > runs[i].GamesAfter() {
						scores[i].Add(p, origin)
					}
				}
			})
		})
		if err != nil {
			return err
		}
		finishBefore(math.MaxUint64)
	}
	return nil
}

// linesMessageSize is the size up to which lines share a message.
const linesMessageSize = 256 << 10

// saveLines appends lines to wire.RunStream, as JSON arrays.
func (l *Log) saveLines(ctx context.Context, lines []*RunLine) (err error) {
	if !l.hasRunStream.Load() {
		_, err = l.js.Stream(ctx, wire.RunStream)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			_, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: wire.RunStream, Subjects: []string{wire.RunSubject}, Replicas: l.stream.CachedInfo().Config.Replicas, Duplicates: duplicateWindow,
			})
		}
	}
	var message []byte
	for i := 0; i < len(lines) && err == nil; i++ {
		var data []byte
		data, err = json.Marshal(lines[i])
		message = append(append(message, ','), data...)
		if err == nil && (len(message) >= linesMessageSize || i == len(lines)-1) {
			_, err = l.js.Publish(ctx, wire.RunSubject, slices.Concat([]byte("["), message[1:], []byte("]")))
			message = message[:0]
		}
	}
	l.hasRunStream.Store(err == nil)
	return err
}

// purgeLines removes the messages of wire.RunStream, or those that the options choose.
func (l *Log) purgeLines(ctx context.Context, options ...jetstream.StreamPurgeOpt) error {
	stream, err := l.js.Stream(ctx, wire.RunStream)
	if err == nil {
		err = stream.Purge(ctx, options...)
	}
	if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return fmt.Errorf("clearing the test log's cache: %w", err)
	}
	return nil
}
