package gamefile

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// readRecords adapts a reader of package record, whose formats carry a Game's
// extraFields as tags.
func readRecords(read func(io.Reader) iter.Seq2[*record.Game, error]) func(*fileReader, io.Reader) error {
	return func(r *fileReader, in io.Reader) error { return r.deliverRecords(read(in)) }
}

func (r *fileReader) deliverRecords(records iter.Seq2[*record.Game, error]) error {
	var g Game
	for found, err := range records {
		if bad, ok := errors.AsType[*record.Error](err); ok {
			err = r.deliver(bad.Place, nil, errors.New(bad.Cause))
		} else if err != nil {
			err = r.unreadable(err)
		} else {
			g = Game{Game: *found}
			g.Tags = slices.DeleteFunc(g.Tags, g.setExtraFromTag)
			err = r.deliver(g.Place, &g, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setExtraFromTag reports whether tag set one of the extraFields. A value that does
// not parse stays a tag, since another program may mean something else by the name.
func (g *Game) setExtraFromTag(tag record.Tag) bool {
	at := slices.IndexFunc(extraFields, func(e extraField) bool { return e.tag == tag.Name })
	return at >= 0 && extraFields[at].set(g, tag.Value) == nil
}

// Warnings about games that do not begin at Othello's start.
const (
	ggfOtherStart = "NBoard's database leaves out games from another start than Othello's, though it opens one that is pasted"
	pgnOtherStart = "Edax and NBoard ignore the FEN tag, and so misread games from another start than Othello's; give them .ggf"
)

// writeRecords adapts a writer of package record. otherStart is its warning about a game
// that does not begin at Othello's start.
func writeRecords(title, otherStart string, add func([]byte, *record.Game) ([]byte, []record.Loss)) func(*fileWriter, Source) error {
	return func(w *fileWriter, games Source) error {
		var text []byte
		return w.putRecords(title, games, func(g *record.Game) (lost []record.Loss, err error) {
			if g.Start != board.Othello.Start() {
				w.warn(otherStart)
			}
			text, lost = add(text[:0], g)
			_, err = w.out.Write(text)
			return lost, err
		})
	}
}

// putRecords passes each game to put as a record.Game, with its extraFields as tags,
// and notes what the format loses. title names the format in warnings.
func (w *fileWriter) putRecords(title string, games Source, put func(*record.Game) ([]record.Loss, error)) error {
	var out record.Game
	var tags []record.Tag
	return games(func(g *Game) error {
		tags = append(tags[:0], g.Tags...)
		for _, e := range extraFields {
			if value := e.get(g); value != "" {
				tags = append(tags, record.Tag{Name: e.tag, Value: value})
			}
		}
		out = g.Game
		out.Tags = tags
		if title != "GGF" { // GGF has no event, and would report the tournament's name as lost
			out.Event = cmp.Or(g.Event, g.Tournament)
		}
		if out.Date == "" && !g.Began.IsZero() {
			out.Date = g.Began.UTC().Format("2006.01.02")
		}
		lost, err := put(&out)
		for i, loss := range lost {
			// Users know the extra fields by their keys, not their tags.
			if at := slices.IndexFunc(extraFields, func(e extraField) bool { return e.tag == loss.Field }); at >= 0 {
				lost[i].Field = extraFields[at].key
			}
		}
		w.noteLosses(title, lost...)
		w.noteOmittedLogs(title, g)
		w.noteOmitted(title, "rules", g.Rules != rulesOf(g.Start))
		return err
	})
}
