package coordinator

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/broker"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/internal/wire"
)

// gameLine is a game in a .jsonl file. The names are promised to users.
type gameLine struct {
	ID            string      `json:"id"`
	Pair          string      `json:"pair"`
	Black         string      `json:"black"`
	White         string      `json:"white"`
	Rules         board.Rules `json:"rules"`
	Start         string      `json:"start"`
	Moves         string      `json:"moves"`
	OpeningPlies  int         `json:"opening_plies"`
	Result        float64     `json:"result"`
	Margin        int         `json:"margin"`
	Termination   string      `json:"termination"`
	Cause         string      `json:"cause,omitempty"`
	Worker        string      `json:"worker"`
	BlackIdentity string      `json:"black_identity"`
	WhiteIdentity string      `json:"white_identity"`
	// These have an entry for each move after the opening.
	MoveMS []float64  `json:"move_ms"`
	Evals  []*float64 `json:"evals,omitempty"`
	Depths []*int     `json:"depths,omitempty"`

	TimeScale float64  `json:"time_scale,omitempty"`
	Dialogue  []string `json:"dialogue,omitempty"`
	Stderr    []string `json:"stderr,omitempty"`
}

// annotate fills in what the log knows of a game beyond its moves.
func (l *gameLine) annotate(g *referee.Game, opening int) {
	notes := g.Notes[opening:g.Plies]
	l.MoveMS, l.Evals, l.Depths = make([]float64, len(notes)), nil, nil
	for i, note := range notes {
		l.MoveMS[i] = float64(note.Micros) / 1000
		if note.Evaluated {
			l.Evals = setAt(l.Evals, len(notes), i, float64(note.Eval)/100)
		}
		if note.Depth > 0 {
			l.Depths = setAt(l.Depths, len(notes), i, int(note.Depth))
		}
	}
	l.TimeScale, l.Dialogue, l.Stderr = float64(g.TimeScale)/1000, lines(g.Evidence.Dialogue), lines(g.Evidence.Stderr)
}

// setAt makes the list, of nulls, at its first value.
func setAt[T any](list []*T, length, i int, value T) []*T {
	if list == nil {
		list = make([]*T, length)
	}
	list[i] = &value
	return list
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// Export writes the games of run NAME or NAME@N as JSON Lines, in the order of
// the schedule, and counts them. With an engine's name it writes only that
// engine's. It reads the log itself, so no coordinator need be running.
func Export(ctx context.Context, conn *broker.Conn, name, engine string, w io.Writer) (games int64, err error) {
	var archive journal.Archive
	var run *tournament.Run
	err = conn.Persist(ctx, func(ctx context.Context) (err error) {
		archive, run, err = findRun(ctx, conn, name)
		return err
	})
	if err != nil {
		return 0, err
	}
	t, plan := &run.Spec, tournament.NewPlan(&run.Spec)
	only := slices.IndexFunc(t.Engines, func(e spec.Engine) bool { return e.Name == engine })
	if engine != "" && only < 0 {
		return 0, wire.BadInput(`%s has no engine %q; "outflank status" with its name lists them`, name, engine)
	}
	encoder, line := json.NewEncoder(w), gameLine{Rules: t.Rules, Start: t.Rules.Start().String()}
	encoder.SetEscapeHTML(false)
	err = archive.Pairs(ctx, run, plan, func(worker string, p *referee.Pair) error {
		at, _ := plan.Index(p.Key)
		engines := plan.Pairings[at].Engines
		if only >= 0 && !slices.Contains(engines[:], only) {
			return nil
		}
		line.Pair, line.OpeningPlies, line.Worker = p.Key.PairID(p.Rep), p.OpeningPlies, worker
		for i := range p.Games {
			g, black, white := &p.Games[i], engines[i], engines[1-i]
			line.ID, line.Moves = p.Key.GameID(p.Rep, i), record.FormatTranscript(g.Moves())
			line.Black, line.BlackIdentity = t.Engines[black].Name, plan.Identities[black]
			line.White, line.WhiteIdentity = t.Engines[white].Name, plan.Identities[white]
			line.Result, line.Margin, line.Termination, line.Cause = float64(g.Halves())/2, g.Margin, g.Termination.String(), g.Cause
			line.annotate(g, p.OpeningPlies)
			if err := encoder.Encode(&line); err != nil {
				return err
			}
			games++
		}
		return nil
	})
	return games, err
}

func findRun(ctx context.Context, conn *broker.Conn, name string) (journal.Archive, *tournament.Run, error) {
	name, number := spec.SplitRun(name)
	log, err := journal.Open(ctx, conn.JS)
	if err != nil {
		return journal.Archive{}, nil, err
	}
	ids, err := log.Catalog(ctx)
	if err != nil {
		return journal.Archive{}, nil, err
	}
	if ids[name] == "" {
		return journal.Archive{}, nil, unknownTournament(name, ids)
	}
	fold, err := log.Load(ctx, ids[name])
	if err != nil {
		return journal.Archive{}, nil, err
	}
	run, err := pickRun(name, fold.History, number)
	return fold.Archive(), run, err
}
