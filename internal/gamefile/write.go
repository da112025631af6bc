package gamefile

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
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
	case f.write == nil && f.names[0] != "obf" && f.names[0] != "pos":
		return nil, input.Errorf("%s: .%s is read but not written; use a name ending in %s", t.Path, f.names[0], Extensions)
	case f.write == nil:
		return nil, input.Errorf("%s: .%s holds positions, not games; write %s", t.Path, f.names[0], Extensions)
	case t.Path == "-" && t.Stdout == nil:
		return nil, input.Errorf("the games cannot share stdout with the standings; name a file")
	case t.Path == "-" && f.binary:
		return nil, input.Errorf("WTHOR is three files, so it cannot go to stdout; name a .wtb file")
	}
	return f, nil
}

// Check returns the error that would stop Write from starting, before any games exist.
func (t Target) Check() error {
	f, err := t.format()
	if err != nil || t.Path == "-" {
		return err
	}
	if err := textfile.CanReplace(t.Path); err != nil {
		return input.Errorf("%v", err)
	}
	if f.binary {
		_, _, err = loadWTHORNames(t.Path)
	}
	return err
}

// CheckRules returns the error that Write would give for a game under the rules.
func (t Target) CheckRules(rules board.Rules) error {
	f, err := t.format()
	if err != nil {
		return err
	}
	return f.checkRules(t.Path, rules)
}

// Write replaces the file whole or not at all, and counts the games. The
// warnings say what the format could not hold.
func (t Target) Write(games Source) (count int64, warnings []string, err error) {
	f, err := t.format()
	if err != nil {
		return 0, nil, err
	}
	w := &fileWriter{warningSummary: warningSummary{file: t.Path, unit: "game"}, path: t.Path}
	write := func(out io.Writer) error {
		w.out = out
		return f.write(w, func(put func(*Game) error) error {
			return games(func(g *Game) error {
				w.place++
				if err := f.checkRules(t.Path, g.Rules); err != nil {
					return err
				}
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
	if len(w.omitted) > 0 {
		w.warnAboutFile("%s cannot hold these fields, so they are left out: %s", w.title, strings.Join(w.omitted, ", "))
	}
	return int64(w.place), w.warningLines(), err
}

// fileWriter is the state of one call of Target.Write.
type fileWriter struct {
	warningSummary
	path    string
	out     io.Writer
	title   string   // the format's name, for warnings
	omitted []string // the fields that the format could not hold
}
