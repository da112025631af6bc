package check

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// White has a dozen moves to choose from after toMiddle, and six squares are empty after toEnding.
	toMiddle = "d3e3f2c4b3g1f4g5g4c5e2b4g6a2g2f3f5h5a4h1g3"
	toEnding = toMiddle + "d1h2c3e6a5c2a3b2b1h4h6a1f6g7d7d2c1h7f1e7f7e1g8c8c7b7f8b6a7d6h8e8c6"
	// An entry that takes longer than quickMove on average is spared whole games, since many checks may be waiting.
	quickMove = 100 * time.Millisecond
)

// entrySteps asks for about a dozen moves, and then for whole games.
func entrySteps(e *spec.Engine) []step {
	chosen := steps
	short := []step{
		{what: "plays in the middle of a game", colour: board.White, opening: toMiddle, moves: 4},
		{what: "plays a game to its end", colour: board.Black, opening: toEnding, moves: 6},
	}
	if e.FirstPositionOnly() {
		chosen, short = stepsWithoutOpenings(), []step{{what: "plays the start of a game", colour: board.White, moves: 8}}
	}
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(s step) bool { return s.opening != "" && s.opening != toPass })
	chosen[0].what = "starts" // an entrant may never have heard of a handshake
	return slices.Insert(chosen, slices.IndexFunc(chosen, func(s step) bool { return s.moves == wholeGame }), short...)
}

// Entry is the check of a contest's entry. It stops at the first failure, and words that for the entry's author.
type Entry struct {
	// EntryCheck is the progress, and then the outcome.
	report.EntryCheck

	engine   *spec.Engine
	steps    []step
	cacheDir func() string
	progress func(report.EntryCheck)
}

// NewEntry returns a check that shows no path within the worker's cacheDir, and calls progress at each step. A
// cache settles on its folder only when it is first used.
func NewEntry(e *spec.Engine, cacheDir func() string, progress func(report.EntryCheck)) *Entry {
	c := &Entry{engine: e, steps: entrySteps(e), cacheDir: cacheDir, progress: progress}
	c.Steps = len(c.steps)
	return c
}

func (c *Entry) begin(doing string) {
	c.Doing = doing
	c.progress(c.EntryCheck)
}

// Build makes a step of the entry's build and bench. It returns an error of prepare's that is not the entry's fault.
func (c *Entry) Build(prepare func() error) error {
	c.Steps++
	c.begin("building")
	return c.end(step{what: "builds"}, prepare())
}

// end notes how a step went. It returns err unless that is the entry's fault.
func (c *Entry) end(s step, err error) error {
	if err == nil {
		c.Passed = append(c.Passed, s.what)
		return nil
	}
	if c.Failure = newWording(c.cacheDir()).failure(s, err, c.engine); c.Failure == nil {
		return err
	}
	return nil
}

// Play has the first player of a group play the steps. If excused says that the machine may have caused a failure, the
// step is played again. An error means that the entry has neither passed nor failed.
func (c *Entry) Play(ctx context.Context, group *player.Group, rules board.Rules, excused func(*referee.Game) bool) error {
	p := &recorded{Player: group.Player(0)}
	for i, s := range c.steps {
		if s.moves == wholeGame && c.steps[i-1].moves != wholeGame && p.took > quickMove*time.Duration(len(p.moves)) {
			c.Steps = len(c.Passed)
			break
		}
		c.begin("seeing whether it " + s.what)
		err := p.play(ctx, s, rules, uint64(i), excused)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err := c.end(s, err); err != nil {
			return err
		} else if c.Failure != nil {
			break
		}
	}
	c.Log = newWording(c.cacheDir()).lines(group.TakeLog(0))
	if c.Failure == nil {
		sum := sha256.Sum256(p.moves)
		c.Moves = hex.EncodeToString(sum[:16])
	} else if slices.Equal(c.Log, c.Failure.Output) {
		c.Log = nil
	}
	return nil
}

// recorded keeps a player's moves, and the time that they took.
type recorded struct {
	player.Player
	moves []byte
	took  time.Duration
}

func (r *recorded) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	reply, err := r.Player.Move(ctx, p, moves)
	r.moves, r.took = append(r.moves, byte(reply.Move)), r.took+reply.Took
	return reply, err
}

// play runs a step until it has no failure that is excused, and keeps only the moves of that try.
func (r *recorded) play(ctx context.Context, s step, rules board.Rules, number uint64, excused func(*referee.Game) bool) error {
	for before := *r; ; *r = before {
		_, err := s.run(ctx, r, rules, number)
		if err == nil || ctx.Err() != nil || !excused(forfeited(err)) {
			return err
		}
	}
}
