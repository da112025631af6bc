package record

import (
	"fmt"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// What OBF has no field for goes in a line's comment, which other programs skip:
//
//	% outflank moves=f5d6 scores=estimated | a remark
const (
	commentMarker   = "outflank"
	remarkSeparator = "|"
	estimatedScores = "estimated"
)

// readOBFComment reads the text after a line's % or #. Start must have been read.
func (g *Game) readOBFComment(comment string) error {
	facts, remark, _ := strings.Cut(comment, remarkSeparator)
	words := strings.Fields(facts)
	if len(words) == 0 || words[0] != commentMarker || !strings.Contains(facts, "=") {
		return nil
	}
	g.Remark = strings.TrimSpace(remark)
	values := map[string]string{}
	for _, word := range words[1:] {
		key, value, _ := strings.Cut(word, "=")
		values[key] = value
	}
	g.ScoresEstimated = values["scores"] == estimatedScores
	if antiName.MatchString(values["rules"]) {
		g.Rules = board.AntiOthello
	}
	if moves, ok := values["moves"]; ok {
		return g.readOrigin(values["start"], moves)
	}
	return nil
}

func (g *Game) readOrigin(start, moves string) (err error) {
	const advice = "correct the comment, or remove it"
	origin := &Origin{Start: board.Othello.Start()}
	if start != "" {
		if origin.Start, err = ParsePosition(start); err != nil {
			return fmt.Errorf("in the comment's start, %w; %s", err, advice)
		}
	}
	var end board.Position
	if origin.Moves, end, err = ParseTranscript(origin.Start, moves); err != nil {
		return fmt.Errorf("in the comment's moves, %w; %s", err, advice)
	}
	if end != g.Start && (end.Moves() != 0 || end.Pass() != g.Start) {
		return fmt.Errorf("the comment's moves lead to another position than the line's; %s", advice)
	}
	g.Origin = origin
	return nil
}

func (g *Game) appendOBFComment(text []byte) []byte {
	var facts string
	if g.ScoresEstimated {
		facts += " scores=" + estimatedScores
	} else if len(g.Scores) > 0 {
		facts += " scores=exact"
	}
	if g.isAnti() {
		facts += " rules=" + string(g.Rules)
	}
	if o := g.Origin; o != nil {
		if o.Start != board.Othello.Start() {
			facts += " start=" + strings.ReplaceAll(o.Start.String(), " ", "")
		}
		facts += " moves=" + FormatTranscript(o.Moves)
	}
	// Edax looks for another score after every semicolon, even in a comment.
	remark := strings.Join(strings.Fields(strings.ReplaceAll(g.Remark, ";", ",")), " ")
	if facts == "" && remark == "" {
		return text
	} else if facts == "" {
		facts = " scores=none"
	}
	text = append(text, " % "+commentMarker+facts...)
	if remark != "" {
		text = append(text, " "+remarkSeparator+" "+remark...)
	}
	return text
}
