package web

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

const maxText = 400

// param is one of a URL's query. It is a number if it has a most, and one of its choices if it has any.
type param struct {
	name, about         string
	choices             []string
	least, most, preset int
	// set may be nil if the route reads the URL itself.
	set func(q *api.Query, text string, number int) error
}

func text(name, about string, field func(*api.Query) *string, choices ...string) param {
	return param{name: name, about: about, choices: choices, set: func(q *api.Query, text string, _ int) error {
		*field(q) = text
		return nil
	}}
}

func toggle(name, about, off, on string, field func(*api.Query) *bool) param {
	return param{name: name, about: about, choices: []string{off, on}, set: func(q *api.Query, text string, _ int) error {
		*field(q) = text == on
		return nil
	}}
}

func paged(preset, most int, more ...param) []param {
	return append(more,
		param{name: "offset", about: "How many items to skip.", most: 1<<31 - 1, set: func(q *api.Query, _ string, n int) error { q.Offset = n; return nil }},
		param{name: "limit", about: "The most items to give.", least: 1, most: most, preset: preset, set: func(q *api.Query, _ string, n int) error { q.Limit = n; return nil }})
}

func engineNamed(name, about string) param {
	return text(name, about, func(q *api.Query) *string { return &q.Engine })
}

var (
	ofEngine  = engineNamed("engine", "The engine's name; by default the first of the config.")
	byEngine  = engineNamed("engine", "Only this engine's games.")
	anchored  = text("anchor", "The engine that is rated 0.", func(q *api.Query) *string { return &q.Anchor })
	byOrder   = toggle("order", "By when the games were stored.", "oldest", "newest", func(q *api.Query) *bool { return &q.Newest })
	byOpening = param{name: "opening", about: "Only openings that begin with these moves, such as f5d6.", set: setOpening}
	inFormat  = param{name: "format", about: "The file's format.", choices: gameFormats}
	filters   = []param{
		byEngine,
		text("opponent", "Only that engine's games against this one.", func(q *api.Query) *string { return &q.Opponent }),
		text("result", "Who won; win and loss are those of engine.", func(q *api.Query) *string { return &q.Result }, api.Black, api.White, api.Draw, api.Win, api.Loss),
		text("termination", "How it ended; forfeit is illegal-move, time or crash.", func(q *api.Query) *string { return &q.Termination }, terminations()...),
		byOpening, byOrder,
	}
)

func terminations() (names []string) {
	for t := range referee.Terminations {
		names = append(names, t.String())
	}
	return append(names, api.Forfeit)
}

// setOpening takes moves as people write them, after a set-up position if there is one.
func setOpening(q *api.Query, text string, _ int) error {
	const positionLength = 66
	if len(text) >= positionLength {
		if p, err := record.ParsePosition(text[:positionLength]); err == nil {
			q.Opening, text = p.String()+" ", text[positionLength:]
		}
	}
	moves := strings.ToLower(strings.NewReplacer(" ", "", ",", "").Replace(text))
	for i := 0; i < len(moves); i += 2 {
		if i+1 == len(moves) || moves[i] < 'a' || moves[i] > 'h' || moves[i+1] < '1' || moves[i+1] > '8' {
			return fmt.Errorf("%.2q is not a square; write the moves like f5d6c3", moves[i:])
		}
	}
	q.Opening += moves
	return nil
}

func (p param) read(q *api.Query, text string) (err error) {
	number := p.preset
	switch {
	case len(text) > maxText:
		return fmt.Errorf("it is longer than the limit of %d bytes", maxText)
	case text == "":
	case p.most > 0:
		if number, err = strconv.Atoi(text); err != nil || number < p.least || number > p.most {
			return fmt.Errorf("use a whole number from %d to %d", p.least, p.most)
		}
	case p.choices != nil && !slices.Contains(p.choices, text):
		return fmt.Errorf("use one of %s", strings.Join(p.choices, ", "))
	}
	if p.set == nil {
		return nil
	}
	return p.set(q, norm.NFC.String(text), number)
}

// query refuses a parameter that it does not know, as a misspelt filter would silently match every game.
func (r route) query(request *http.Request) (api.Query, error) {
	q := api.Query{Topic: r.topic, Run: norm.NFC.String(request.PathValue("name")), Game: request.PathValue("id")}
	values, err := url.ParseQuery(request.URL.RawQuery)
	if err != nil {
		return q, input.Errorf("the URL's query cannot be read: %v", err)
	}
	names := []string{}
	for _, p := range r.params {
		if err := p.read(&q, values.Get(p.name)); err != nil {
			return q, input.Errorf("%s is %.70q: %v", p.name, values.Get(p.name), err)
		}
		names = append(names, p.name)
		values.Del(p.name)
	}
	if len(values) > 0 {
		return q, input.Errorf("unknown parameter %.70q; this route takes %s", slices.Min(slices.Collect(maps.Keys(values))), spec.ListNames(names))
	}
	return q, nil
}
