package config

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const (
	defaultGames   = 100
	enginesExample = "engines: [{builtin: greedy}, {builtin: search}]"
)

// tournamentKeys declares the keys at the top of a config.
var tournamentKeys = &section[spec.Tournament]{
	id: "tournament", name: "the config", example: enginesExample,
	keys: []key[spec.Tournament]{
		{
			name: "name", doc: "Games are stored under it. The default is the file's name.",
			value: store(displayName(), func(t *spec.Tournament) *string { return &t.Name }),
			then: func(r *reader, f field, t *spec.Tournament) {
				if base, run := spec.SplitRun(t.Name); run > 0 {
					r.Fail(f.node, "a name ending in @%d would mean a run of %q; choose another ending", run, base)
				}
			},
		},
		noteKey,
		{
			name: "priority", doc: "Its share of a cluster's slots, against other tournaments'.",
			value: store(whole(1, spec.MaxPriority).showDefault(1), func(t *spec.Tournament) *int { return &t.Priority }),
		},
		{
			name:  "format",
			value: store(choice(spec.Formats()...).orElse(spec.RoundRobin), func(t *spec.Tournament) *string { return &t.Format }),
			then:  setScreenMethod,
		},
		{
			name: "rules", doc: "Under anti-othello the fewest discs win.",
			value: store(choice(spec.RuleSets()...).orElse(board.Othello), func(t *spec.Tournament) *board.Rules { return &t.Rules }),
			then: func(r *reader, f field, t *spec.Tournament) {
				if t.Format == spec.Screen && t.Rules == board.AntiOthello {
					r.Fail(f.node, "%v", spec.ErrAntiScreen)
				}
			},
		},
		{
			name: "games", doc: "Games each time that two engines meet, with both colours of each opening. Under sprt it is a cap, with none by default. Without it a screen stops when it can tell.",
			value: store(evenGames().showDefault(defaultGames), func(t *spec.Tournament) *int64 { return &t.Games }).orWhenAbsent(setDefaultGames),
			then: func(r *reader, f field, t *spec.Tournament) {
				if t.Contest != nil && t.Games > spec.MaxContestGames {
					r.Fail(f.node, "%d games are more than the limit of %d for a contest; use fewer", t.Games, spec.MaxContestGames)
				} else if meetings := t.Meetings(len(t.Engines)); t.Games*meetings > spec.MaxGames {
					r.Fail(f.node, "%d pairings of %d games are more than the limit of %d games; use at most %d", meetings, t.Games, spec.MaxGames, spec.MaxGames/meetings&^1)
				}
			},
		},
		{
			name: "seed", doc: "Decides the openings and the built-ins' random choices.",
			value: store(seed().orElse(1), func(t *spec.Tournament) *int64 { return &t.Seed }).
				writtenAs(func(t *spec.Tournament, _ hider) any { return asNode(t.Seed) }),
		},
		{
			name: "openings", doc: "The default is balanced, or 12 random plies under reversi rules and 8 under anti-othello.",
			value: openingsValue(),
		},
		{
			name: "shared_openings", doc: "Every pairing takes the openings in one order.",
			value: value[spec.Tournament]{
				schema: new(boolean().showDefault(false).schema),
				read:   readSharedOpenings,
				write:  func(t *spec.Tournament, _ hider) any { return t.Openings.Shared != 0 },
			},
		},
		{
			name: "limit",
			value: value[spec.Tournament]{
				schema: limitKeys.ref(),
				read:   func(r *reader, f field, _ *spec.Tournament) { limitKeys.open(r, f.node).readRest(&r.sharedLimit) },
			},
		},
		{
			name: "scale_time", doc: "Each worker scales move_time and clock by its speed.",
			value: store(boolean().orElse(false), func(t *spec.Tournament) *bool { return &t.ScaleTime }),
			then: func(r *reader, f field, t *spec.Tournament) {
				if t.ScaleTime && !slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.Limit.Timed() || e.Use != "" }) {
					t.ScaleTime = false
					r.Warn(f.node, "scale_time does nothing, as no engine plays under move_time or a clock")
				}
			},
		},
		tokenCapKey,
		{
			name:  "timeouts",
			value: store(nested(timeoutsKeys), func(t *spec.Tournament) *spec.Timeouts { return &t.Timeouts }),
		},
		{
			name:  "adjudicate",
			value: store(nested(adjudicateKeys), func(t *spec.Tournament) *int { return &t.Adjudicate }),
			then: func(r *reader, f field, t *spec.Tournament) {
				if f.node.Kind == yaml.MappingNode && len(f.node.Content) == 0 {
					r.Fail(f.node, "adjudicate is empty; write it like %s", adjudicateKeys.example)
				} else if t.Adjudicate > 0 && t.Rules == board.AntiOthello {
					r.Fail(f.node, "%v", spec.ErrAntiAdjudication)
				}
			},
		},
		{
			name: "sprt", only: []string{spec.Match},
			value: store(optional(nested(sprtKeys)), func(t *spec.Tournament) **sprt.Test { return &t.SPRT }),
		},
		{
			name: "rounds", doc: "Of a Swiss or a ladder.", only: []string{spec.Swiss, spec.Ladder},
			value: store(whole(1, spec.MaxRounds), func(t *spec.Tournament) *int { return &t.Rounds }).orWhenAbsent(setDefaultRounds),
		},
		{
			name: "adaptive", only: []string{spec.Adaptive},
			value: store(optional(nested(adaptiveKeys)), func(t *spec.Tournament) **spec.AdaptiveSettings { return &t.Adaptive }).orWhenAbsent(setBudget),
			then:  func(r *reader, f field, t *spec.Tournament) { setBudget(r, f.in, t) },
		},
		{
			name: "tune", only: []string{spec.Tune}, required: "a tune needs to know what to vary; add tune: " + tuneExample,
			value: store(optional(nested(tuneKeys)), func(t *spec.Tournament) **spec.Tuning { return &t.Tune }).writtenAs(writeTune),
			then:  doubleTunedEngine,
		},
		{
			name:  "schedule",
			value: store(optional(schedule()), func(t *spec.Tournament) **spec.Repeat { return &t.Repeat }),
		},
		thenKey,
		contestKey,
		{
			name: "engines", doc: "In a match, a screen or a gauntlet, the first is the one under test.",
			required: "the config has no engines; add a list such as " + enginesExample,
			value:    engineListValue(),
		},
	},
	writeFirst: strings.Fields("name note format rules priority games rounds seed openings shared_openings scale_time timeouts adjudicate schedule"),
	rules: schema{
		Description: "The usual spelling of a config. Outflank also reads variations such as Round_Robin and games: '4', and checks more than a schema can.",
		AllOf: []*schema{
			{If: keyIs("format", spec.Match), Then: keyMatches("engines", &schema{MaxItems: new(2)})},
			{If: keyIs("format", spec.Screen), Then: keyMatches("engines", &schema{MaxItems: new(2)})},
			{
				If: keyIs("format", spec.Tune), Then: keyMatches("engines", &schema{MaxItems: new(1)}),
				Else: &schema{AnyOf: []*schema{hasKeys("contest"), keyMatches("engines", &schema{AnyOf: []*schema{{MinItems: new(2)}, {Contains: hasKeys("glob")}}})}},
			},
		},
	},
}

