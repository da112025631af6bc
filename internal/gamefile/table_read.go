package gamefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

func readTable(r *reading, in io.Reader) error {
	text := newLines(in)
	if t := findTable(text); t != nil {
		return t.read(r, text)
	}
	return r.eachLine(text, func(line []byte) error {
		if len(bytes.TrimSpace(line)) == 0 {
			return nil
		}
		return input.Errorf("%s:%d: no header names the columns black, white and result; add one above the games", r.file, text.number)
	})
}

// rows is a table that is being read.
type rows struct {
	*table
	*reading
	width, least int // how many cells a row may and must have
	game         Game
	results      map[string]verdict
	// The last row's, which the next one often repeats.
	pair, termination string
}

type verdict struct {
	result               float64
	margin               int
	hasResult, hasMargin bool
}

func (t *table) read(r *reading, in *lines) error {
	if t.mistake != nil {
		return input.Errorf("%s:%d: %v", r.file, t.headerLine, t.mistake)
	}
	if t.headings == nil {
		r.aboutFile("it has no header, so its columns are taken as black, white and result")
	} else if t.gameAbove {
		r.aboutFile("the lines above the header on line %d are taken as a title, though one looks like a game", t.headerLine)
	}
	s := &rows{table: t, reading: r, width: cmp.Or(len(t.headings), 3), results: map[string]verdict{}}
	s.least = 1 + max(t.at[black], t.at[white], t.at[result], t.at[moves])
	return r.eachLine(in, func(line []byte) error {
		place := in.number
		if place <= t.headerLine {
			return nil
		}
		err := t.row(line, in)
		if err == nil {
			if err = s.parse(); err != nil && s.isNoGame() {
				return nil
			}
		}
		return r.accept(place, &s.game, err)
	})
}

// isNoGame is true of a blank row, a comment, and the header of a joined file.
func (s *rows) isNoGame() bool {
	filled := slices.DeleteFunc(slices.Clone(s.cells), func(cell []byte) bool { return len(cell) == 0 })
	return len(filled) == 0 || len(filled) == 1 && (filled[0][0] == '#' || separatorLine.Match(filled[0])) ||
		slices.EqualFunc(s.cells, s.headings, func(cell []byte, heading string) bool { return strings.EqualFold(string(cell), heading) })
}

func (s *rows) cell(c column) []byte {
	if at := s.at[c]; at >= 0 && at < len(s.cells) {
		return s.cells[at]
	}
	return nil
}

func (s *rows) text(c column) string { return textfile.UnguardCell(string(s.cell(c))) }

// same gives the last row's string if the cell has not changed.
func (s *rows) same(c column, last *string) string {
	if string(s.cell(c)) != *last {
		*last = s.text(c)
	}
	return *last
}

var errBlank = errors.New("the row is blank")

func (s *rows) parse() (err error) {
	if err := s.checkWidth(); err != nil {
		return err
	}
	g := &s.game
	*g = Game{namesClean: true}
	if g.Black, err = s.names.clean(s.cell(black), textfile.UnguardCell); err != nil {
		return err
	}
	if g.White, err = s.names.clean(s.cell(white), textfile.UnguardCell); err != nil {
		return err
	}
	if g.Black == "" || g.White == "" {
		if s.at[moves] < 0 {
			return errors.New("a player's name is missing")
		} else if s.isNoGame() {
			return errBlank
		}
	}
	if err := s.parseResult(); err != nil {
		return err
	}
	g.Start, g.Pair, g.Termination = board.Othello.Start(), s.same(pair, &s.pair), s.same(termination, &s.termination)
	if s.ResultsOnly && g.HasResult && (g.HasMargin || len(s.cell(moves)) == 0) {
		g.Rules = board.Othello
		return nil
	}
	return s.parseRest()
}

func (s *rows) checkWidth() error {
	for len(s.cells) > s.width && len(s.cells[len(s.cells)-1]) == 0 {
		s.cells = s.cells[:len(s.cells)-1]
	}
	// A decimal comma in the last column can mean only one thing.
	if last := s.width - 1; len(s.cells) == s.width+1 && s.separator == ',' && s.at[result] == last {
		joined := bytes.Join(s.cells[last:], []byte(","))
		if new(record.Game).SetResult(string(joined)) == nil {
			s.cells = append(s.cells[:last], joined)
		}
	}
	if len(s.cells) > s.width {
		return fmt.Errorf("the row has %d cells and the header %d; put quotes around a cell with %q in it", len(s.cells), s.width, s.separator)
	}
	if len(s.cells) < s.least {
		return fmt.Errorf("the row has only %d of the header's %d cells, which are separated by %q", len(s.cells), s.width, s.separator)
	}
	return nil
}

func (s *rows) parseResult() error {
	g := &s.game
	v, ok := s.results[string(s.cell(result))]
	if !ok {
		// People keep a spreadsheet's hands off a score by typing '1-0 or ="1-0".
		spelling := string(s.cell(result))
		text := strings.TrimPrefix(spelling, "'")
		if formula, ok := strings.CutPrefix(text, `="`); ok {
			text = strings.TrimSuffix(formula, `"`)
		}
		if err := g.SetResult(text); err != nil {
			return err
		}
		if v = (verdict{g.Result, g.Margin, g.HasResult, g.HasMargin}); len(s.results) < maxRemembered && len(spelling) < 32 {
			s.results[spelling] = v
		}
	}
	g.Result, g.Margin, g.HasResult, g.HasMargin = v.result, v.margin, v.hasResult, v.hasMargin
	if cell := s.cell(margin); len(cell) > 0 && !g.HasMargin {
		return g.setMargin(string(cell))
	}
	return nil
}

// parseRest keeps the columns that it does not know as tags.
func (s *rows) parseRest() error {
	g, played := &s.game, s.text(moves)
	if played != "" && strings.Trim(played, "0123456789") == "" { // someone's count of them
		g.Tags, played = []record.Tag{{Name: s.headings[s.at[moves]], Value: played}}, ""
	}
	if err := g.setPlay(s.text(rules), s.text(start), played); err != nil || s.ResultsOnly {
		return err
	}
	g.Event, g.Date = s.text(event), s.text(date)
	for i, key := range s.keys[:min(len(s.keys), len(s.cells))] {
		if len(s.cells[i]) == 0 || slices.Contains(s.at[:], i) {
			continue
		}
		value := textfile.UnguardCell(string(s.cells[i]))
		if err := g.setOther(key, value); err != nil {
			return err
		}
	}
	return nil
}
