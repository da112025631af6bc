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

// readText reads a .txt file, which is either a table or a list of transcripts.
func readText(r *fileReader, in io.Reader) error {
	text := newLineReader(in)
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
		return r.deliver(text.number, &g, g.setTranscript(line))
	})
}

// listHeading matches a first line that is no transcript: a count of the lines, or a
// spreadsheet's heading.
var listHeading = regexp.MustCompile(`(?i)^(\d+|moves?|games?|openings?|transcripts?)$`)

// setTranscript parses a line of moves, which may end with a result or the name of an
// opening.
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
		// A word without a digit cannot be a mistyped move, so it names an opening.
		g.Tags = []record.Tag{{Name: "Opening", Value: rest}}
	default:
		return err
	}
	return g.setPlay("", position, played)
}

func writeTranscripts(w *fileWriter, games Source) error {
	const title = "a transcript"
	return games(func(g *Game) error {
		line := record.FormatTranscript(g.Moves)
		// Write the position if the moves do not imply it, or if there are no moves,
		// since a blank line is not read as a game.
		if line == "" || g.Start != rulesOfMoves(line).Start() {
			line = strings.TrimSpace(g.Start.String() + " " + line)
		}
		end := g.End()
		margin := end.Margin(board.Black)
		w.noteOmitted(title, "black", g.Black != "")
		w.noteOmitted(title, "white", g.White != "")
		w.noteOmitted(title, "pair", g.Pair != "")
		w.noteOmitted(title, "event", g.Event != "")
		w.noteOmitted(title, "date", g.Date != "")
		w.noteOmitted(title, "rules", g.Rules != rulesOf(g.Start))
		w.noteOmitted(title, "termination", g.Termination != "" && (g.Termination != "normal" || !end.Over()))
		if g.HasResult && (!end.Over() || g.Halves() != referee.Halves(margin) || g.HasMargin && g.Margin != margin) {
			w.noteLosses(title, record.Loss{Field: "a result that the moves do not show", Instead: "only the moves are kept"})
		}
		for _, e := range extraFields {
			w.noteOmitted(title, e.key, e.get(g) != "")
		}
		w.noteOmittedAnnotations(title, g)
		_, err := io.WriteString(w.out, line+"\n")
		return err
	})
}
