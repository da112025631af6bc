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

	"github.com/outflank-reversi/outflank/engine/record"
)

func readJSONL(r *fileReader, in io.Reader) error {
	text := newLineReader(in)
	if arrayOfObjects.Match(text.top()) {
		return readJSON(r, text.Reader)
	}
	var g Game
	var fields jsonObject
	return r.eachLine(text, func(line []byte) error {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			return nil
		}
		g = Game{namesClean: true}
		return r.deliver(text.number, &g, r.parseObject(text.number, &g, &fields, line))
	})
}

// jsonObject holds one line's values: known has those that are also a table's columns,
// and others has the remaining keys and values.
type jsonObject struct {
	known  [columnCount]gjson.Result
	others [][2]gjson.Result
}

func (o *jsonObject) namesWhiteFirst() bool {
	return o.known[white].Exists() && o.known[white].Index < o.known[black].Index
}

func (o *jsonObject) winner() string {
	for _, field := range o.others {
		if field[0].Str == "winner" {
			return field[1].String()
		}
	}
	return ""
}

func (r *fileReader) parseObject(place int, g *Game, o *jsonObject, line []byte) error {
	if line[0] != '{' {
		return fmt.Errorf("%.20q is not a JSON object; the file should have one on each line", line)
	}
	if r.ResultsOnly && o.collectHead(line) && !o.namesWhiteFirst() {
		return r.parseResult(g, o)
	}
	if !gjson.ValidBytes(line) {
		return fmt.Errorf("the line is not one whole JSON object: %w", cmp.Or(json.Unmarshal(line, new(any)), io.ErrUnexpectedEOF))
	}
	o.collect(string(line))
	if err := r.parseResult(g, o); err != nil || r.ResultsOnly && g.HasResult && g.HasMargin && !o.namesWhiteFirst() {
		return err
	}
	if err := g.setPlay(o.known[rules].Str, o.known[start].Str, o.known[moves].String()); err != nil {
		return err
	}
	stated := g.HasResult
	if err := r.setWinner(place, g, o.winner()); err != nil {
		return err
	}
	byWinner := !stated && g.HasResult
	if err := o.setMargin(g); err != nil {
		return err
	}
	if o.namesWhiteFirst() && !byWinner {
		r.chooseScoreOrder(place, g, scalarText(&o.known[result]))
	}
	if r.ResultsOnly {
		return nil
	}
	g.Event, g.Date = o.known[event].String(), o.known[date].String()
	return g.setJSONFields(o.others)
}

func (o *jsonObject) collect(line string) {
	o.known, o.others = [columnCount]gjson.Result{}, o.others[:0]
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		if c := slices.Index(columnNames[:], key.Str); c >= 0 {
			o.known[c] = value
		} else if value.Type != gjson.Null {
			o.others = append(o.others, [2]gjson.Result{key, value})
		}
		return true
	})
}

// collectHead is a fast path for lines that Outflank wrote, which have the whole
// result before the key "worker" and most of their bytes after it. It returns false
// for any other line, including one that is cut off or runs into the next.
func (o *jsonObject) collectHead(line []byte) bool {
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

func (r *fileReader) parseResult(g *Game, o *jsonObject) (err error) {
	for c := range columnCount {
		v := &o.known[c]
		mustBeText := c == rules || c == start || c == moves
		if v.Type == gjson.JSON && (c != moves || !v.IsArray()) || v.IsBool() || mustBeText && v.Type == gjson.Number {
			return fmt.Errorf("%s cannot be %.20s", columnNames[c], v.Raw)
		}
	}
	if !o.known[moves].Exists() && (!o.known[black].Exists() || !o.known[white].Exists()) {
		return errors.New(`the object is no game, as it has neither "moves" nor "black" and "white"`)
	}
	// Clone the strings, so that a visitor that keeps one does not keep the whole line.
	g.Black, err = r.names.clean([]byte(o.known[black].String()), strings.Clone)
	if err != nil {
		return err
	}
	g.White, err = r.names.clean([]byte(o.known[white].String()), strings.Clone)
	if err != nil {
		return err
	}
	g.Pair, g.Termination = strings.Clone(o.known[pair].String()), strings.Clone(o.known[termination].String())
	g.Rules = parseRules(o.known[rules].Str)
	g.Start = g.Rules.Start()
	if err := g.SetResult(scalarText(&o.known[result])); err != nil || !g.HasResult {
		return err // without a result, a winner comes before the margin
	}
	return o.setMargin(g)
}

func (o *jsonObject) setMargin(g *Game) error {
	if o.known[margin].Type == gjson.Null {
		return nil
	}
	return g.setMargin(scalarText(&o.known[margin]))
}

func scalarText(v *gjson.Result) string {
	if v.Type == gjson.Number {
		return v.Raw
	}
	return v.Str
}

func (g *Game) setJSONFields(others [][2]gjson.Result) (err error) {
	var perMove [][2]gjson.Result // parsed last, as they depend on opening_plies
	for _, field := range others {
		switch key, value := field[0].Str, field[1]; key {
		case "move_ms", "evals", "depths":
			perMove = append(perMove, field)
		case "notes":
			if value.IsArray() {
				perMove = append(perMove, field)
			} else { // another program's remark on the whole game
				err = g.addTag(key, value.String())
			}
		case "dialogue":
			g.Dialogue = stringList(value)
		case "stderr":
			g.Stderr = stringList(value)
		case "tags":
			value.ForEach(func(name, value gjson.Result) bool {
				err = g.addTag(cmp.Or(name.Str, key), value.String())
				return err == nil
			})
		default:
			err = g.setField(key, value.String())
		}
		if err != nil {
			return err
		}
	}
	for _, field := range perMove {
		set := g.setNotes
		if field[0].Str == "notes" {
			set = g.setComments
		}
		if err := set(field[0].Str, field[1]); err != nil {
			return err
		}
	}
	return nil
}

// setComments takes a list with a text or null for each move after the opening as the
// players' notes. Any other list is another program's, and becomes a tag.
func (g *Game) setComments(key string, list gjson.Result) error {
	comments := stringList(list)
	notText := func(v gjson.Result) bool { return v.Type != gjson.String && v.Type != gjson.Null }
	if len(comments) != len(g.Moves)-g.OpeningPlies || slices.ContainsFunc(list.Array(), notText) {
		return g.addTag(key, list.String())
	}
	g.Comments = append(make([]string, g.OpeningPlies, len(g.Moves)), comments...)
	return nil
}

func stringList(list gjson.Result) (lines []string) {
	for _, line := range list.Array() {
		lines = append(lines, line.String())
	}
	return lines
}

func (g *Game) setNotes(key string, list gjson.Result) error {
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
