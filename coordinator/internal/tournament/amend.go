package tournament

import (
	"bytes"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Amend returns the events that give the latest run a submitted config's note, warnings and then, if the config asks
// for that same run. A config without a note leaves the note alone.
//
// A config that has followed the run already is due again, so that submitting the first goes on with all of them.
func (h History) Amend(t *spec.Tournament) (events []Event) {
	run := h.Latest()
	if run == nil || run.Submitted != t.Fingerprint() {
		return nil
	}
	if t.Note != "" && t.Note != run.Spec.Note {
		events = append(events, Event{Note: t.Note})
	}
	if !slices.Equal(t.Warnings, run.Spec.Warnings) {
		events = append(events, Event{Warned: []string{}, ConfigWarnings: new(append([]string{}, t.Warnings...))})
	}
	if run.Followed != nil || !bytes.Equal(t.Then.Config, run.Spec.Then.Config) {
		events = append(events, Event{Then: new(t.Then)})
	}
	return events
}
