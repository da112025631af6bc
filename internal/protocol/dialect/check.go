package dialect

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Bounds on a form, so that a turn stays under a few megabytes.
const (
	maxText     = 1000
	maxSpelling = 40
	maxItems    = 32
)

// Mistake is something wrong with a dialect.
type Mistake struct {
	// Form is the form's index, and Key the config key that is at fault, which the form may lack.
	Form     int
	Key, Why string
	// Unknown is set if the mistake is a placeholder that is not among Known.
	Unknown string
	Known   []string
}

// Check returns the dialect's mistakes.
func (d Dialect) Check() []Mistake {
	var c checker
	if len(d) < 1 || len(d) > MaxForms {
		c.fail("", "a dialect has from 1 to %d forms, and this has %d", MaxForms, len(d))
		return c.mistakes
	}
	for i := range d {
		c.Form, c.at = &d[i], i
		before := len(c.mistakes)
		c.checkTexts()
		if len(c.mistakes) == before {
			c.checkMoves()
			c.checkProcess()
		}
		if len(d) > 1 && !c.EachMove {
			c.fail("process", "only a process for each move can be tried in several forms; add process: each-move, or keep one form")
		}
		if i > 0 {
			c.checkLaterForm(&d[0])
		}
	}
	return c.mistakes
}

type checker struct {
	*Form
	at       int
	mistakes []Mistake
}

func (c *checker) fail(key, format string, args ...any) {
	c.mistakes = append(c.mistakes, Mistake{Form: c.at, Key: key, Why: fmt.Sprintf(format, args...)})
}

// checkLaterForm checks a form against the first, which decides what the engine plays under.
func (c *checker) checkLaterForm(first *Form) {
	const onlyFirst = "the first form's %s holds for all; move this key there"
	if c.Limit != (Limit{}) {
		c.fail("limit", onlyFirst, "limit")
	}
	if c.View != "" {
		c.fail("view", onlyFirst, "view")
	}
	if c.takes() != first.takes() {
		c.fail("ask", "this form and the first differ in whether they are told the board, the time or the depth; make them alike, or make two engines")
	}
}

// checkTexts checks each text by itself.
func (c *checker) checkTexts() {
	const lines, oneLine = false, true
	for _, k := range []struct {
		key     string
		texts   []string
		longest int
		oneLine bool
		known   []string
	}{
		{"args", c.Args, maxText, lines, slices.Concat(ofTurn, ofPlaces)},
		{"ready", []string{c.Ready}, maxText, oneLine, []string{anyText}},
		{"begin", []string{c.Begin}, maxText, lines, ofGame},
		{"tell", []string{c.Tell}, maxText, lines, []string{square, side, opponent}},
		{"ask", []string{c.Ask}, maxText, lines, ofTurn},
		{"answer", c.Answer, maxText, oneLine, slices.Concat([]string{square, boardCells, anyText}, ofSquare)},
		{"end", []string{c.End}, maxText, lines, slices.Concat(ofBoard, []string{side, opponent})},
		{"keep_running", []string{c.KeepRunning}, maxText, oneLine, []string{anyText}},
		{"ask_again", []string{c.AskAgain}, maxText, lines, ofTurn},
		{"square", []string{c.Square}, maxSpelling, oneLine, ofSquare},
		{"pass", []string{c.Pass}, maxSpelling, oneLine, nil},
		{"discs", []string{c.Discs.Black, c.Discs.White, c.Discs.Empty}, maxSpelling, oneLine, nil},
		{"sides", []string{c.Sides.Black, c.Sides.White}, maxSpelling, oneLine, nil},
		{"between", []string{c.Between.Cells, c.Between.Rows, c.Between.Moves}, maxSpelling, lines, nil},
	} {
		if len(k.texts) > maxItems {
			c.fail(k.key, "%s has more than the limit of %d items; use fewer", k.key, maxItems)
			continue
		}
		for _, text := range k.texts {
			switch {
			case len(text) > k.longest:
				c.fail(k.key, "%s is longer than the limit of %d bytes; shorten it", k.key, k.longest)
			case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
				c.fail(k.key, "%s is not plain text; write it in UTF-8", k.key)
			case k.oneLine && strings.ContainsAny(text, "\r\n"):
				c.fail(k.key, "%s has a line break; keep it to one line", k.key)
			default:
				c.checkPlaceholders(k.key, text, k.known)
			}
		}
	}
}

