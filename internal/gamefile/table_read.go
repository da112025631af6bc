package gamefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/cells"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

func readTable(r *fileReader, in io.Reader) error {
	text := newLineReader(in)
	if t := findTable(text); t != nil {
		return t.read(r, text)
	}
	if r.lineRules != "" || r.beginsWithMoves(text.top()) || beginsWithPosition(text.top()) {
		return readText(r, text.Reader)
	}
	return r.eachLine(text, func(line []byte) error {
		if len(bytes.TrimSpace(line)) == 0 {
			return nil
		}
		return input.Errorf("%s:%d: no header names the columns black, white and result; add one above the games", r.file, text.number)
	})
}

// rowReader turns a table's rows into games.
type rowReader struct {
	*table
	*fileReader
	maxCells, minCells int
	game               Game
	results            map[string]parsedResult
	// The previous row's pair, rules and termination, which the next row often repeats.
	pair, rules, termination string
	byName                   bool // the row's result cell names the winner
}

// parsedResult is the meaning of a result cell, cached by the cell's spelling.
type parsedResult struct {
	result               float64
	margin               int
	hasResult, hasMargin bool
	termination          string
}

func (t *table) read(r *fileReader, in *lineReader) error {
	if t.headerErr != nil {
		return input.Errorf("%s:%d: %v", r.file, t.headerLine, t.headerErr)
	}
	if t.headings == nil {
		r.warnAboutFile("it has no header, so its columns are taken as black, white and result")
	} else if t.gameAbove {
		r.warnAboutFile("the lines above the header on line %d are taken as a title, though one looks like a game", t.headerLine)
	}
	s := &rowReader{table: t, fileReader: r, maxCells: cmp.Or(len(t.headings), 3), results: map[string]parsedResult{}}
	s.minCells = 1 + max(t.index[black], t.index[white], t.index[result], t.index[moves])
	return r.eachLine(in, func(line []byte) error {
		place := in.number
		if place <= t.headerLine {
			return nil
		}
		more, err := t.SplitRow(line, in.Reader)
		in.number += more
		if err == nil {
			err = s.parse(place)
			if err != nil && s.isFiller() {
				return nil
			}
		}
		return r.deliver(place, &s.game, err)
	})
}

var totalsLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?( games| points)?|sum|summe|gesamt|totaal|totale|average|合計)\PL*$`)

// isTotals reports whether the row has a label such as "Total", and no player or move.
func (s *rowReader) isTotals() bool {
	for _, c := range [...]column{black, white, moves} {
		if cell := s.cell(c); bytes.ContainsFunc(cell, unicode.IsLetter) && !totalsLabel.Match(cell) {
			return false
		}
	}
	return slices.ContainsFunc(s.Cells, totalsLabel.Match)
}

// isPlaceholder reports whether a cell is empty, or only stands for nothing, as a dash does. A longer one may be a board.
func isPlaceholder(cell []byte) bool {
	return len(cell) < 64 && len(bytes.Trim(cell, "-–—_=*?:. ")) == 0
}

// isFiller reports whether the row is blank, a comment, a row of totals, or a repeated
// header, as when files have been joined.
func (s *rowReader) isFiller() bool {
	filled := slices.DeleteFunc(slices.Clone(s.Cells), isPlaceholder)
	return len(filled) == 0 || len(filled) == 1 && (filled[0][0] == '#' || cells.SeparatorLine.Match(filled[0])) ||
		s.isTotals() ||
		slices.EqualFunc(s.Cells, s.headings, func(cell []byte, heading string) bool { return strings.EqualFold(string(cell), heading) })
}

func (s *rowReader) cell(c column) []byte {
	if at := s.index[c]; at >= 0 && at < len(s.Cells) {
		return s.Cells[at]
	}
	return nil
}

func (s *rowReader) text(c column) string { return textfile.UnguardCell(string(s.cell(c))) }

// cachedText is text, but reuses *last if the cell equals it, to save an allocation.
func (s *rowReader) cachedText(c column, last *string) string {
	if string(s.cell(c)) != *last {
		*last = s.text(c)
	}
	return *last
}

var errBlank = errors.New("the row is blank")

func (s *rowReader) parse(place int) (err error) {
	if err := s.checkWidth(); err != nil {
		return err
	}
	g := &s.game
	*g = Game{namesClean: true}
	if s.index[rules] >= 0 {
		g.Rules = parseRules(s.cachedText(rules, &s.rules))
	}
	g.Black, err = s.names.clean(s.cell(black), textfile.UnguardCell)
	if err != nil {
		return err
	}
	g.White, err = s.names.clean(s.cell(white), textfile.UnguardCell)
	if err != nil {
		return err
	}
	if g.Black == "" || g.White == "" {
		if s.index[moves] < 0 {
			return errors.New("a player's name is missing")
		} else if s.isFiller() {
			return errBlank
		}
	}
	if err := s.parseResult(); err != nil {
		return err
	}
	g.Start, g.Pair, g.Termination = g.Rules.Start(), s.cachedText(pair, &s.pair), cmp.Or(s.cachedText(termination, &s.termination), g.Termination)
	// A row of two names and a result has no more to parse.
	bare := s.maxCells == 3 && s.hasPlayers() && s.index[result] >= 0
	hasMargin := g.HasMargin || len(s.cell(margin)) > 0
	if bare || s.ResultsOnly && g.HasResult && (hasMargin && !s.namesWhiteFirst() || len(s.cell(moves)) == 0) {
		g.Rules = cmp.Or(g.Rules, board.Othello)
	} else if err := s.parseRest(); err != nil {
		return err
	}
	if !g.HasResult && len(g.Moves) == 0 && s.isFiller() {
		return errBlank
	}
	stated := g.HasResult
	if !stated {
		if err := s.parseResultParts(place); err != nil {
			return err
		}
	}
	byParts := !stated && g.HasResult
	if cell := s.cell(margin); len(cell) > 0 && !g.HasMargin {
		if err := g.setMargin(string(cell)); err != nil {
			return err
		}
	}
	if s.namesWhiteFirst() && !s.byName && !byParts {
		s.chooseScoreOrder(place, g, unquoteResult(string(s.cell(result))))
	}
	return nil
}

func (s *rowReader) part(p resultPart) string {
	if at, ok := s.parts[p]; ok && at < len(s.Cells) {
		return textfile.UnguardCell(string(s.Cells[at]))
	}
	return ""
}

// parseResultParts takes the result from a score for each side, or from the winner.
func (s *rowReader) parseResultParts(place int) error {
	g := &s.game
	if b, w := s.part(blackScore), s.part(whiteScore); b != "" && w != "" && !g.End().Over() {
		if err := g.SetResult(b + "-" + w); err != nil && len(g.Moves) == 0 {
			return err
		}
	}
	return s.setWinner(place, g, s.part(winner))
}

// unquoteResult undoes the ways in which people stop a spreadsheet from turning a score
// into a date: '1-0 and ="1-0".
func unquoteResult(cell string) string {
	cell = strings.TrimPrefix(cell, "'")
	if formula, ok := strings.CutPrefix(cell, `="`); ok {
		return strings.TrimSuffix(formula, `"`)
	}
	return cell
}

