package system

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/manual"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// mapping is a part of a config.
type mapping = map[string]any

// maxNotRun keeps the mark <!-- not run: REASON --> an exception.
const maxNotRun = 3

// Each YAML example of the manual is completed to a config, and played among stand-ins for the files that it names.
func TestTheManualsConfigsPlay(t *testing.T) {
	testenv.Unix(t)
	notRun := 0
	for _, example := range manual.Examples(t, "yaml", "yml") {
		if example.NotRun != "" {
			notRun++
			continue
		}
		t.Run(example.Place, func(t *testing.T) {
			harness.Parallel(t)
			playExample(harness.NewDir(t), example.Text)
		})
	}
	if notRun > maxNotRun {
		t.Errorf("%d examples are marked as not run, which is more than %d", notRun, maxNotRun)
	}
}

var (
	serviceAddress = regexp.MustCompile(`https?://[\w.:-]+`)
	modelName      = regexp.MustCompile(`\bmodel: [\w.-]+(,?\s+url:)`)
)

func playExample(d *harness.Dir, text string) {
	// Nothing outside the test's own folder and server is used.
	text = strings.ReplaceAll(text, " /opt/", " "+d.Path("opt")+"/")
	if serviceAddress.MatchString(text) {
		text = modelName.ReplaceAllString(serviceAddress.ReplaceAllString(text, harness.NewService(d).URL), "model: tiny$1")
	}
	var parsed any
	check.NoError(d, yaml.Unmarshal([]byte(text), &parsed))
	if top, ok := parsed.(mapping); ok && (top["jobs"] != nil || top["steps"] != nil || top["apiVersion"] != nil) {
		return // another program's file; package cli checks the commands in it
	}
	config := completeConfig(d, parsed)
	s := newStandIns(d)
	s.addForConfig(config)
	roster := s.roster
	if strings.HasPrefix(text, "# engines.yaml") {
		roster, config = enginesOf(config)[:1], completeConfig(d, mapping{"use": enginesOf(config)[0]["name"], "limit": mapping{"depth": 1}})
	}
	args := []string{"run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "8"}
	if roster != nil {
		writeYAML(d, "engines.yaml", mapping{"engines": roster})
		args = append(args, "--engines", "engines.yaml")
	}
	if strings.Contains(text, "{device}") {
		args = append(args, "--devices", "0")
	}
	s.finish()

	// The example is checked with its own numbers, and then played with fewer games.
	writeYAML(d, "t.yaml", config)
	d.Run(0, "validate", "t.yaml")
	if config["contest"] != nil {
		return // it would wait for entrants
	}
	shorten(config)
	writeYAML(d, "t.yaml", config)
	p := d.Run(0, args...)
	var r struct{ Withdrawn []any }
	check.NoError(d, json.NewDecoder(strings.NewReader(p.Stdout.String())).Decode(&r))
	check.Equal(d, "withdrawn", len(r.Withdrawn), 0)
	games := d.GamesAsExported("games.jsonl")
	if len(games) == 0 {
		d.Error("no game was played")
	}
	for _, g := range games {
		if !slices.Contains([]string{"normal", "adjudicated", "time"}, g.Termination) { // a busy machine may overrun a time
			d.Errorf("%s against %s: %s", g.Black, g.White, g.Cause)
		}
	}
}

func writeYAML(d *harness.Dir, name string, value any) {
	text, err := yaml.Marshal(value)
	check.NoError(d, err)
	d.Write(name, string(text))
}

// completeConfig makes a config of one, or of a list of engines, or of some keys of a config or of an engine.
func completeConfig(t testing.TB, example any) mapping {
	config, isMapping := example.(mapping)
	if !isMapping {
		config = mapping{"engines": example}
	} else if !hasOnlyTopLevelKeys(t, config) && config["engines"] == nil {
		entry := maps.Clone(config)
		if !slices.ContainsFunc([]string{"builtin", "command", "python", "wasm", "use", "url"}, func(kind string) bool { return entry[kind] != nil }) {
			entry["command"] = "./engine"
		}
		config = mapping{"engines": []any{entry}}
	}
	engines, _ := config["engines"].([]any)
	for _, name := range []string{"random", "greedy"} {
		if len(engines) < 2 && config["format"] != "tune" {
			engines = append(engines, mapping{"name": "stand-in " + name, "builtin": name})
		}
	}
	if config["engines"] == nil && config["limit"] != nil {
		engines[0] = mapping{"command": "./engine", "protocol": "uci"} // the built-ins would ignore the limit, or use it all
	}
	config["engines"] = engines
	if config["sprt"] != nil && config["format"] == nil {
		config["format"] = "match"
	}
	return config
}

func hasOnlyTopLevelKeys(t testing.TB, config mapping) bool {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "configs", "schema.json"))
	check.NoError(t, err)
	var schema struct{ Properties mapping }
	check.NoError(t, json.Unmarshal(text, &schema))
	return !slices.ContainsFunc(slices.Collect(maps.Keys(config)), func(key string) bool { return schema.Properties[key] == nil })
}

func enginesOf(config mapping) (engines []mapping) {
	list, _ := config["engines"].([]any)
	for _, entry := range list {
		engines = append(engines, entry.(mapping))
	}
	return engines
}

// shorten leaves a config, and those that follow it, a few games each.
func shorten(config mapping) {
	config["games"] = 2
	if config["format"] == "adaptive" {
		config["adaptive"] = mapping{"budget": 8}
		delete(config, "games")
	}
	if next, ok := config["then"].(mapping); ok {
		shorten(next)
	}
}
