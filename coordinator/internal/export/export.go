// Package export reads a run's games from the log, as the games of a game file.
package export

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Games visits the games of run NAME or NAME@N in the order of the schedule, and reuses the Game. Given an
// engine's name, it visits only that engine's games. It reads the log itself, so no coordinator need be
// running.
func Games(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
	return read(ctx, conn, name, engine, func(*spec.Tournament) (visitor, error) { return visit, nil })
}

// PublicGames is Games with the values of the engines' environment variables masked.
func PublicGames(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
	return read(ctx, conn, name, engine, func(t *spec.Tournament) (visitor, error) { return masked(t, visit), nil })
}

// othersGames is PublicGames for a caller who does not manage the tournament, and so may not read a contest's.
func othersGames(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
	return read(ctx, conn, name, engine, func(t *spec.Tournament) (visitor, error) {
		if t.OfContest != "" {
			return nil, input.Errorf("only the host of the contest %q may read its games", t.OfContest)
		}
		return masked(t, visit), nil
	})
}

type visitor = func(*gamefile.Game) error

func masked(t *spec.Tournament, visit visitor) visitor {
	hide := spec.HideEnv(t.Engines...)
	return func(g *gamefile.Game) error {
		g.Cause = hide(g.Cause)
		for _, lines := range [][]string{g.Comments, g.Dialogue, g.Stderr} {
			for i, line := range lines {
				lines[i] = hide(line)
			}
		}
		return visit(g)
	}
}

func read(ctx context.Context, conn *broker.Conn, name, engine string, visitorFor func(*spec.Tournament) (visitor, error)) (err error) {
	tournament, _ := spec.SplitRun(name)
	defer func() { err = journal.Named(err, tournament) }()
	var reader journal.Reader
	var score *scoring.Score
	var began time.Time
	err = conn.RetryOnReconnect(ctx, func(ctx context.Context) (err error) {
		reader, score, err = findRun(ctx, conn, name)
		if err == nil {
			began, err = reader.Began(ctx, score.Run())
		}
		return err
	})
	if err != nil {
		return err
	}
	t, plan := &score.Run().Spec, score.Plan()
	visit, err := visitorFor(t)
	if err != nil {
		return err
	}
	only := slices.IndexFunc(t.Engines, func(e spec.Engine) bool { return e.Name == engine })
	if engine != "" && only < 0 {
		return noSuchEngine(t, name, engine)
	}
	var openings *opening.Source
	if t.Openings.Positions {
		if openings, err = journal.LoadOpenings(ctx, conn, t); err != nil {
			return err
		}
	}
	out := gamefile.Game{Game: record.Game{Rules: t.Rules}, Tournament: t.Name, Began: began}
	out.Start, out.Notes, out.HasResult, out.HasMargin = t.Rules.Start(), make([]record.Note, 64), true, true
	return reader.Pairs(ctx, score, func(worker string, p *referee.Pair) error {
		at, _ := plan.Index(p.Key)
		engines := plan.Pairings[at].Engines
		if only >= 0 && !slices.Contains(engines[:], only) {
			return nil
		}
		if openings != nil {
			out.Start, _ = plan.Opening(openings, nil, p.Key, p.Rep)
		}
		out.Pair, out.OpeningPlies, out.Worker = p.Key.PairID(p.Rep), p.OpeningPlies, worker
		for i := range p.Games {
			black, white := engines[i], engines[1-i]
			out.ID = p.Key.GameID(p.Rep, i)
			out.Black, out.BlackIdentity = t.Engines[black].Name, plan.Identities[black]
			out.White, out.WhiteIdentity = t.Engines[white].Name, plan.Identities[white]
			out.BlackCommit, out.BlackSubject = commitOf(&t.Engines[black])
			out.WhiteCommit, out.WhiteSubject = commitOf(&t.Engines[white])
			copyPlay(&out, &p.Games[i])
			out.Clocks = [2]gamefile.Clock{clockOf(&t.Engines[black], out.TimeScale), clockOf(&t.Engines[white], out.TimeScale)}
			if err := visit(&out); err != nil {
				return err
			}
		}
		return nil
	})
}

func noSuchEngine(t *spec.Tournament, run, engine string) error {
	var names []string
	for _, e := range t.Engines {
		names = append(names, e.Name)
	}
	if closest, ok := yamlread.Closest(engine, names); ok {
		return input.Errorf("%s has no engine %q; did you mean %q?", run, engine, closest)
	}
	return input.Errorf(`%s has no engine %q; "outflank status" with its name lists them`, run, engine)
}

func findRun(ctx context.Context, conn *broker.Conn, name string) (journal.Reader, *scoring.Score, error) {
	name, number := spec.SplitRun(name)
	log, err := journal.Open(ctx, conn.JS)
	if err != nil {
		return journal.Reader{}, nil, err
	}
	catalog, err := log.Catalog(ctx)
	if err != nil {
		return journal.Reader{}, nil, err
	}
	id, err := catalog.ID(name)
	if err != nil {
		return journal.Reader{}, nil, err
	}
	state, err := log.Replay(ctx, id)
	if err != nil {
		return journal.Reader{}, nil, err
	}
	run, err := state.History.Find(name, number)
	if err != nil || run == state.History.Latest() {
		return state.Reader(), state.Score, err
	}
	score, err := state.Reader().Score(ctx, run)
	return state.Reader(), score, err
}

// commitOf marks a working tree with changes as git describe does.
func commitOf(e *spec.Engine) (hash, subject string) {
	if e.Commit == nil {
		return "", ""
	} else if e.Commit.Modified {
		return e.Commit.Hash + "-dirty", e.Commit.Subject
	}
	return e.Commit.Hash, e.Commit.Subject
}

// clockOf returns an engine's game clock. A scale of 0 means that limits were not scaled.
func clockOf(e *spec.Engine, scale float64) gamefile.Clock {
	limit := e.Limit.Scaled(cmp.Or(scale, 1))
	return gamefile.Clock{Time: limit.Clock, Increment: limit.Increment}
}

// copyPlay copies a game's moves, notes and ending to out.
func copyPlay(out *gamefile.Game, g *referee.Game) {
	out.Moves, out.Notes = g.Moves(), out.Notes[:g.Plies]
	for i, note := range g.Notes[:g.Plies] {
		out.Notes[i] = record.Note{
			Time: time.Duration(note.Micros) * time.Microsecond,
			Eval: float64(note.Eval) / 100, HasEval: note.Evaluated, Depth: int(note.Depth),
		}
	}
	out.Result, out.Margin, out.Termination, out.Cause = float64(referee.Halves(g.Margin))/2, g.Margin, g.Termination.String(), g.Cause
	out.Comments = g.Comments.ByMove(g.Plies)
	out.TimeScale, out.Dialogue, out.Stderr = float64(g.TimeScale)/1000, Lines(g.Evidence.Dialogue), Lines(g.Evidence.Stderr)
}

// Lines splits a stored dialogue or stderr into lines. An empty text has none.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}
