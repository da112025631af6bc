package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/deadline"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

const (
	contestExample = "{entry: {python: bot.py}, closes: " + deadline.Example + "}"
	// The standings are played again for each new entry, so they are short.
	defaultStandingsGames = 4
	defaultFinalGames     = 10
	// defaultAdaptiveFinalGames is for each engine, not for each two.
	defaultAdaptiveFinalGames = 200
)

var contestKey = key[spec.Tournament]{
	name: "contest", doc: "Takes entries from people, which play the engines and each other.",
	value: value[spec.Tournament]{
		schema: contestKeys.ref(),
		read: func(r *reader, f field, t *spec.Tournament) {
			d := contestKeys.open(r, f.node)
			d.refusePastedFiles()
			d.read(t.Contest, "time_zone", "marks") // a mark may add an engine, and the entry must be the last
			d.readRest(t.Contest)
		},
		write: func(t *spec.Tournament, _ hider) any {
			if t.Contest == nil {
				return nil
			}
			return contestKeys.write(t.Contest, spec.HideEnv(t.Contest.Entry))
		},
	},
	requires: &schema{
		AllOf: []*schema{keyMatches("format", enum(spec.ContestFormats()...))},
		Not:   &schema{AnyOf: []*schema{hasKeys("schedule"), hasKeys("then")}},
	},
}

var contestKeys = &section[spec.Contest]{
	id: "contest", name: "contest", example: contestExample,
	keys: []key[spec.Contest]{
		{
			name: "entry", doc: "An engine's keys, applied to what each entrant hands in. It is always sandboxed, and its files are the host's, which every entry gets.",
			required: "a contest needs to know how to run what is handed in; add " + entryExample,
			value:    entryValue(),
		},
		{
			name: "starter", doc: "The file or folder that entrants begin with, so that it is not taken for copying.", needsFiles: true,
			value: value[spec.Contest]{schema: &schema{Type: "string", MinLength: new(1)}, read: readStarter},
		},
		{
			name: "closes", doc: "When entries freeze and the final begins. A date alone is the end of that day. Without it, the host closes the contest.",
			value: value[spec.Contest]{
				schema: &schema{Type: "string", Examples: []any{deadline.Example}},
				read:   readCloses,
				absent: func(_ *reader, _ yamlread.Fields, c *spec.Contest) {
					if c.TimeZone == "" {
						c.TimeZone = deadline.MachineZone(time.Now()).String()
					}
				},
				write: writeCloses,
			},
		},
		{
			name: "time_zone", doc: "The zone that times are read and shown in. The default is that of closes, or else this machine's.",
			value: store(text(schema{Examples: []any{"Europe/Paris"}}), func(c *spec.Contest) *string { return &c.TimeZone }),
			then: func(r *reader, f field, c *spec.Contest) {
				if _, err := deadline.Zone(c.TimeZone); err != nil {
					r.Fail(f.node, "%v", err)
				}
				c.TimeZone = c.Zone().String()
			},
		},
		{name: "marks", doc: "Rules such as \"" + markExample + "\", \"works: 10 points\" and \"top 3: 5 points\".", value: marksValue()},
		{
			name: "table", doc: "How the standings are shown to anyone but the host.",
			value: store(choice(spec.Tables()...).orElse(spec.TableNames), func(c *spec.Contest) *string { return &c.Table }),
		},
		{
			name: "final_games", doc: "Games between each two engines in the final. Under format: adaptive it is for each engine, and 200 by default.",
			value: store(evenGamesUpTo(spec.MaxContestGames).showDefault(defaultFinalGames), func(c *spec.Contest) *int64 { return &c.FinalGames }).
				orWhenAbsent(func(r *reader, _ yamlread.Fields, c *spec.Contest) {
					c.FinalGames = defaultFinalGames
					if r.config.Spec.Format == spec.Adaptive {
						c.FinalGames = defaultAdaptiveFinalGames
					}
				}),
		},
		{
			name: "instructions", doc: "Plain text for the entrants' pages.",
			value: store(valueType[string]{schema: schema{Type: "string", MaxLength: new(spec.MaxInstructionsLength)}, read: readInstructions},
				func(c *spec.Contest) *string { return &c.Instructions }),
		},
	},
}