func (c *checker) checkPlaceholders(key, text string, known []string) {
	for _, p := range split(text) {
		if p.name != "" && !slices.Contains(known, p.name) {
			c.mistakes = append(c.mistakes, Mistake{c.at, key, fmt.Sprintf("%s has no placeholder {%.70s}", key, p.name), p.name, known})
		}
	}
}

// namesOneSquare reports whether a text has exactly the placeholders that one square needs.
func namesOneSquare(text string) bool {
	texts := []string{text}
	whole, columns, rows := count(texts, square, index, boardCells), count(texts, ofColumn...), count(texts, ofRow...)
	return whole == 1 && columns+rows == 0 || whole == 0 && columns == 1 && rows == 1
}

// checkMoves checks that the bot can know the position, and that its move can be read.
func (c *checker) checkMoves() {
	const coordinates = `a column and a row, as in "{letter}{row}" or "{x} {y}", or {index}`
	if len(c.Answer) == 0 {
		c.fail("answer", `a dialect needs the bot's answer; add one like answer: "I play {square}"`)
	}
	for _, answer := range c.Answer {
		if !namesOneSquare(answer) {
			c.fail("answer", "the answer %.70q must name one move; give it {square}, or %s, or the {board} after the move", answer, coordinates)
		}
	}
	blank := func(cell string) bool { return strings.TrimSpace(cell) == "" }
	if mentions(c.Answer, boardCells) && slices.ContainsFunc([]string{c.Discs.Black, c.Discs.White, c.Discs.Empty}, blank) {
		c.fail("discs", "an answer's {board} cannot be read with a blank cell, as spaces in an answer do not count; spell each cell")
	}
	if c.Tell != "" && !mentions([]string{c.Tell}, square) {
		c.fail("tell", `tell must have the opponent's move; write it like tell: "play {square}"`)
	}
	if !namesOneSquare(c.Square) {
		c.fail("square", "square must name one square; give it %s", coordinates)
	}
	if strings.TrimSpace(c.Pass) == "" {
		c.fail("pass", `pass is empty; write it like pass: "-1 -1"`)
	}
	if d := c.Discs; d.Black == d.White || d.Black == d.Empty || d.White == d.Empty {
		c.fail("discs", "two of black, white and empty are spelt alike; give each its own spelling")
	}
	switch {
	case c.tellsGame() || c.tells(legal):
	case c.EachMove:
		c.fail("ask", `a process for each move must be told the position; put {board} or {moves} in ask or in args`)
	case !c.tellsLast():
		c.fail("ask", `the bot is never told the position; write something like ask: "{board} {side}", or send it {last}, its opponent's move`)
	}
	if l := c.Limit; min(l.MoveTime, l.Clock, l.Increment, c.Startup) < 0 || l.Depth < 0 {
		c.fail("limit", "a limit cannot be negative")
	}
}

// checkProcess checks that the keys suit a process for each game, or for each move.
func (c *checker) checkProcess() {
	for _, k := range []struct {
		key           string
		set, eachMove bool
	}{
		{"ready", c.Ready != "", false}, {"begin", c.Begin != "", false}, {"tell", c.Tell != "", false}, {"end", c.End != "", false},
		{"anytime", c.Anytime, true}, {"keep_running", c.KeepRunning != "", true}, {"startup", c.Startup != 0, true},
	} {
		if k.set && k.eachMove && !c.EachMove {
			c.fail(k.key, "%s is for a process for each move; add process: each-move, or remove this key", k.key)
		} else if k.set && !k.eachMove && c.EachMove {
			c.fail(k.key, "a process for each move has no %s; remove this key, as other lines are skipped and all that it is sent is in ask", k.key)
		}
	}
	switch files := c.AsksInFile() || c.AnswersInFile(); {
	case !c.EachMove && (files || mentions(c.Args, slices.Concat(ofBoard, ofMoves)...)):
		c.fail("args", "these args are for one move; add process: each-move")
	case c.EachMove && c.Dials():
		c.fail("args", "a bot that dials {port} keeps its connection for a game; remove process: each-move")
	case c.AsksInFile() && c.Ask == "":
		c.fail("ask", "{ask_file} has nothing to hold; add ask, with the file's text")
	case (c.KeepRunning == "") != (c.AskAgain == ""):
		c.fail("keep_running", "keep_running and ask_again go together; give both, or neither")
	case c.KeepRunning != "" && (files || c.Anytime):
		c.fail("keep_running", "a bot that keeps running gives one answer a turn, over stdin and stdout; remove this key, or anytime and the files")
	case c.AskToPass && c.EachMove && c.KeepRunning == "":
		c.fail("ask_to_pass", "a process for each move has no use for a turn in which it must pass; remove this key")
	}
}