// readSharedOpenings depends on the keys seed and openings, which are declared before it.
func readSharedOpenings(r *reader, f field, t *spec.Tournament) {
	if !boolean().read(r, f) {
		return
	}
	if t.Openings == (spec.Openings{}) {
		r.Warn(f.node, "shared_openings does nothing, as there are no openings")
		return
	}
	t.ShareOpenings()
}

// seed is any 64-bit number. The schema leaves its bounds out, as JSON cannot hold them exactly.
func seed() valueType[int64] {
	k := whole[int64](math.MinInt64, math.MaxInt64)
	k.schema = schema{Type: "integer"}
	return k
}

var adjudicateKeys = &section[int]{
	id: "adjudicate", name: "adjudicate", example: "{empties: 12}",
	keys: []key[int]{
		{
			name: "empties", doc: "A game ends in an exact solve at so many empty squares.",
			value: store(whole(0, spec.MaxAdjudicated), func(empties *int) *int { return empties }),
		},
	},
	rules: *hasKeys("empties"),
}

const (
	scheduleExample = `{cron: "0 19 * * *", time_zone: Europe/Paris}`
	// defaultZone is UTC because that is the same on every machine.
	defaultZone = "UTC"
)

var scheduleKeys = &section[spec.Repeat]{
	id: "schedule", name: "schedule", example: scheduleExample,
	keys: []key[spec.Repeat]{
		{
			name: "cron", required: "schedule needs its times; write it like " + scheduleExample,
			value: value[spec.Repeat]{
				schema: &schema{Type: "string", Examples: []any{"0 19 * * *", "@weekly"}},
				read:   readCron,
				write:  func(s *spec.Repeat, _ hider) any { return s.Cron },
			},
		},
		{
			name:  "time_zone",
			value: store(text(schema{Examples: []any{"Europe/Paris"}}).orElse(defaultZone), func(s *spec.Repeat) *string { return &s.Zone }),
			then: func(r *reader, f field, s *spec.Repeat) {
				if _, err := cron.Zone(s.Zone); err != nil && s.Zone != "" {
					r.Fail(f.node, "%v", err)
				}
			},
		},
	},
	rules: schema{
		Description: "When a coordinator plays it again: minute, hour, day, month and weekday. A text alone is in UTC.",
		Types:       []string{"string", "object"},
	},
}

// schedule is a mapping of scheduleKeys, or the text of its cron key alone.
func schedule() valueType[spec.Repeat] {
	k := nested(scheduleKeys)
	k.read = func(r *reader, f field) (s spec.Repeat) {
		d := scheduleKeys.decoder(r, yamlread.Fields{Values: map[string]*yaml.Node{"cron": f.node}})
		if f.node.Kind != yaml.ScalarNode {
			d = scheduleKeys.open(r, f.node)
		}
		d.read(&s, "time_zone")
		d.readRest(&s)
		return s
	}
	return k
}

func readCron(r *reader, f field, s *spec.Repeat) {
	zone, err := cron.Zone(cmp.Or(s.Zone, defaultZone))
	if err != nil {
		return // reported at time_zone
	}
	var ok bool
	if s.Cron, ok = r.Text(f.node, f.label); !ok {
		return
	}
	if _, err := cron.Parse(s.Cron, zone); err != nil {
		r.Fail(f.node, "%v", err)
	}
}