func (s *rowReader) checkWidth() error {
	for len(s.Cells) > s.maxCells && len(s.Cells[len(s.Cells)-1]) == 0 {
		s.Cells = s.Cells[:len(s.Cells)-1]
	}
	// One cell too many is a decimal comma, as in 0,5, if the last column is the result
	// and the two cells then parse as one.
	if last := s.maxCells - 1; len(s.Cells) == s.maxCells+1 && s.Separator == ',' && s.index[result] == last {
		joined := bytes.Join(s.Cells[last:], []byte(","))
		if new(record.Game).SetResult(string(joined)) == nil {
			s.Cells = append(s.Cells[:last], joined)
		}
	}
	if len(s.Cells) > s.maxCells {
		return fmt.Errorf("the row has %d cells and the header %d; put quotes around a cell with %q in it", len(s.Cells), s.maxCells, s.Separator)
	}
	if len(s.Cells) < s.minCells {
		return fmt.Errorf("the row has only %d of the header's %d cells, which are separated by %q", len(s.Cells), s.maxCells, s.Separator)
	}
	return nil
}

func (s *rowReader) parseResult() error {
	g := &s.game
	v, ok := s.results[string(s.cell(result))]
	s.byName = false
	anti := g.Rules == board.AntiOthello // disc counts then mean the opposite, so the cache is not used
	if !ok || anti {
		spelling := string(s.cell(result))
		if err := g.SetResult(unquoteResult(spelling)); err != nil {
			s.byName = g.setWinnerByName(s.text(result))
			if !s.byName {
				return err
			}
		}
		v = parsedResult{g.Result, g.Margin, g.HasResult, g.HasMargin, g.Termination}
		if len(s.results) < maxCacheEntries && len(spelling) < 32 && !s.byName && !anti {
			s.results[spelling] = v
		}
	}
	g.Result, g.Margin, g.HasResult, g.HasMargin, g.Termination = v.result, v.margin, v.hasResult, v.hasMargin, v.termination
	return nil
}

// parseRest parses the moves, the event, the date and the extra fields. Unknown
// columns become tags.
func (s *rowReader) parseRest() error {
	g, played := &s.game, s.text(moves)
	if played != "" && strings.Trim(played, "0123456789") == "" { // the column holds a count of moves, not the moves
		g.Tags, played = []record.Tag{{Name: s.headings[s.index[moves]], Value: played}}, ""
	}
	if err := g.setPlay(s.text(rules), s.text(start), played); err != nil || s.ResultsOnly {
		return err
	}
	g.Event, g.Date = s.text(event), s.text(date)
	for i, key := range s.keys[:min(len(s.keys), len(s.Cells))] {
		if len(s.Cells[i]) == 0 || slices.Contains(s.index[:], i) {
			continue
		}
		value := textfile.UnguardCell(string(s.Cells[i]))
		if err := g.setField(key, value); err != nil {
			return err
		}
	}
	return nil
}
