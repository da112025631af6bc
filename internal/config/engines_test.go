package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestMistakesInAnEngine(t *testing.T) {
	for entry, want := range map[string]string{
		"{command: 'x {dept}'}":                                   `unknown placeholder {dept}, which as plain text is written {{dept}}; did you mean "depth"?`,
		"{command: [x, {nodes}]}":                                 "{nodes} has no value; set nodes in the limit",
		"{command: 'x {dir}'}":                                    "unknown placeholder {dir}",
		"{command: x, params: {seed: 1}}":                         `"seed" is a placeholder already`,
		"{command: x, env: {'A=B': 1}}":                           "cannot name a variable",
		"{command: x, protocol: nbord}":                           `did you mean "nboard"?`,
		"{command: x, protocol: codingame, restart: never}":       "must restart for each game, as CodinGame",
		"{command: 'x {seed}', restart: never}":                   "move it into init",
		"{command: x, options: {Hash: 1}}":                        "GTP has no options",
		"{command: x, protocol: uci, options: {Hash: {size}}}":    "unknown placeholder {size}",
		"{command: x, protocol: uci, options: {A: \"1\\nquit\"}}": "no line break",
		"{command: x, view: mirror}":                              `did you mean "mirrored"?`,
		"{command: x, passes: 0000}":                              "GTP has no passes: 0000; use omitted or sent",
		"{command: x, protocol: codingame, passes: sent}":         "only one way to treat a pass",
		"{builtin: random, view: swapped}":                        "a built-in has no view",
		"{command: x, limit: {clock: 10+1}}":                      "clock needs a unit",
		"{command: x, limit: {clock: 0+0s}}":                      "this clock has no time at all",
		"{command: x, limit: {clock: 0+1}}":                       "increment needs a unit",
		"{command: x, limit: {grace: 1s}}":                        "grace does nothing without a time",
		"{command: x, files: [none.bin]}":                         `"none.bin" does not exist in`,
		"{command: x, files: [/etc/hosts]}":                       "leads out of the engine's directory",
		"{command: x, memory: 1GiB}":                              "only a sandbox enforces memory",
		"{command: x, glob: 'none/*.py'}":                         "matches nothing",
		"{command: x, glob: bot.py}":                              "the glob has no wildcard",
		"{command: x, glob: 'engines*.go', name: same}":           "put {name} in it",
		"{wasm: none.wasm}":                                       "does not exist",
		"{wasm: config.go, memory: 3GiB}":                         "use from 1MiB to 2048MiB",
		"{wasm: config.go, memory: 64}":                           "write it like 256MiB",
		"{use: lab, command: x}":                                  "either command or use",
		"{command: x, limit: {clock: 1s}, threads: 0}":            "threads is 0, which is out of range",
		"{use: lab, params: {level: high}}":                       "only numbers",
		"{command: x, params: {a: \"1\\nquit\"}, init: ['{a}']}":  "has a line break",
	} {
		_, err := parse(two + "  - " + entry)
		if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || problems[0].Line != 4 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", entry, err, want)
		}
	}
}

func TestAClockRaisesOnlyTheDefaultWatchdog(t *testing.T) {
	got := valid(t, two+"  - command: x\nlimit: {clock: 5 min + 2s}").Spec
	if want := (spec.Limit{Clock: 5 * time.Minute, Increment: 2 * time.Second, Grace: spec.DefaultGrace}); got.Engines[2].Limit != want || got.Timeouts.Move != 421*time.Second {
		t.Errorf("got %+v", got)
	}
	if got := valid(t, two+"limit: {clock: 5m}\ntimeouts: {move: 9s}").Spec.Timeouts.Move; got != 9*time.Second {
		t.Errorf("the watchdog is %v", got)
	}
}

func TestAClockOfZeroStartsWithItsIncrement(t *testing.T) {
	for _, clock := range []string{"0+2s", "0s + 2s", "0 min + 2 seconds"} {
		got := valid(t, two+"  - command: x\nlimit: {clock: "+clock+"}").Spec.Engines[2].Limit
		check.Equal(t, clock, got, spec.Limit{Clock: 2 * time.Second, Increment: 2 * time.Second, Grace: spec.DefaultGrace})
	}
}

