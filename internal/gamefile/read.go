package gamefile

import (
	"bufio"
	"encoding/json"
	"io"
	"os"

	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/wire"
)

// Options says how to read a file.
type Options struct {
	Format  string    // default: the path's extension, or jsonl for Stdin
	Stdin   io.Reader // read when the path is "-"
	SkipBad bool      // count damaged records in a warning, and go on
	// ResultsOnly lets a reader leave out, unchecked, all but the players, the
	// pair, the result, the margin and the termination.
	ResultsOnly bool
}

type reading struct {
	Options
	remarks
	visit func(*Game) error
}

// Read calls visit with each game of a file. The Game is reused, but its
// strings may be kept. An error from visit is returned as it is, and any other
// is a *wire.InputError that names its place.
func Read(path string, o Options, visit func(*Game) error) (warnings []string, err error) {
	f, err := chooseFormat(path, o.Format)
	if err != nil {
		return nil, err
	}
	r, in := &reading{Options: o, remarks: remarks{file: "stdin", unit: "line"}, visit: visit}, o.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, wire.BadInput("%v", err)
		}
		defer file.Close()
		r.file, in = path, file
	}
	if err = f.read(r, in); err == nil && r.place == 0 {
		r.aboutFile("it holds no games")
	}
	return r.warnings(), err
}

func readJSONL(r *reading, in io.Reader) error {
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		r.place++
		var l gameLine
		err := json.Unmarshal(lines.Bytes(), &l)
		g := Game{ID: l.ID, Rules: l.Rules, Game: record.Game{Place: r.place, Black: l.Black, White: l.White, Pair: l.Pair, Termination: l.Termination}}
		if l.Result != nil {
			g.Result, g.HasResult = *l.Result, true
		}
		if l.Margin != nil {
			g.Margin, g.HasMargin = *l.Margin, true
		}
		if err == nil {
			g.Start, err = record.ParsePosition(l.Start)
		}
		if err == nil {
			g.Moves, _, err = record.ParseTranscript(g.Start, l.Moves)
		}
		if err != nil && r.SkipBad {
			r.add("skipped as damaged")
		} else if err != nil {
			return wire.BadInput("%s:%d: %v", r.file, r.place, err)
		} else if err := r.visit(&g); err != nil {
			return err
		}
	}
	return lines.Err()
}
