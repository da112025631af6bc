package gamefile

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// extraField is a field that Game adds to record.Game. key names the field in JSON
// Lines and tables, and tag names it in the formats of package record.
type extraField struct {
	key, tag string
	get      func(*Game) string // returns "" if the game lacks the field
	set      func(*Game, string) error
}

func textField(key, tag string, field func(*Game) *string) extraField {
	return extraField{key, tag, func(g *Game) string { return *field(g) }, func(g *Game, value string) error {
		*field(g) = value
		return nil
	}}
}

var extraFields = []extraField{
	textField("id", "GameId", func(g *Game) *string { return &g.ID }),
	{"opening_plies", "OpeningPlies", func(g *Game) string { return formatUnlessZero(float64(g.OpeningPlies)) }, (*Game).setOpeningPlies},
	textField("cause", "Cause", func(g *Game) *string { return &g.Cause }),
	textField("worker", "Worker", func(g *Game) *string { return &g.Worker }),
	textField("black_identity", "BlackIdentity", func(g *Game) *string { return &g.BlackIdentity }),
	textField("white_identity", "WhiteIdentity", func(g *Game) *string { return &g.WhiteIdentity }),
	{"time_scale", "TimeScale", func(g *Game) string { return formatUnlessZero(g.TimeScale) }, (*Game).setTimeScale},
	textField("black_commit", "BlackCommit", func(g *Game) *string { return &g.BlackCommit }),
	textField("white_commit", "WhiteCommit", func(g *Game) *string { return &g.WhiteCommit }),
	textField("black_subject", "BlackSubject", func(g *Game) *string { return &g.BlackSubject }),
	textField("white_subject", "WhiteSubject", func(g *Game) *string { return &g.WhiteSubject }),
}

// setOpeningPlies must be called after the moves are set, as their number bounds the
// value.
func (g *Game) setOpeningPlies(text string) (err error) {
	g.OpeningPlies, err = parseInt("opening_plies", text, 0, len(g.Moves))
	return err
}

func (g *Game) setTimeScale(text string) (err error) {
	g.TimeScale, err = parseNumber("time_scale", text, 0, 1e6)
	return err
}

// setMargin must be called after the result is set. If the game has no result, the
// margin implies one.
func (g *Game) setMargin(text string) error {
	margin, err := parseInt("margin", text, -64, 64)
	g.Margin, g.HasMargin = margin, true
	if !g.HasResult {
		g.Result, g.HasResult = float64(referee.Halves(margin))/2, true
	}
	return err
}

const maxTags = 200

// setField sets the extraField with that key, or else adds a tag.
func (g *Game) setField(key, value string) error {
	for _, e := range extraFields {
		if e.key == key {
			return e.set(g, value)
		}
	}
	return g.addTag(key, value)
}

// addTag keeps the first of two tags with one name.
func (g *Game) addTag(name, value string) error {
	if len(g.Tags) == maxTags {
		return fmt.Errorf("the game has more than the limit of %d other fields", maxTags)
	}
	if value != "" && !slices.ContainsFunc(g.Tags, func(tag record.Tag) bool { return tag.Name == name }) {
		g.Tags = append(g.Tags, record.Tag{Name: name, Value: value})
	}
	return nil
}
