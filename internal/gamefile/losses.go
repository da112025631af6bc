package gamefile

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/engine/record"
)

// maxFieldsNamed bounds the omitted fields that a warning lists. Tags come from the
// input, so there may be any number of them.
const maxFieldsNamed = 24

// noteLosses records what the current game loses when written. title names the format.
func (w *fileWriter) noteLosses(title string, losses ...record.Loss) {
	w.title = title
	for i, loss := range losses {
		if loss.Instead != "" {
			if !slices.Contains(losses[:i], loss) {
				w.warn(title + " cannot hold " + loss.Field + ", so " + loss.Instead)
			}
			continue
		}
		field := loss.Field
		if len(field) > 40 {
			field = fmt.Sprintf("%.20s...", field)
		}
		switch {
		case len(w.omitted) > maxFieldsNamed || slices.Contains(w.omitted, field):
		case len(w.omitted) == maxFieldsNamed:
			w.omitted = append(w.omitted, "and more")
		default:
			w.omitted = append(w.omitted, field)
		}
	}
}

// noteOmitted records that the format leaves out field, if the current game has the
// field.
func (w *fileWriter) noteOmitted(title, field string, present bool) {
	if present {
		w.noteLosses(title, record.Loss{Field: field})
	}
}

// noteOmittedLogs records the loss of the engines' notes, dialogue and stderr, which
// only JSON Lines holds.
func (w *fileWriter) noteOmittedLogs(title string, g *Game) {
	w.noteOmitted(title, "notes", len(g.Comments) > 0)
	w.noteOmitted(title, "dialogue", len(g.Dialogue) > 0)
	w.noteOmitted(title, "stderr", len(g.Stderr) > 0)
}

// noteOmittedAnnotations records the losses of a format that holds only the squares of
// the moves: their notes and scores, the tags and the logs.
func (w *fileWriter) noteOmittedAnnotations(title string, g *Game) {
	var times, evals, depths bool
	for _, note := range g.Notes {
		times, evals, depths = times || note.Time != 0, evals || note.HasEval, depths || note.Depth != 0
	}
	w.noteOmitted(title, "times", times)
	w.noteOmitted(title, "evals", evals)
	w.noteOmitted(title, "depths", depths)
	w.noteOmitted(title, "scores", len(g.Scores) > 0)
	for _, tag := range g.Tags {
		w.noteOmitted(title, tag.Name, true)
	}
	w.noteOmittedLogs(title, g)
}
