package gamefile

import (
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/outflank-reversi/outflank/engine/record"
)

// The formats of the record package carry a Game's extras as tags.

func readRecords(read func(io.Reader) iter.Seq2[*record.Game, error]) func(*reading, io.Reader) error {
	return func(r *reading, in io.Reader) error { return r.takeRecords(read(in)) }
}

func (r *reading) takeRecords(records iter.Seq2[*record.Game, error]) error {
	var g Game
	for found, err := range records {
		if bad, ok := errors.AsType[*record.Error](err); ok {
			err = r.accept(bad.Place, nil, errors.New(bad.Cause))
		} else if err != nil {
			err = r.unreadable(err)
		} else {
			g = Game{Game: *found}
			g.Tags = slices.DeleteFunc(g.Tags, g.takeExtra)
			err = r.accept(g.Place, &g, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeExtra leaves a tag alone if another program means something else by it.
func (g *Game) takeExtra(tag record.Tag) bool {
	at := slices.IndexFunc(extras, func(e extra) bool { return e.tag == tag.Name })
	return at >= 0 && extras[at].set(g, tag.Value) == nil
}

func writeRecords(title string, add func([]byte, *record.Game) ([]byte, []record.Loss)) func(*writing, Source) error {
	return func(w *writing, games Source) error {
		var text []byte
		return w.putRecords(title, games, func(g *record.Game) (lost []record.Loss, err error) {
			text, lost = add(text[:0], g)
			_, err = w.out.Write(text)
			return lost, err
		})
	}
}

func (w *writing) putRecords(title string, games Source, put func(*record.Game) ([]record.Loss, error)) error {
	var out record.Game
	var tags []record.Tag
	return games(func(g *Game) error {
		tags = append(tags[:0], g.Tags...)
		for _, e := range extras {
			if value := e.get(g); value != "" {
				tags = append(tags, record.Tag{Name: e.tag, Value: value})
			}
		}
		out = g.Game
		out.Tags = tags
		lost, err := put(&out)
		for i, loss := range lost {
			// Users know the extras by their keys.
			if at := slices.IndexFunc(extras, func(e extra) bool { return e.tag == loss.Field }); at >= 0 {
				lost[i].Field = extras[at].key
			}
		}
		w.lose(title, lost...)
		w.leaveOutDetail(title, g)
		w.leaveOut(title, "rules", g.Rules != rulesOf(g.Start))
		return err
	})
}
