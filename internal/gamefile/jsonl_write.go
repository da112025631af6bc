package gamefile

import (
	"encoding/json"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// gameLine is Game in the shape of a line of a .jsonl file, with the moves as text and
// the notes as parallel lists. Its JSON names are promised to users.
type gameLine struct {
	ID            string      `json:"id,omitempty"`
	Pair          string      `json:"pair,omitempty"`
	Black         string      `json:"black"`
	White         string      `json:"white"`
	Rules         board.Rules `json:"rules"`
	Start         string      `json:"start"`
	Moves         string      `json:"moves"`
	OpeningPlies  int         `json:"opening_plies"`
	Result        *float64    `json:"result"`
	Margin        *int        `json:"margin"`
	Termination   string      `json:"termination,omitempty"`
	Cause         string      `json:"cause,omitempty"`
	Worker        string      `json:"worker,omitempty"`
	BlackIdentity string      `json:"black_identity,omitempty"`
	WhiteIdentity string      `json:"white_identity,omitempty"`
	BlackCommit   string      `json:"black_commit,omitempty"`
	WhiteCommit   string      `json:"white_commit,omitempty"`
	BlackSubject  string      `json:"black_subject,omitempty"`
	WhiteSubject  string      `json:"white_subject,omitempty"`
	// MoveMS, Evals, Depths and Notes have an entry for each move after the opening.
	MoveMS []float64  `json:"move_ms,omitzero"`
	Evals  []*float64 `json:"evals,omitempty"`
	Depths []*int     `json:"depths,omitempty"`
	Notes  []*string  `json:"notes,omitempty"`

	TimeScale float64  `json:"time_scale,omitempty"`
	Dialogue  []string `json:"dialogue,omitempty"`
	Stderr    []string `json:"stderr,omitempty"`

	Event string            `json:"event,omitempty"`
	Date  string            `json:"date,omitempty"`
	Tags  map[string]string `json:"tags,omitempty"`
}

func writeJSONL(w *fileWriter, games Source) error {
	encoder := json.NewEncoder(w.out)
	encoder.SetEscapeHTML(false)
	var line gameLine
	return games(func(g *Game) error {
		line.fill(g)
		if len(g.Scores) > 0 {
			w.noteLosses("JSON Lines", record.Loss{Field: "scores"})
		}
		return encoder.Encode(&line)
	})
}

func (l *gameLine) fill(g *Game) {
	*l = gameLine{
		ID: g.ID, Pair: g.Pair, Black: g.Black, White: g.White, Rules: g.Rules,
		Start: g.Start.String(), Moves: record.FormatTranscript(g.Moves), OpeningPlies: g.OpeningPlies,
		Termination: g.Termination, Cause: g.Cause, Worker: g.Worker,
		BlackIdentity: g.BlackIdentity, WhiteIdentity: g.WhiteIdentity,
		BlackCommit: g.BlackCommit, WhiteCommit: g.WhiteCommit, BlackSubject: g.BlackSubject, WhiteSubject: g.WhiteSubject,
		TimeScale: g.TimeScale, Dialogue: g.Dialogue, Stderr: g.Stderr, Event: g.Event, Date: g.Date,
	}
	if g.HasResult {
		l.Result = &g.Result
	}
	if g.HasMargin {
		l.Margin = &g.Margin
	}
	if len(g.Tags) > 0 {
		l.Tags = make(map[string]string, len(g.Tags))
		for _, tag := range g.Tags {
			l.Tags[tag.Name] = tag.Value
		}
	}
	if g.Notes != nil {
		l.annotate(g.Notes[g.OpeningPlies:])
	}
	for i := g.OpeningPlies; i < len(g.Comments); i++ {
		if g.Comments[i] != "" {
			l.Notes = setAt(l.Notes, len(g.Moves)-g.OpeningPlies, i-g.OpeningPlies, &g.Comments[i])
		}
	}
}

func (l *gameLine) annotate(notes []record.Note) {
	l.MoveMS = make([]float64, len(notes))
	for i := range notes {
		note := &notes[i]
		l.MoveMS[i] = float64(note.Time/time.Microsecond) / 1000
		if note.HasEval {
			l.Evals = setAt(l.Evals, len(notes), i, &note.Eval)
		}
		if note.Depth > 0 {
			l.Depths = setAt(l.Depths, len(notes), i, &note.Depth)
		}
	}
}

// setAt sets list[i], and first makes a nil list that long. A list in which nothing is
// set stays nil, and is left out of the JSON.
func setAt[T any](list []*T, length, i int, value *T) []*T {
	if list == nil {
		list = make([]*T, length)
	}
	list[i] = value
	return list
}
