package record

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// pgnFieldTags has the PGN tags that map to fields of a Game, and so are not kept
// in its Tags.
var pgnFieldTags = map[string]bool{
	"event": true, "date": true, "black": true, "white": true, "result": true, "margin": true,
	"pair": true, "termination": true, "setup": true, "fen": true, "size": true, "boardsize": true,
}

// pgnPlaceholders has the tags without which NBoard refuses a game, and their values
// when unknown. NBoard needs the ratings to be numbers.
var pgnPlaceholders = []Tag{{"Time", "??:??:??"}, {"BlackElo", "0"}, {"WhiteElo", "0"}}

var pgnEscape = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

const pgnWidth = 79

// AppendPGN appends g and a blank line to text, and reports what PGN cannot hold.
// The result is written as the two disc counts if they are known. A pass is
// "--", and a start other than Othello's becomes a FEN tag. Anti-othello gets
// a Variant tag, and its result is written as 1-0 with a Margin tag.
func AppendPGN(text []byte, g *Game) ([]byte, []Loss) {
	var lost losses
	put := func(name, value, unknown string) {
		value = cmp.Or(lost.formatTagValue(value), unknown)
		if value != "" {
			text = append(append(append(append(append(text, '['), name...), ` "`...), pgnEscape.Replace(value)...), "\"]\n"...)
		}
	}
	result, margin := pgnResult(g)
	put("Event", g.Event, "?")
	put("Site", g.tag("Site"), "?")
	put("Date", g.Date, "????.??.??")
	put("Round", g.tag("Round"), "?")
	put("Black", g.Black, "?")
	put("White", g.White, "?")
	put("Result", result, "")
	put("Margin", margin, "")
	for _, tag := range pgnPlaceholders {
		put(tag.Name, g.tag(tag.Name), tag.Value)
	}
	if g.isAnti() {
		put("Variant", string(g.Rules), "")
	}
	if !g.normalEnd() {
		put("Termination", g.Termination, "")
	}
	if g.Start != board.Othello.Start() {
		put("SetUp", "1", "")
		put("FEN", formatFEN(g.Start), "")
	}
	put("Pair", g.Pair, "")
	for _, tag := range g.Tags {
		if tag.Name == "" || pgnFieldTags[strings.ToLower(tag.Name)] || strings.ContainsFunc(tag.Name, func(r rune) bool { return !inName(int(r)) }) {
			lost.add(tag.Name, "")
		} else if tag.Name != "Site" && tag.Name != "Round" && !slices.ContainsFunc(pgnPlaceholders, func(p Tag) bool { return p.Name == tag.Name }) {
			put(tag.Name, tag.Value, "")
		}
	}
	lost.addNotes(g.Notes)
	lost.addIf(len(g.Scores) > 0, "scores")
	return appendPGNMoves(append(text, '\n'), g, result), lost
}

// pgnResult returns the values of the Result and Margin tags. margin is empty if
// it is unknown, or if result already shows it.
func pgnResult(g *Game) (result, margin string) {
	if black, ok := g.blackDiscs(); ok {
		return fmt.Sprintf("%d-%d", black, 64-black), ""
	}
	if !g.HasResult {
		return "*", ""
	}
	if g.HasMargin {
		margin = strconv.Itoa(g.Margin)
	}
	return [...]string{"0-1", "1/2-1/2", "1-0"}[int(2*g.Result)], margin
}

func appendPGNMoves(text []byte, g *Game, result string) []byte {
	lineStart := len(text)
	gap := func(next int) {
		if width := len(text) - lineStart; width+1+next > pgnWidth {
			text = append(text, '\n')
			lineStart = len(text)
		} else if width > 0 {
			text = append(text, ' ')
		}
	}
	i := 0
	put := func(word string) {
		if i%2 == 0 {
			gap(len("10. f5 d6"))
			text = append(strconv.AppendInt(text, int64(i/2+1), 10), '.')
		}
		text = append(append(text, ' '), word...)
		i++
	}
	p := g.Start
	for _, move := range g.Moves {
		if p.Moves() == 0 {
			put("--")
			p = p.Pass()
		}
		put(move.String())
		p, _ = p.Play(move)
	}
	gap(len(result))
	return append(append(text, result...), "\n\n"...)
}
