package gamefile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// Source calls put with each game in turn. It may reuse the Game.
type Source func(put func(*Game) error) error

// Target is where games go.
type Target struct {
	Path   string    // "-" is Stdout
	Format string    // default: the path's extension, or jsonl for Stdout
	Stdout io.Writer // default: none, and "-" is refused
}

func (t Target) format() (*format, error) {
	f, err := chooseFormat(t.Path, t.Format)
	switch {
	case err != nil:
		return nil, err
	case f.write == nil:
		return nil, input.Errorf("%s: .%s holds positions, not games; write %s", t.Path, f.names[0], Extensions)
	case t.Path == "-" && t.Stdout == nil:
		return nil, input.Errorf("the games cannot share stdout with the standings; name a file")
	case t.Path == "-" && f.binary:
		return nil, input.Errorf("WTHOR is three files, so it cannot go to stdout; name a .wtb file")
	}
	return f, nil
}

// Check finds out beforehand whether Write could begin.
func (t Target) Check() error {
	f, err := t.format()
	if err != nil || t.Path == "-" {
		return err
	}
	if err := textfile.CanReplace(t.Path); err != nil {
		return input.Errorf("%v", err)
	}
	if f.binary {
		_, _, err = loadNames(t.Path)
	}
	return err
}

// Write replaces the file whole or not at all, and counts the games. The
// warnings say what the format could not hold.
func (t Target) Write(games Source) (count int64, warnings []string, err error) {
	f, err := t.format()
	if err != nil {
		return 0, nil, err
	}
	w := &writing{remarks: remarks{file: t.Path, unit: "game"}, path: t.Path}
	write := func(out io.Writer) error {
		w.out = out
		return f.write(w, func(put func(*Game) error) error {
			return games(func(g *Game) error {
				w.place++
				return put(g)
			})
		})
	}
	if t.Path == "-" {
		w.file = "stdout"
		out := bufio.NewWriterSize(t.Stdout, 1<<16)
		err = cmp.Or(write(out), out.Flush())
	} else {
		err = textfile.Replace(t.Path, 0o666, write)
	}
	if len(w.leftOut) > 0 {
		w.aboutFile("%s cannot hold these fields, so they are left out: %s", w.title, strings.Join(w.leftOut, ", "))
	}
	return int64(w.place), w.warnings(), err
}

type writing struct {
	remarks
	path    string
	out     io.Writer
	title   string // of the format
	leftOut []string
}

// The names of tags come from the input, so there may be any number of them.
const maxFieldsNamed = 24

// lose notes what the game in hand loses in the format of that title.
func (w *writing) lose(title string, losses ...record.Loss) {
	w.title = title
	for i, loss := range losses {
		if loss.Instead != "" {
			if !slices.Contains(losses[:i], loss) {
				w.add(title + " cannot hold " + loss.Field + ", so " + loss.Instead)
			}
			continue
		}
		field := loss.Field
		if len(field) > 40 {
			field = fmt.Sprintf("%.20s...", field)
		}
		switch {
		case len(w.leftOut) > maxFieldsNamed || slices.Contains(w.leftOut, field):
		case len(w.leftOut) == maxFieldsNamed:
			w.leftOut = append(w.leftOut, "and more")
		default:
			w.leftOut = append(w.leftOut, field)
		}
	}
}

// leaveOut is lose for one field, if the game has it.
func (w *writing) leaveOut(title, field string, present bool) {
	if present {
		w.lose(title, record.Loss{Field: field})
	}
}

// leaveOutDetail is for the parts of a game that only JSON Lines holds in full.
func (w *writing) leaveOutDetail(title string, g *Game) {
	w.leaveOut(title, "dialogue", len(g.Dialogue) > 0)
	w.leaveOut(title, "stderr", len(g.Stderr) > 0)
}

// leaveOutNotes is for a format that has nothing of a move but its square, and no tags.
func (w *writing) leaveOutNotes(title string, g *Game) {
	var times, evals, depths bool
	for _, note := range g.Notes {
		times, evals, depths = times || note.Time != 0, evals || note.HasEval, depths || note.Depth != 0
	}
	w.leaveOut(title, "times", times)
	w.leaveOut(title, "evals", evals)
	w.leaveOut(title, "depths", depths)
	w.leaveOut(title, "scores", len(g.Scores) > 0)
	for _, tag := range g.Tags {
		w.leaveOut(title, tag.Name, true)
	}
	w.leaveOutDetail(title, g)
}
