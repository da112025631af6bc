package coordinator

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
)

// describe fills in what the log knows of how a game went.
func describe(out *gamefile.Game, g *referee.Game) {
	out.Moves, out.Notes = g.Moves(), out.Notes[:g.Plies]
	for i, note := range g.Notes[:g.Plies] {
		out.Notes[i] = record.Note{
			Time: time.Duration(note.Micros) * time.Microsecond,
			Eval: float64(note.Eval) / 100, HasEval: note.Evaluated, Depth: int(note.Depth),
		}
	}
	out.Result, out.Margin, out.Termination, out.Cause = float64(referee.Halves(g.Margin))/2, g.Margin, g.Termination.String(), g.Cause
	out.TimeScale, out.Dialogue, out.Stderr = float64(g.TimeScale)/1000, lines(g.Evidence.Dialogue), lines(g.Evidence.Stderr)
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// Export visits the games of run NAME or NAME@N in the order of the schedule,
// and reuses the Game. With an engine's name it visits only that engine's. It
// reads the log itself, so no coordinator need be running.
func Export(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
	return export(ctx, conn, name, engine, func(*spec.Tournament) func(*gamefile.Game) error { return visit })
}

// publish is Export for anyone's eyes.
func publish(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
	return export(ctx, conn, name, engine, func(t *spec.Tournament) func(*gamefile.Game) error {
		hide := spec.HideEnv(t.Engines...)
		return func(g *gamefile.Game) error {
			g.Cause, g.Dialogue, g.Stderr = hide(g.Cause), hideAll(hide, g.Dialogue), hideAll(hide, g.Stderr)
			return visit(g)
		}
	})
}

func export(ctx context.Context, conn *broker.Conn, name, engine string, visitor func(*spec.Tournament) func(*gamefile.Game) error) error {
	var archive journal.Reader
	var score *scoring.Score
	err := conn.RetryOnReconnect(ctx, func(ctx context.Context) (err error) {
		archive, score, err = findRun(ctx, conn, name)
		return err
	})
	if err != nil {
		return err
	}
	t, plan := &score.Run().Spec, score.Plan()
	only := slices.IndexFunc(t.Engines, func(e spec.Engine) bool { return e.Name == engine })
	if engine != "" && only < 0 {
		return input.Errorf(`%s has no engine %q; "outflank status" with its name lists them`, name, engine)
	}
	var openings *opening.Source
	if t.Openings.Positions {
		if openings, err = loadOpenings(ctx, conn, t); err != nil {
			return err
		}
	}
	out, visit := gamefile.Game{Rules: t.Rules}, visitor(t)
	out.Start, out.Notes, out.HasResult, out.HasMargin = t.Rules.Start(), make([]record.Note, 64), true, true
	return archive.Pairs(ctx, score, func(worker string, p *referee.Pair) error {
		at, _ := plan.Index(p.Key)
		engines := plan.Pairings[at].Engines
		if only >= 0 && !slices.Contains(engines[:], only) {
			return nil
		}
		if openings != nil {
			out.Start, _ = openings.Append(nil, p.Key, p.Rep)
		}
		out.Pair, out.OpeningPlies, out.Worker = p.Key.PairID(p.Rep), p.OpeningPlies, worker
		for i := range p.Games {
			black, white := engines[i], engines[1-i]
			out.ID = p.Key.GameID(p.Rep, i)
			out.Black, out.BlackIdentity = t.Engines[black].Name, plan.Identities[black]
			out.White, out.WhiteIdentity = t.Engines[white].Name, plan.Identities[white]
			describe(&out, &p.Games[i])
			if err := visit(&out); err != nil {
				return err
			}
		}
		return nil
	})
}

func findRun(ctx context.Context, conn *broker.Conn, name string) (journal.Reader, *scoring.Score, error) {
	name, number := spec.SplitRun(name)
	log, err := journal.Open(ctx, conn.JS)
	if err != nil {
		return journal.Reader{}, nil, err
	}
	ids, err := log.Catalog(ctx)
	if err != nil {
		return journal.Reader{}, nil, err
	}
	if ids[name] == "" {
		return journal.Reader{}, nil, unknownTournament(name, ids)
	}
	fold, err := log.Replay(ctx, ids[name])
	if err != nil {
		return journal.Reader{}, nil, err
	}
	run, err := pickRun(name, fold.History, number)
	if err != nil || run == fold.History.Latest() {
		return fold.Reader(), fold.Score, err
	}
	score, err := fold.Reader().Score(ctx, run)
	return fold.Reader(), score, err
}
