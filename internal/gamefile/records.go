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

// recordFormat is what writing needs to know of a format of package record.
type recordFormat struct {
	title      string // its name in warnings
	hasEvent   bool   // it has a place for a tournament's name
	otherStart string // any warning about a game that does not begin at Othello's start
}

var (
	ggfFormat = recordFormat{
		title:      "GGF",
		otherStart: "NBoard's database leaves out games from another start than Othello's, though it opens one that is pasted",
	}
	pgnFormat = recordFormat{
		title: "PGN", hasEvent: true,
		otherStart: "Edax and NBoard ignore the FEN tag, and so misread games from another start than Othello's; give them .ggf",
	}
	wthorFormat = recordFormat{title: "WTHOR", hasEvent: true}
)

// writeRecords adapts a writer of package record.
func writeRecords(f recordFormat, add func([]byte, *record.Game) ([]byte, []record.Loss)) func(*fileWriter, Source) error {
	return func(w *fileWriter, games Source) error {
		var text []byte
		return w.putRecords(f, games, func(g *record.Game) (lost []record.Loss, err error) {
			text, lost = add(text[:0], g)
			_, err = w.out.Write(text)
			return lost, err
		})
	}
}

// putRecords passes each game to put as a record.Game, with its extraFields as tags,
// and notes what the format loses.
func (w *fileWriter) putRecords(f recordFormat, games Source, put func(*record.Game) ([]record.Loss, error)) error {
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
		if f.otherStart != "" && g.Start != board.Othello.Start() {
			w.warn(f.otherStart)
		}
		if f.hasEvent {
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
		w.noteLosses(f.title, lost...)
		w.noteOmittedLogs(f.title, g)
		w.noteOmitted(f.title, "rules", g.Rules != rulesOf(g.Start) && g.Rules != board.AntiOthello)
		return err
	})
}
