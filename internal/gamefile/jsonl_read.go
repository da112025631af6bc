package gamefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

func readJSONL(r *reading, in io.Reader) error {
	text := newLines(in)
	var g Game
	var fields object
	return r.eachLine(text, func(line []byte) error {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			return nil
		}
		g = Game{namesClean: true}
		return r.accept(text.number, &g, r.parseLine(&g, &fields, line))
	})
}

// object is a line's values: those that a table has columns for, and the rest.
type object struct {
	known  [columns]gjson.Result
	others [][2]gjson.Result
}

func (r *reading) parseLine(g *Game, o *object, line []byte) error {
	if line[0] != '{' {
		return fmt.Errorf("%.20q is not a JSON object; the file should have one on each line", line)
	}
	if r.ResultsOnly && o.collectHead(line) {
		return r.takeResult(g, o)
	}
	if !gjson.ValidBytes(line) {
		return fmt.Errorf("the line is not one whole JSON object: %w", cmp.Or(json.Unmarshal(line, new(any)), io.ErrUnexpectedEOF))
	}
	o.collect(string(line))
	if err := r.takeResult(g, o); err != nil || r.ResultsOnly && g.HasMargin {
		return err
	}
	if err := g.setPlay(o.known[rules].Str, o.known[start].Str, o.known[moves].Str); err != nil || r.ResultsOnly {
		return err
	}
	g.Event, g.Date = o.known[event].String(), o.known[date].String()
	return g.takeOthers(o.others)
}

func (o *object) collect(line string) {
	o.known, o.others = [columns]gjson.Result{}, o.others[:0]
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		if c := slices.Index(columnNames[:], key.Str); c >= 0 {
			o.known[c] = value
		} else if value.Type != gjson.Null {
			o.others = append(o.others, [2]gjson.Result{key, value})
		}
		return true
	})
}

// collectHead is a short cut for our own lines, which have the whole result
// before the worker, and most of their bytes after it. A line that is cut off,
// or runs into another, is left to the full check.
func (o *object) collectHead(line []byte) bool {
	head, tail, found := bytes.Cut(line, []byte(`worker":`))
	head, ours := bytes.CutSuffix(head, []byte(`,"`))
	if !found || !ours || line[len(line)-1] != '}' || bytes.IndexByte(tail, '{') >= 0 {
		return false
	}
	text := string(head) + "}"
	if !gjson.Valid(text) {
		return false
	}
	o.collect(text)
	return !slices.ContainsFunc(o.known[:pair+1], func(v gjson.Result) bool { return v.Type == gjson.Null })
}

func (r *reading) takeResult(g *Game, o *object) (err error) {
	for c := range columns {
		v := &o.known[c]
		mustBeText := c == rules || c == start || c == moves
		if v.Type == gjson.JSON || v.IsBool() || mustBeText && v.Type == gjson.Number {
			return fmt.Errorf("%s cannot be %.20s", columnNames[c], v.Raw)
		}
	}
	if !o.known[moves].Exists() && (!o.known[black].Exists() || !o.known[white].Exists()) {
		return errors.New(`the object is no game, as it has neither "moves" nor "black" and "white"`)
	}
	// Copies keep a visitor from holding on to whole lines.
	if g.Black, err = r.names.clean([]byte(o.known[black].String()), strings.Clone); err != nil {
		return err
	}
	if g.White, err = r.names.clean([]byte(o.known[white].String()), strings.Clone); err != nil {
		return err
	}
	g.Pair, g.Termination = strings.Clone(o.known[pair].String()), strings.Clone(o.known[termination].String())
	g.Start = board.Othello.Start()
	if err := g.SetResult(spelling(&o.known[result])); err != nil || o.known[margin].Type == gjson.Null {
		return err
	}
	return g.setMargin(spelling(&o.known[margin]))
}

func spelling(v *gjson.Result) string {
	if v.Type == gjson.Number {
		return v.Raw
	}
	return v.Str
}

func (g *Game) takeOthers(others [][2]gjson.Result) (err error) {
	var perMove [][2]gjson.Result // these wait for opening_plies
	for _, field := range others {
		switch key, value := field[0].Str, field[1]; key {
		case "move_ms", "evals", "depths":
			perMove = append(perMove, field)
		case "dialogue":
			g.Dialogue = texts(value)
		case "stderr":
			g.Stderr = texts(value)
		case "tags":
			value.ForEach(func(name, value gjson.Result) bool {
				err = g.addTag(cmp.Or(name.Str, key), value.String())
				return err == nil
			})
		default:
			err = g.setOther(key, value.String())
		}
		if err != nil {
			return err
		}
	}
	for _, field := range perMove {
		if err := g.takeNotes(field[0].Str, field[1]); err != nil {
			return err
		}
	}
	return nil
}

func texts(list gjson.Result) (lines []string) {
	for _, line := range list.Array() {
		lines = append(lines, line.String())
	}
	return lines
}

func (g *Game) takeNotes(key string, list gjson.Result) error {
	if g.Notes == nil {
		g.Notes = make([]record.Note, len(g.Moves))
	}
	notes, fits := g.Notes[g.OpeningPlies:], list.IsArray()
	list.ForEach(func(_, v gjson.Result) bool {
		fits = fits && len(notes) > 0 && (v.Type == gjson.Null || v.Type == gjson.Number && math.Abs(v.Num) <= 1e12)
		if !fits {
			return false
		}
		switch note := &notes[0]; key {
		case "move_ms":
			note.Time = time.Duration(math.Round(v.Num*1000)) * time.Microsecond
		case "evals":
			note.Eval, note.HasEval = v.Num, v.Type == gjson.Number
		default:
			note.Depth = int(v.Num)
		}
		notes = notes[1:]
		return true
	})
	if !fits || len(notes) > 0 {
		return fmt.Errorf("%s does not have one number for each of the %d moves after the opening", key, len(g.Moves)-g.OpeningPlies)
	}
	return nil
}