// beginContest marks the config as a contest's if it is one, since the defaults of other keys depend on that. It
// refuses the keys that a contest cannot have. Its format has been read.
func (r *reader) beginContest(d *decoder[spec.Tournament]) {
	t, at := &r.config.Spec, d.Values["contest"]
	if at == nil {
		return
	}
	t.Contest = new(spec.Contest)
	switch {
	case r.source == additionsFile:
		r.Fail(at, "a contest cannot be watched or added to a tournament; to change its engines, submit the whole config again")
	case len(r.chain) > 0:
		r.Fail(at, "then cannot lead to a contest; open the contest with a config of its own")
	case r.adapt != nil:
		r.Fail(at, "this command cannot use a contest's config; open the contest with run or submit")
	case t.Format != "" && !slices.Contains(spec.ContestFormats(), t.Format):
		r.Fail(d.Values["format"], "a contest cannot be a %s, as entries come and go; remove format, or use format: adaptive for a large class", t.Format)
		t.Format = "" // as for an unknown format, whose keys are not checked
	}
	for _, name := range []string{"schedule", "then", "sprt"} {
		if d.Has(name) {
			r.Fail(d.Values[name], "a contest has no %s, as it is played once and ends with its final; remove this key", name)
			delete(d.Values, name)
		}
	}
}

// finishContest takes the entry out of the list of engines, where it has been checked against the other keys.
func (r *reader) finishContest(d *decoder[spec.Tournament]) {
	t := &r.config.Spec
	if t.Contest == nil || r.Mistakes() > 0 {
		return
	}
	last := len(t.Engines) - 1
	t.Contest.Entry, t.Engines = t.Engines[last], t.Engines[:last]
	t.Contest.Entry.Name = ""
	if t.MaxEntrants() == 0 {
		r.Fail(d.Values["engines"], "these engines leave no room for an entry, among at most %d engines and %d KiB of settings; use fewer", spec.MaxEngines, spec.MaxSize>>10)
	}
}

func readCloses(r *reader, f field, c *spec.Contest) {
	text, ok := r.Text(f.node, f.label)
	if !ok {
		return
	}
	zone := c.Zone()
	if c.TimeZone == "" {
		zone = deadline.Local()
	}
	closes, err := deadline.Parse(text, zone)
	if err != nil {
		r.Fail(f.node, "closes: %v", err)
		return
	}
	c.Closes = closes.UTC()
	if c.TimeZone != "" {
		return
	}
	// An offset says nothing of summer time, so the machine's zone is better for later deadlines if the two agree.
	machine := deadline.MachineZone(closes)
	if c.TimeZone = closes.Location().String(); !strings.Contains(c.TimeZone, "/") && closes.In(machine).Format(time.DateTime) == closes.Format(time.DateTime) {
		c.TimeZone = machine.String()
	}
}

func writeCloses(c *spec.Contest, _ hider) any {
	if c.Closes.IsZero() {
		return nil
	}
	return deadline.Format(c.Closes.In(c.Zone()))
}

func readInstructions(r *reader, f field) string {
	text, _ := r.Word(f.node, f.label)
	text = strings.TrimSpace(text)
	if length := utf8.RuneCountInString(text); length > spec.MaxInstructionsLength {
		r.Fail(f.node, "the instructions have %d characters; shorten them to %d, and link to the rest", length, spec.MaxInstructionsLength)
	}
	return text
}

func readStarter(r *reader, f field, c *spec.Contest) {
	name, ok := r.Text(f.node, f.label)
	if !ok || r.source == pastedText {
		return
	}
	path, _ := filepath.Abs(r.locate(name)) // it has worked for the config's own directory
	info, err := os.Stat(path)
	if err != nil {
		r.Fail(f.node, "the starter %q does not exist; %s", path, nearbyFile(path))
		return
	}
	dir, inside := path, "."
	if !info.IsDir() {
		dir, inside = filepath.Dir(path), filepath.Base(path)
	}
	var starter spec.Engine
	collector, err := bundle.NewCollector(dir)
	if err == nil {
		err = collector.Add(inside)
	}
	if err == nil {
		err = r.config.addBundle(collector, &starter)
	}
	if err != nil {
		r.Fail(f.node, "the starter: %v", err)
	}
	c.Starter = starter.Files
}
