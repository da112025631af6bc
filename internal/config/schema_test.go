package config

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"
)

const schemaPath = "../../configs/schema.json"

var compiledSchema = sync.OnceValues(func() (*jsonschema.Schema, error) { return jsonschema.NewCompiler().Compile(schemaPath) })

func schemaAccepts(t *testing.T, text string) error {
	t.Helper()
	schema, err := compiledSchema()
	if err != nil {
		t.Fatal(err)
	}
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

type schemaNode struct {
	Properties       map[string]schemaNode
	Defs             map[string]schemaNode `json:"$defs"`
	Minimum, Maximum *int64
	Default          any
}

func readSchema(t *testing.T) (root schemaNode) {
	t.Helper()
	data, err := os.ReadFile(schemaPath)
	if err == nil {
		err = json.Unmarshal(data, &root)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

var update = flag.Bool("update", false, "rewrite configs/schema.json")

func TestSchemaFileIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(configSchema(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(schemaPath, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(schemaPath)
	if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != string(want) {
		t.Errorf("configs/schema.json is out of date (%v); run: go test ./internal/config -run TestSchemaFileIsCurrent -update", err)
	}
}

func TestSchemaAndParserAgree(t *testing.T) {
	root := readSchema(t)
	texts := []string{
		"games: 4", two + "games: 3", two + "games: 4.5", two + "extra: 1", two + "openings: none", two + "openings: {}",
		two + "openings: {random: 1, file: schema_test.go}", two + "timeouts: {move: 5}", two + "timeouts: {move: 1m30s}",
		two + "name: " + strings.Repeat("é", 64), two + "name: " + strings.Repeat("é", 65), "engines: [{builtin: greedy}]",
		two + "format: match", two + "  - builtin: mcts\nformat: match", two + "  - name: x", two + "  - command: [x, 2]",
		two + "  - {builtin: mcts, command: x}", two + "  - {builtin: mcts, protocol: gtp}", two + "  - command: []",
		two + "limit: {clock: 10s+100ms, grace: 0}", two + "limit: {clock: 10+1}", two + "limit: {clock: 0+1s}", two + "limit: {clock: 0+0}",
		two + "adjudicate: {}", two + "scale_time: 2",
		two + "openings: balanced", two + "sprt: {bounds: [0, 5]}", two + "format: match\nsprt: {bounds: [0, 5]}", two + "format: match\nsprt: {}",
		two + "format: match\nsprt: {bounds: [0, 5], alpha: 0.5}", two + "format: tune", two + "format: knockout\nrounds: 2",
		"engines: [{glob: '*.go', command: x}]", two + "  - {builtin: search, level: 1, limit: {depth: 1}}",
		two + "  - {builtin: search, level: 0}", two + "  - {builtin: search, level: 12}", two + "  - {builtin: search, level: 13}",
	}
	for _, kind := range []string{"builtin: mcts", "command: x", "wasm: schema_test.go", "use: x"} {
		for _, key := range []string{
			"limit: {depth: 1}", "protocol: gtp", "glob: 'schema_t*'", "files: []", "dir: .", "wrapper: x", "args: [1]", "memory: 1GiB",
			"env: {A: 1}", "init: [a]", "params: {a: 1}", "threads: 2", "restart: never", "step: 7", "level: 3",
		} {
			texts = append(texts, two+"  - {"+kind+", "+key+"}")
		}
	}
	defaults := valid(t, two).Spec.Fingerprint()
	for form, node := range map[string]schemaNode{
		"%s: %v": root, "limit: {%s: %v}": root.Defs["limit"], "openings: {%s: %v}": root.Defs["openings"],
		"format: adaptive\nadaptive: {%s: %v}": root.Defs["adaptive"], "format: ladder\n%s: %v": {Properties: map[string]schemaNode{"rounds": root.Properties["rounds"]}},
		"timeouts: {%s: %v}": root.Defs["timeouts"], "adjudicate: {%s: %v}": root.Defs["adjudicate"],
	} {
		for key, p := range node.Properties {
			if p.Minimum != nil {
				for _, n := range []int64{*p.Minimum - 2, *p.Minimum - 1, *p.Minimum, *p.Maximum, *p.Maximum + 1, *p.Maximum + 2} {
					texts = append(texts, two+fmt.Sprintf(form, key, n))
				}
			}
			if p.Default != nil && valid(t, two+fmt.Sprintf(form, key, p.Default)).Spec.Fingerprint() != defaults {
				t.Errorf("the default of %s is not %v", key, p.Default)
			}
		}
	}
	for _, text := range texts {
		_, parser := parse(text)
		if schema := schemaAccepts(t, text); (schema == nil) != (parser == nil) {
			t.Errorf("%q:\nschema: %v\nparser: %v", text, schema, parser)
		}
	}
}

func TestShippedConfigsAreValid(t *testing.T) {
	paths, _ := filepath.Glob("../../configs/*.yaml")
	if len(paths) < 2 {
		t.Fatalf("found only %v", paths)
	}
	for _, path := range append(paths, "../cli/starters/tournament.yaml") {
		if _, err := Load(path, nil, nil); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		if err := schemaAccepts(t, string(text)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
