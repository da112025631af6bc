package spec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// format3Fields has the fields that every release with store format 3 knows. Add nothing to it.
const format3Fields = `name format rules games seed openings timeouts engines adjudicate scale_time schedule sprt rounds adaptive tune steps
	dir opening_count priority limited occasion occasion.at occasion.config_seed
	openings.book openings.random openings.positions openings.name openings.version openings.default timeouts.start timeouts.move
	engines.name engines.builtin engines.version engines.level engines.protocol engines.command engines.limit engines.build engines.use
	engines.wasm engines.args engines.memory_mib engines.files engines.dir engines.wrapper engines.env engines.init engines.params
	engines.threads engines.restart engines.unfit engines.build.hash engines.build.files
	engines.limit.depth engines.limit.nodes engines.limit.move_time engines.limit.clock engines.limit.increment engines.limit.grace
	schedule.cron schedule.time_zone sprt.model sprt.bounds sprt.alpha sprt.beta adaptive.precision adaptive.budget adaptive.block
	tune.params tune.block tune.params.name tune.params.start tune.params.min tune.params.max tune.params.step tune.params.whole`

// untaggedFields lists the JSON paths beneath a type that no "need" tag covers.
func untaggedFields(prefix string, t reflect.Type) (paths []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return untaggedFields(prefix, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous {
				paths = append(paths, untaggedFields(prefix, field.Type)...)
			} else if field.IsExported() && name != "-" && field.Tag.Get("need") == "" {
				paths = append(append(paths, prefix+name), untaggedFields(prefix+name+".", field.Type)...)
			}
		}
	}
	return paths
}

func TestEveryNewFieldNamesItsKey(t *testing.T) {
	old, untagged := strings.Fields(format3Fields), untaggedFields("", reflect.TypeFor[Tournament]())
	for _, path := range untagged {
		// A config's warnings are no key of it, and an earlier release plays the same without them.
		if !slices.Contains(old, path) && path != "warnings" {
			t.Errorf(`an earlier release would drop %s in silence; give the field a tag need:"KEY"`, path)
		}
	}
	for _, path := range old {
		if !slices.Contains(untagged, path) {
			t.Errorf("%s is gone or has a need, so earlier releases would refuse configs that they can play", path)
		}
	}
}

func TestNeedsAreFoundAtAnyDepth(t *testing.T) {
	type inner struct {
		A int    `need:"a"`
		B string `need:"b"`
		C bool   `need:"c"`
	}
	value := struct {
		List    []inner
		Pointer *inner
	}{[]inner{{}, {A: 1}}, &inner{B: "x"}}
	check.Equal(t, "the needs", appendNeeds(nil, reflect.ValueOf(value)), []string{"a", "b"})
}

func roundTrip[T any](t *testing.T, from any) (to T) {
	t.Helper()
	data, err := json.Marshal(from)
	check.NoError(t, err)
	check.NoError(t, json.Unmarshal(data, &to))
	return to
}

// A release before store format 4 decodes a config as plain does.
func TestAnEarlierReleaseRefusesOnlyAConfigWithNeeds(t *testing.T) {
	config := example()
	check.Equal(t, "without needs", Tournament(roundTrip[plain](t, config)), config)

	config.ShareOpenings()
	check.Equal(t, "in this release", roundTrip[Tournament](t, config), config)
	seen, pool := Tournament(roundTrip[plain](t, config)), example()
	check.Contains(t, fmt.Sprint(seen.Check()), "shared_openings needs a later Outflank")
	pool.Format, pool.Limited = RoundRobin, true
	added, err := pool.Add(&seen)
	check.NoError(t, err)
	check.Contains(t, fmt.Sprint(added.Check()), "shared_openings needs a later Outflank")
}

func TestALaterReleasesConfigIsRefusedByName(t *testing.T) {
	const text = `{"name": "t", "needs": ["shared_openings", "teleport"], "config": {"name": "t", "engines": [{"teleport": "far", "protocol": {}}]}}`
	later, pool := roundTrip[Tournament](t, json.RawMessage(text)), example()
	pool.Format = RoundRobin
	_, added := pool.Add(&later)
	passedOn := roundTrip[Tournament](t, later)
	for _, err := range []error{later.Check(), later.CheckStored(), added, passedOn.Check()} {
		check.Contains(t, fmt.Sprint(err), `its config needs "teleport", which Outflank`)
	}
}

func TestAStoredConfigIsNotHeldToTodaysBounds(t *testing.T) {
	config := example()
	config.Adjudicate, config.Engines[1].Protocol = MaxAdjudicated+1, "retired"
	check.NoError(t, config.CheckStored())
	check.Contains(t, fmt.Sprint(config.Check()), "cannot adjudicate")
	config.Rules = "later"
	check.Contains(t, fmt.Sprint(config.CheckStored()), `unknown rules "later"`)
}

func FuzzTournamentJSON(f *testing.F) {
	f.Add(`{"name": "t", "needs": ["teleport"], "config": {"name": "t", "openings": {"shared": 1}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var config Tournament
		if json.Unmarshal([]byte(text), &config) == nil {
			again := roundTrip[Tournament](t, config)
			check.Equal(t, "the needs", again.Needs(), config.Needs())
		}
	})
}

func TestAntiOthelloIsANeed(t *testing.T) {
	config := example()
	config.Rules, config.Adjudicate = "anti-othello", 0
	check.Equal(t, "the needs", config.Needs(), []string{"rules: anti-othello"})
	check.Equal(t, "in this release", roundTrip[Tournament](t, config), config)
	seen := Tournament(roundTrip[plain](t, config))
	check.Contains(t, fmt.Sprint(seen.Check()), "rules: anti-othello needs a later Outflank")
}
