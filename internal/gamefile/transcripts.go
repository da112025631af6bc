package gamefile

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// readText tells a table saved as text from a list of transcripts.
func readText(r *reading, in io.Reader) error {
	text := newLines(in)
	if t := findTable(text); t != nil && t.hasPlayers() {
		return t.read(r, text)
	}
	var g Game
	return r.eachLine(text, func(raw []byte) error {
		line, _, _ := strings.Cut(string(raw), "#")
		line = strings.Trim(line, "\"',; \t\n")
		if line == "" || line == "---" || line == "..." || r.place == 0 && listHeading.MatchString(line) {
			return nil
		}
		g = Game{}
		return r.accept(text.number, &g, g.setTranscript(line))
	})
}

// Some lists start with their number of lines, and spreadsheets with a heading.
var listHeading = regexp.MustCompile(`(?i)^(\d+|moves?|games?|openings?|transcripts?)$`)

// setTranscript takes moves, then perhaps a result or the name of an opening.
func (g *Game) setTranscript(line string) error {
	position, moves := cutPosition(line)
	err := g.setPlay("", position, moves)
	bad, ok := errors.AsType[*record.TranscriptError](err)
	if !ok {
		return err
	}
	split := strings.LastIndexAny(moves[:bad.Offset], " \t") + 1
	played, rest := moves[:split], moves[split:]
	word, _, _ := strings.Cut(rest, " ")
	wideGap := strings.HasSuffix(played, "  ") || strings.HasSuffix(played, "\t")
	switch {
	case split == 0:
		return err
	case strings.Contains(rest, "-") && g.SetResult(rest) == nil && g.HasResult:
	case wideGap && len(word) > 2 && !strings.ContainsAny(word, "0123456789") && !strings.EqualFold(word, "pass"):
		// A word without a digit is no mistyped move.
		g.Tags = []record.Tag{{Name: "Opening", Value: rest}}
	default:
		return err
	}
	return g.setPlay("", position, played)
}

func writeTranscripts(w *writing, games Source) error {
	const title = "a transcript"
	return games(func(g *Game) error {
		line := record.FormatTranscript(g.Moves)
		// A blank line would be no game.
		if line == "" || g.Start != rulesOfMoves(line).Start() {
			line = strings.TrimSpace(g.Start.String() + " " + line)
		}
		end := g.End()
		margin := end.Margin(board.Black)
		w.leaveOut(title, "black", g.Black != "")
		w.leaveOut(title, "white", g.White != "")
		w.leaveOut(title, "pair", g.Pair != "")
		w.leaveOut(title, "event", g.Event != "")
		w.leaveOut(title, "date", g.Date != "")
		w.leaveOut(title, "rules", g.Rules != rulesOf(g.Start))
		w.leaveOut(title, "termination", g.Termination != "" && (g.Termination != "normal" || !end.Over()))
		if g.HasResult && (!end.Over() || g.Halves() != referee.Halves(margin) || g.HasMargin && g.Margin != margin) {
			w.lose(title, record.Loss{Field: "a result that the moves do not show", Instead: "only the moves are kept"})
		}
		for _, e := range extras {
			w.leaveOut(title, e.key, e.get(g) != "")
		}
		w.leaveOutNotes(title, g)
		_, err := io.WriteString(w.out, line+"\n")
		return err
	})
}
