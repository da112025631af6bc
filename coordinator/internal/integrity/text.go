package integrity

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

const storedFiles, openRooms = "stored books or engines' files", "open rooms"

// touched says what the damage to a stream's files touches, unless the log's own checks do.
var touched = map[string]string{wire.RoomStream: openRooms, broker.FileStream: storedFiles}

// Damaged reports whether any damage was found.
func (f *Findings) Damaged() bool {
	return len(f.disk)+len(f.badFiles)+len(f.rooms) > 0 || slices.ContainsFunc(f.logs, func(a journal.Audit) bool { return a.Damage != nil })
}

// Err names all that is damaged in one line, and is nil for a sound store.
func (f *Findings) Err() error {
	if !f.Damaged() {
		return nil
	}
	var what []string
	add := func(text string) {
		if text != "" && !slices.Contains(what, text) {
			what = append(what, text)
		}
	}
	for _, a := range f.logs {
		if a.Damage != nil {
			add(a.Damage.Subject())
		}
	}
	for _, name := range f.lackFiles {
		add(fmt.Sprintf("a file of tournament %q", name))
	}
	for _, name := range f.contestsLackFiles {
		add(fmt.Sprintf("a file of contest %q", name))
	}
	if f.badFiles != nil {
		add(storedFiles)
	}
	if len(f.rooms) > 0 {
		add(openRooms)
	}
	for _, d := range f.disk {
		add(touched[d.Stream])
	}
	if what == nil {
		add(f.disk[0].File)
	}
	return fmt.Errorf("the store is damaged, in %s; %s", strings.Join(what, ", "), journal.Advice)
}

// Text says what is damaged and what a repair does about it, or that the store is sound.
func (f *Findings) Text() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintln(&b, report.PrintableLine(fmt.Sprintf(format, args...))) }
	for _, d := range f.disk {
		line("%s is damaged: %s.", d.File, d.Fault)
		if d.Stream == wire.RoomStream {
			line("  Open rooms may have gone back to an earlier move, or have closed.")
		}
	}
	var tournaments, contests, games int64
	for _, a := range f.logs {
		if a.Damage != nil {
			line("%s is damaged: %s.", a.Damage.Subject(), a.Damage.Fault)
			line("  %s", outcome(a))
		} else if a.OfContest() {
			contests++
		} else if a.Name != "" {
			tournaments, games = tournaments+1, games+a.Games
		}
	}
	for _, id := range slices.Sorted(maps.Keys(f.rooms)) {
		line("room %q is damaged: %s.", id, f.rooms[id])
		line("  It has gone back to an earlier move, or has closed. A repair leaves it so.")
	}
	for _, hash := range f.badFiles {
		line("stored file %s is damaged or lost.", hash)
	}
	for _, name := range f.lackFiles {
		line("tournament %q needs a book or an engine's file that is damaged or lost.", name)
		line("  Its games are not affected. Running or submitting its config stores the file again.")
	}
	for _, name := range f.contestsLackFiles {
		line("contest %q needs an entry's file, or one of its own, that is damaged or lost.", name)
		line("  Its games are not affected. Handing the entry in again, or submitting the config, stores the file again.")
	}
	sound := report.Plural(tournaments, "tournament") + " with " + report.Plural(games, "game")
	if contests > 0 {
		sound += ", " + report.Plural(contests, "contest")
	}
	line("Sound: %s, and %s.", sound, report.Plural(int64(f.files), "stored file"))
	if f.node != "" {
		line("This is the copy of NATS node %q, which leads the log. The other nodes' copies were not checked.", f.node)
		if f.Damaged() {
			line("  They may be sound: stop that node and verify again, before any repair.")
		}
	}
	return b.String()
}

func outcome(a journal.Audit) string {
	switch {
	case a.Name == "":
		return "A repair keeps all that can be read. Members, changes of password and games that were in the lost part are gone."
	case a.OfContest() && !a.Removed():
		return "A repair keeps all that can be read. Entries, and the host's changes, that were in the lost part are gone: submit the config and invite the roster again, and repeat any replacement of a link."
	case a.Removed():
		return "Nothing usable is left, and a repair removes it. Its config will play it from the start."
	case a.EventsLost:
		return fmt.Sprintf(`A repair keeps %s, and its config will play the rest. A config, "void" or "cancel" may be lost too, and must then be given again.`, report.Plural(a.Games, "game"))
	}
	return fmt.Sprintf("A repair keeps %s, and its config will play the rest.", report.Plural(a.Games, "game"))
}
