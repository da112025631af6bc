package tournament

import (
	"encoding/json"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestARunHasItsLatestWarningsAndTheOutputOfEnginesThatAreStillOut(t *testing.T) {
	config := spec.Tournament{Name: "t", Format: spec.RoundRobin, Rules: board.Othello, Games: 2, Engines: []spec.Engine{{Name: "a"}, {Name: "b"}, {Name: "c"}}}
	var history History
	apply := func(events ...Event) {
		t.Helper()
		for _, e := range events {
			var stored Event
			err := json.Unmarshal([]byte(check.JSON(e)), &stored)
			check.NoError(t, err)
			history, err = history.Apply(stored, 1)
			check.NoError(t, err)
		}
	}
	for _, warnings := range [][]string{{"no bot"}, {"no bot", "no book"}, {}} {
		config.Warnings = warnings
		apply(append(history.Amend(&config), history.Submit(&config, false)...)...)
		check.Equal(t, "runs", len(history), 1)
		check.Equal(t, "warnings", history.Latest().Spec.Warnings, warnings)
	}
	apply(Event{Withdrawn: map[int]string{1: "it crashed"}, Outputs: map[int]string{1: "oops"}})
	check.Equal(t, "outputs", history.Latest().Outputs, map[int]string{1: "oops"})
	apply(history.Submit(&config, false)...)
	check.Equal(t, "outputs once the engine is tried again", len(history.Latest().Outputs), 0)
}