func folder(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAPathThatSplittingBreaksIsNamed(t *testing.T) {
	dir := folder(t, fstest.MapFS{"my": {Mode: 0o755}, "my bots/bot": {Mode: 0o755}, "my bot": {Mode: 0o755}, "bots/bot.py": {}, "bots/net 2": {}})
	load := func(entry string) (*Config, error) {
		check.NoError(t, os.WriteFile(filepath.Join(dir, "t.yaml"), []byte(two+"  - "+entry), 0o600))
		return Load(filepath.Join(dir, "t.yaml"), nil, nil)
	}
	for entry, list := range map[string]string{
		`command: ./my bots/bot`:                    `command: [./my bots/bot]`,
		`command: ./my bots/bot --level 2 'a b'`:    `command: [./my bots/bot, --level, "2", a b]`,
		`command: my bot`:                           `command: [./my bot]`,
		`command: ./my bots\bot.py`:                 `command: [./my, bots/bot.py]`,
		`command: '".\my bots\bot" -v'`:             `command: [./my bots/bot, -v]`,
		`{command: ../my net 2, dir: bots}`:         `command: [../my, net 2]`,
		`{command: ./my, wrapper: ./my bots/bot -}`: `wrapper: [./my bots/bot, '-']`,
	} {
		_, err := load(entry)
		check.Contains(t, fmt.Sprint(err), "t.yaml:4:", "is a file, but", "write it as a list, "+list)
	}
	for _, command := range []string{`[./my, bots/bot]`, `"'./my bots/bot'"`, `./my\ bots/bot`, `./my 'bots/bot'`, `./my "a\"b" 'C:\x' a\nb`, `./my --level 2`, `./my old\ my`} {
		c, err := load("command: " + command)
		check.NoError(t, err)
		check.Equal(t, "the warnings for "+command, c.Warnings.Error(), "")
	}
	c, err := load(`command: C:\Engines\edax.exe -l 2`)
	check.NoError(t, err)
	check.Contains(t, c.Warnings.Error(), `drops its backslashes; to keep them write it as a list, command: ['C:\Engines\edax.exe', -l, "2"]`)
}

func TestAGlobNamesItsMatchesAndTakesTheirFiles(t *testing.T) {
	for entry, want := range map[string]string{
		"glob: bots/*/bot.py":                   "ada ./bot.py [bot.py lib/x.py]; bo ./bot.py [bot.py]; ",
		`glob: bots\*\bot.py`:                   "ada ./bot.py [bot.py lib/x.py]; bo ./bot.py [bot.py]; ",
		"glob: bots/*.py, name: '7b {name}'":    "7b cy ./cy.py [cy.py]; ",
		"glob: '*/*/lib/*.py', files: [bot.py]": "bots/ada/x ./lib/x.py [bot.py lib/x.py]; ",
		"glob: bots/*/bot.py, files: []":        "ada ./bot.py []; bo ./bot.py []; ",
	} {
		dir := folder(t, fstest.MapFS{
			"t.yaml":          {Data: []byte(two + "  - {command: 'python3 {file}', " + entry + "}")},
			"bots/ada/bot.py": {}, "bots/ada/lib/x.py": {}, "bots/bo/bot.py": {}, "bots/cy.py": {}, "bots/._cy.py": {}, "bots/.old/bot.py": {},
		})
		c, err := Load(filepath.Join(dir, "t.yaml"), nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, e := range c.Spec.Engines[2:] {
			var paths []string
			for _, f := range c.Bundles[e.Files] {
				paths = append(paths, f.Path)
			}
			got += fmt.Sprintf("%s %s %v; ", e.Name, e.Values(0).Expand(e.Command[1]), paths)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", entry, got, want)
		}
	}
}

func TestAWorkersEnginesFile(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffengines:\r\n  - {name: lab, command: 'x {depth}'}\r\n": "[lab] <nil>",
		"engines: [{builtin: greedy}]":                                "needs a command",
		"engines: [{command: x, files: [a]}]":                         "a worker's own engine has no files",
		"engines: [{url: 'http://127.0.0.1', concurrency: 2}]":        "set it beside use",
		"games: 4\nengines: [{command: x}]":                           `unknown key "games"`,
		"engines: [{command: x}, {command: x}]":                       "two engines are named",
	} {
		roster, _, err := LoadRoster(filepath.Join(folder(t, fstest.MapFS{"e.yaml": {Data: []byte(text)}}), "e.yaml"))
		if got := fmt.Sprint(roster.Names(), err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestMistakesInAFormat(t *testing.T) {
	const match, tune = two + "format: match\nsprt: ", "format: tune\nengines: [{command: 'x {a}', params: {a: 5}}]\ntune: "
	for text, want := range map[string]string{
		two + "sprt: {bounds: [0, 5]}":                             "sprt does nothing in a round-robin; remove it, or add format: match",
		two + "rounds: 3":                                          "add format: swiss or ladder",
		match + "{}":                                               "add bounds: [0, 5]",
		match + "{bounds: [0,5, 2,5]}":                             "with a point for any decimals",
		match + "{bounds: [5, 0]}":                                 "must be at least 0.01 below",
		match + "{bounds: [0, .nan]}":                              "a bound must be a number",
		match + "{bounds: [0, 70], model: discs}":                  "within ±60 discs",
		match + "{bounds: [0, 5], model: logistc}":                 `did you mean "logistic"?`,
		match + "{bounds: [0, 5], alpha: 5}":                       "alpha is 5, which is out of range",
		two + "format: adaptive\nadaptive: {budget: 5}":            "budget must be even",
		two + "format: adaptive\nadaptive: {precision: 0}":         "use from 0.1 to 1000 Elo",
		two + "openings: balanced\nrules: reversi":                 "the balanced book is for rules: othello",
		two + "openings: {plies: 4}":                               "plies shortens the openings of a file",
		two + "  - {builtin: positional, params: {disc: 1}}":       `did you mean "discs"?`,
		two + "  - {builtin: mcts, level: 2}":                      "mcts has no levels",
		two + "  - {builtin: search, level: 13}":                   "from 1 to 12",
		two + "  - {builtin: search, level: 2, limit: {nodes: 1}}": "takes no limit",
		tune + "{params: {}}":                                      "a tune varies from 1 to 200 params",
		tune + "{params: {b: {min: 0, max: 9}}}":                   "no number for the param b",
		tune + "{params: {a: {min: 6, max: 9}}}":                   "the param a starts at 5",
		tune + "{params: {a: {min: 0}}}":                           "needs a max",
		tune + "{params: {a: {min: 0, max: 9, step: -1}}}":         "the step of a is -1",
		two + "format: tune\ntune: {params: {a: {}}}":              "a tune has exactly 1 engine",
	} {
		_, err := parse(text)
		if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestCheckpointsTakeTheirStepsFromTheirNames(t *testing.T) {
	dir := folder(t, fstest.MapFS{"t.yaml": {Data: []byte("engines: [{glob: '*.net', command: 'x {file}', step: {name}}]")}, "v2-0100k.net": {}, "v2-9.net": {}})
	if c, err := Load(filepath.Join(dir, "t.yaml"), nil, nil); err != nil || fmt.Sprint(c.Spec.Steps) != "map[v2-0100k:100 v2-9:9]" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAWrongLevelTakesNobodysName(t *testing.T) {
	if _, err := parse("engines: [{builtin: search, level: 1}, {builtin: search, level: 13}]"); err == nil || strings.Contains(err.Error(), "named") {
		t.Errorf("got %v", err)
	}
}

func TestALevelIgnoresTheTournamentsLimit(t *testing.T) {
	c, err := parse("limit: {clock: 1s}\nengines: [{builtin: search, level: 3}, {builtin: search, level: 4}]")
	if err != nil {
		t.Fatal(err)
	}
	three, four := c.Spec.Engines[0], c.Spec.Engines[1]
	if three.Name != "level 3" || three.Limit != (spec.Limit{}) || !three.Deterministic() {
		t.Errorf("got %+v", three)
	}
	four.Name = three.Name
	if four.Identity() == three.Identity() {
		t.Error("two levels have one identity")
	}
}
