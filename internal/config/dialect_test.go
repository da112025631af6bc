package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
)

// withProtocol is a config whose first engine has the given protocol, which starts on line 5.
func withProtocol(protocol string) string {
	return "engines:\n  - builtin: greedy\n  - command: no-such-bot\n    protocol:\n      " + strings.ReplaceAll(strings.TrimSpace(protocol), "\n", "\n      ") + "\n"
}

func reload(t *testing.T, stored *spec.Tournament) *spec.Tournament {
	t.Helper()
	described, err := Describe(stored)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load("-", bytes.NewReader(described), nil)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, described)
	}
	return &c.Spec
}

func TestAPresetIsOnlyItsDescription(t *testing.T) {
	for _, name := range dialect.Presets() {
		text, _ := dialect.Preset(name)
		named, pasted := valid(t, withProtocol(name)).Spec, valid(t, withProtocol(text)).Spec
		if named.Fingerprint() != pasted.Fingerprint() || reload(t, &named).Fingerprint() != named.Fingerprint() {
			t.Errorf("%s is another engine when it is pasted or downloaded", name)
		}
		if err := schemaAccepts(t, withProtocol(text)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		// A run that was stored before a release changed the preset keeps its own description.
		earlier := &named.Engines[1]
		earlier.Dialect = slices.Clone(earlier.Dialect)
		earlier.Dialect[0].Between.Moves = ""
		if got := &reload(t, &named).Engines[1]; earlier.Identity() == pasted.Engines[1].Identity() || fmt.Sprint(got.Dialect) != fmt.Sprint(earlier.Dialect) {
			t.Errorf("a changed %s has the same identity, or is downloaded as %v", name, got.Dialect)
		}
		if stored, _ := json.Marshal(pasted); !bytes.Contains(stored, []byte(`"needs":["protocol as a dialect"`)) {
			t.Errorf("an earlier release would not refuse %s", stored)
		}
	}
}

func TestADialectsLimit(t *testing.T) {
	const plain, deep = `{ask: "{board}", answer: "{square}"}`, `{ask: "{board} {depth}", answer: "{square}"}`
	for _, c := range []struct{ protocol, limit, want, warning string }{
		{plain, "{}", "0 1s 0s", ""},
		{deep, "{depth: 7}", "7 0s 0s", ""},
		{deep, "{}", "4 0s 0s", "needs a depth"},
		{"umea", "{}", "0 1s 0s", ""},
		{"umea", "{clock: 1m}", "0 0s 1m0s", ""},
		{"nthu", "{move_time: 50ms}", "0 50ms 0s", ""},
		{"aothello", "{depth: 3}", "0 15s 0s", "cannot take a limit on depth"},
		{"toronto", "{}", "4 10s 0s", ""},
		{"toronto", "{depth: 2}", "2 10s 0s", ""},
		{"columbia", "{move_time: 50ms}", "0 50ms 0s", "cannot be told a move_time of 50ms"},
		{"botzone", "{}", "0 6s 0s", ""},
		{"caltech", "{}", "0 0s 5m0s", "can only start from the first position"},
	} {
		loaded := valid(t, withProtocol(c.protocol)+"limit: "+c.limit)
		l, warnings := loaded.Spec.Engines[1].Limit, loaded.Warnings.Error()
		// Each has a warning that its program is missing.
		if got := fmt.Sprint(l.Depth, l.MoveTime, l.Clock); got != c.want || len(loaded.Warnings) != 1+min(1, len(c.warning)) || !strings.Contains(warnings, c.warning) {
			t.Errorf("%s under %s plays under %s, with:\n%s", c.protocol, c.limit, got, warnings)
		}
	}
}

func TestAMistakeInADialectHasItsLineAndCause(t *testing.T) {
	const ask, answer, eachMove = "ask: '{board}'\n", "answer: '{square}'\n", "process: each-move\n"
	for text, want := range map[string]string{
		"caltec":                                          `:5:7: unknown protocol "caltec"; did you mean "caltech"?`,
		"[]":                                              ":5:7: a dialect has from 1 to 4 forms",
		ask:                                               ":5:7: a dialect needs the bot's answer",
		answer:                                            ":5:7: the bot is never told the position",
		answer + "ask: '{bord}'":                          `:6:12: ask has no placeholder {bord}, which as plain text is written {{bord}}; did you mean "board"?`,
		ask + "anser: x":                                  `:6:7: unknown key "anser" in a dialect; did you mean "answer"?`,
		ask + "answer: I play":                            `:6:15: the answer "I play" must name one move`,
		ask + "answer: '{x} {column}'":                    ":6:15: the answer",
		ask + "answer: [{y},{x}]":                         ":6:15: an answer with brackets must be in quotes",
		ask + `answer: "{x}\n{y}"`:                        ":6:15: answer has a line break",
		ask + answer + "square: '{row}'":                  ":7:15: square must name one square",
		ask + answer + "discs: {black: O}":                ":7:14: two of black, white and empty are spelt alike",
		ask + answer + "sides: {black: B}":                ":7:14: sides needs both",
		ask + answer + "begin: '{board}'":                 ":7:14: begin has no placeholder {board}",
		ask + answer + "anytime: true":                    ":7:16: anytime is for a process for each move",
		answer + "args: ['{board}']":                      ":6:13: these args are for one move",
		eachMove + answer + "ask: '{last}'":               ":7:12: a process for each move must be told the position",
		eachMove + ask + answer + "ready: ok":             ":8:14: a process for each move has no ready",
		eachMove + ask + answer + "args: {port}":          ":8:13: a bot that dials {port} keeps its connection",
		eachMove + ask + answer + "ask_again: go":         "keep_running and ask_again go together",
		answer + "ask: " + strings.Repeat("x", 1001):      ":6:12: ask is longer than the limit of 1000 bytes",
		"- &a {ask: '{board}', answer: '{square}'}\n- *a": "only a process for each move can be tried in several forms",
		"- &a {process: each-move, ask: '{board}', answer: '{square}'}\n- {<<: *a, limit: {depth: 1}}": ":6:25: the first form's limit holds for all",
	} {
		if _, err := parse(withProtocol(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant %s", text, err, want)
		}
	}
}

func TestAModuleGetsNoFileAndNoPort(t *testing.T) {
	for _, name := range []string{"nthu", "aothello"} {
		if _, err := parse(two + "  - {wasm: dialect_test.go, protocol: " + name + "}"); err == nil || !strings.Contains(err.Error(), "a wasm engine has neither") {
			t.Errorf("%s: %v", name, err)
		}
		// A worker checks this too, since it runs modules without trusting their configs.
		sent := valid(t, two+"  - {wasm: dialect_test.go, protocol: umea}").Spec
		sent.Engines[2].Dialect = presets()[name]
		if sent.Check() == nil {
			t.Errorf("a module was let speak %s", name)
		}
	}
}

func FuzzDialectYAML(f *testing.F) {
	for _, name := range dialect.Presets() {
		text, _ := dialect.Preset(name)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := &reader{config: new(Config)}
		if root := r.Document(text); root != nil {
			if d := r.readDialect(root); d != nil && d[0].Compile().Skips([]byte(d[0].Pass)) {
				t.Fatalf("%+v does not know its own pass", d)
			}
		}
	})
}
