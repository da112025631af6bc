package gamefile

import (
	"bufio"
	"cmp"
	"io"

	"github.com/outflank-reversi/outflank/internal/textfile"
	"github.com/outflank-reversi/outflank/internal/wire"
)

// Source calls put with each game in turn. It may reuse the Game.
type Source func(put func(*Game) error) error

// Target is where games go.
type Target struct {
	Path   string    // "-" is Stdout
	Format string    // default: the path's extension, or jsonl for Stdout
	Stdout io.Writer // default: none, and "-" is refused
}

// Check finds out beforehand whether Write could begin.
func (t Target) Check() error {
	if _, err := chooseFormat(t.Path, t.Format); err != nil {
		return err
	}
	if t.Path == "-" {
		if t.Stdout == nil {
			return wire.BadInput("the games cannot share stdout with the standings; name a file")
		}
	} else if err := textfile.CanReplace(t.Path); err != nil {
		return wire.BadInput("%v", err)
	}
	return nil
}

// Write replaces the file whole or not at all, and counts the games. The
// warnings say what the format could not hold.
func (t Target) Write(games Source) (count int64, warnings []string, err error) {
	f, err := chooseFormat(t.Path, t.Format)
	if err != nil {
		return 0, nil, err
	}
	said := &remarks{file: t.Path, unit: "game"}
	write := func(w io.Writer) error {
		return f.write(w, said, func(put func(*Game) error) error {
			return games(func(g *Game) error {
				said.place++
				return put(g)
			})
		})
	}
	if t.Path == "-" {
		said.file = "stdout"
		w := bufio.NewWriterSize(t.Stdout, 1<<16)
		err = cmp.Or(write(w), w.Flush())
	} else {
		err = textfile.Replace(t.Path, 0o666, write)
	}
	return int64(said.place), said.warnings(), err
}
