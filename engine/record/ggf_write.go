package record

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ggfEscape escapes a tag's value. A semicolon is escaped only where it would seem
// to start or end a game.
var ggfEscape = strings.NewReplacer(`\`, `\\`, `]`, `\]`, `(;`, `(\;`, `;)`, `\;)`)

// ggfWritableTags lists the Tags that AppendGGF copies as they are. Other programs
// refuse a game with a tag that they do not know.
var ggfWritableTags = []string{"TI", "TB", "TW", "KM", "KB", "KW", "CO"}

// ggfPairComment starts the comment that holds a game's Pair.
const ggfPairComment = "outflank pair "

// ggfCommentTags lists the Tags that are written as the comment "outflank NAME VALUE".
var ggfCommentTags = []string{"BlackCommit", "WhiteCommit", "BlackSubject", "WhiteSubject"}

// ggfCommentEscape percent-encodes what would end the comment for a program that knows no backslashes, as a
// subject like "[search] Prune more" would.
var ggfCommentEscape = strings.NewReplacer("%", "%25", "[", "%5B", "]", "%5D", `\`, "%5C", ";", "%3B")

// AppendGGF appends g to text as one line of GGF, and reports what GGF cannot
// hold. A Pair goes in a comment. It also marks a game as synchro, but only from
// another start than Othello's, since NBoard's database drops any type but TY[8].
func AppendGGF(text []byte, g *Game) ([]byte, []Loss) {
	var lost losses
	put := func(key, value string) {
		text = append(append(append(append(text, key...), '['), value...), ']')
	}
	putText := func(key, value string) { put(key, ggfEscape.Replace(cmp.Or(lost.formatTagValue(value), "?"))) }
	text = append(text, "(;GM[Othello]"...)
	if site := g.tag("Site"); site != "" {
		putText("PC", site)
	}
	if g.Date != "" {
		putText("DT", g.Date)
	}
	putText("PB", g.Black)
	putText("PW", g.White)
	gameType := g.ggfGameType(g.Pair != "" && g.Start != board.Othello.Start())
	for _, tag := range g.Tags {
		switch {
		case tag.Name == "Site":
		case tag.Name == "BlackElo":
			putText("RB", tag.Value)
		case tag.Name == "WhiteElo":
			putText("RW", tag.Value)
		case tag.Name == "TY" && new(ggfParser).setGameType(tag.Value) == nil && (!g.isAnti() || ggfAnti.MatchString(tag.Value)):
			gameType = tag.Value
		case slices.Contains(ggfWritableTags, tag.Name):
			putText(tag.Name, tag.Value)
		case slices.Contains(ggfCommentTags, tag.Name):
			putText("CO", "outflank "+tag.Name+" "+ggfCommentEscape.Replace(tag.Value))
		default:
			lost.add(tag.Name, "")
		}
	}
	if g.Pair != "" {
		putText("CO", ggfPairComment+g.Pair)
	}
	putText("TY", gameType)
	put("RE", ggfResult(g, &lost))
	put("BO", ggfBoard(g.Start))
	text = appendGGFMoves(text, g)

	lost.addIf(g.Event != "", "event")
	lost.addIf(len(g.Scores) > 0, "scores")
	lost.addIf(slices.ContainsFunc(g.Notes, func(n Note) bool { return n.Depth != 0 }), "depths")
	return append(text, ";)\n"...), lost
}

func (g *Game) ggfGameType(synchro bool) string {
	gameType := "8"
	if synchro {
		gameType = "s8"
	}
	if g.isAnti() {
		gameType += "a"
	}
	if discs := 64 - g.Start.Empties(); discs > 4 {
		gameType += "r" + strconv.Itoa(discs)
	}
	return gameType
}

func ggfBoard(p board.Position) string {
	squares := strings.ReplaceAll(p.String(), "X", "*")
	text := []byte("8")
	for row := range 8 {
		text = append(append(text, ' '), squares[8*row:8*row+8]...)
	}
	return string(text) + squares[64:]
}

func ggfResult(g *Game, lost *losses) string {
	if !g.HasResult {
		lost.addIf(!g.normalEnd(), "termination")
		return "?"
	}
	lead := float64(g.Margin) - g.komi()
	if !g.HasMargin || scoreOf(lead) != g.Result {
		// No board gives half a disc, so this reads back as a result without a margin.
		lead = g.Result - 0.5
		if g.HasMargin {
			lost.add("a margin that goes against the result", "the winner leads by half a disc")
		} else if lead != 0 {
			lost.add("a win without a margin", "the winner leads by half a disc")
		}
	}
	suffix := ""
	switch g.Termination {
	case "time":
		suffix = ":t"
	case "illegal-move", "crash":
		lost.add("a forfeit by crash or illegal move", "it becomes a resignation")
		fallthrough
	case "resign":
		suffix = ":r"
	default:
		lost.addIf(!g.normalEnd(), "termination")
	}
	return fmt.Sprintf("%+.3f%s", lead, suffix)
}

func appendGGFMoves(text []byte, g *Game) []byte {
	p := g.Start
	for i, move := range g.Moves {
		if p.Moves() == 0 {
			text, p = append(append(text, "BW"[p.Turn&1]), "[PA]"...), p.Pass()
		}
		text = append(append(text, "BW"[p.Turn&1], '['), move.String()...)
		if i < len(g.Notes) && (g.Notes[i].HasEval || g.Notes[i].Time != 0) {
			note := g.Notes[i]
			text = append(text, '/')
			if note.HasEval {
				text = strconv.AppendFloat(text, note.Eval, 'f', -1, 64)
			}
			if note.Time != 0 {
				text = strconv.AppendFloat(append(text, '/'), float64(note.Time)/1e9, 'f', -1, 64)
			}
		}
		text = append(text, ']')
		p, _ = p.Play(move)
	}
	return text
}
