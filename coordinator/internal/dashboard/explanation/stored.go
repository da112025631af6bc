package explanation

import (
	"context"

	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/coordinator/internal/judging"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report/explain"
)

// GamesOf returns the Games of a store, with secrets hidden.
func GamesOf(conn *broker.Conn) Games {
	return func(ctx context.Context, run, engine string, visit func(*gamefile.Game) error) error {
		return export.For(conn, true)(ctx, conn, run, engine, visit)
	}
}

// Stored explains those of a run's engines whose games have been judged already. It judges nothing, and reads the
// games once, or not at all if nothing was ever judged.
func Stored(ctx context.Context, conn *broker.Conn, run string, engines []string) (map[string]*explain.Result, error) {
	if !judging.AnyStored(ctx, conn) {
		return nil, nil
	}
	samplers := map[string]*explain.Sampler{}
	for _, name := range engines {
		samplers[name] = explain.NewSampler(name, explain.DefaultGames)
	}
	err := GamesOf(conn)(ctx, run, "", func(g *gamefile.Game) (err error) {
		for side, name := range [...]string{g.Black, g.White} {
			if s := samplers[name]; s != nil && err == nil && (side == 0 || name != g.Black) {
				err = s.Add(g)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	results := map[string]*explain.Result{}
	for name, sampler := range samplers {
		// Only the sample's first games will do. Others may have been judged for an opponent's sake, and so be biased.
		sample := sampler.Sample()
		if judgements := judging.Stored(ctx, conn, sample.Games); len(judgements) > 0 && len(judgements) >= min(explain.MinReportGames, len(sample.Games)) {
			results[name] = explain.Explain(sample.First(len(judgements)), judgements)
		}
	}
	return results, nil
}
