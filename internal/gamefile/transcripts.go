package gamefile

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// readText reads a .txt file, which is a table, a list of transcripts or a list of
// positions.
func readText(r *fileReader, in io.Reader) error {
	text := newLineReader(in)
	t, hasMoves := findTable(text), r.beginsWithMoves(text.top())
	switch {
	case t != nil && (t.hasPlayers() || len(t.headings) > 1 && !hasMoves):
		return t.read(r, text)
	case !hasMoves && beginsWithPosition(text.top()):
		return r.deliverRecords(record.ReadOBF(text.Reader))
	}
	return readTranscripts(r, text.Reader)
}

func readTranscripts(r *fileReader, in io.Reader) error {
	lines := newLineReader(in)
	var g Game
	return r.eachLine(lines, func(raw []byte) error {
		line := string(raw)
		text, name := stripLine(line)
		if text == "" || r.place == 0 && listHeading.MatchString(text) {
			return nil
		}
		g = Game{}
		return r.deliver(lines.number, &g, g.setLine(r.lineRules, line, text, name))
	})
}

// listHeading matches a first line that is no transcript: a count of the lines, or a
// spreadsheet's heading.
var listHeading = regexp.MustCompile(`(?i)^(\d+|(game.?)?moves?|games?|openings?|transcripts?|positions?)$`)

// beginsWithMoves reports whether the first record at the top of a file is a line of
// moves.
func (r *fileReader) beginsWithMoves(top []byte) bool {
	for line := range strings.Lines(string(top)) {
		if text, name := stripLine(line); text != "" && !listHeading.MatchString(text) {
			return new(Game).setLine(r.lineRules, line, text, name) == nil
		}
	}
	return false
}

// beginsWithPosition reports whether the first record at the top of a file is a position
// as test suites write it.
func beginsWithPosition(top []byte) bool {
	for _, err := range record.ReadOBF(bytes.NewReader(top)) {
		return err == nil
	}
	return false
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
		margin := g.Rules.Margin(end, board.Black)
		w.noteOmitted(title, "black", g.Black != "")
		w.noteOmitted(title, "white", g.White != "")
		w.noteOmitted(title, "pair", g.Pair != "")
		w.noteOmitted(title, "event", g.Event != "")
		w.noteOmitted(title, "date", g.Date != "")
		if g.Rules == board.AntiOthello {
			w.noteLosses(title, record.Loss{Field: "the rules of anti-othello", Instead: "it will be read as othello, with the OTHER side winning"})
		} else {
			w.noteOmitted(title, "rules", g.Rules != rulesOf(g.Start))
		}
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
