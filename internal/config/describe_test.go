package config

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func TestADescribedConfigAsksForTheSameRun(t *testing.T) {
	texts := []string{
		"seed: 0\npriority: 3\nopenings: none\nscale_time: true\nadjudicate: {empties: 9}\nlimit: {clock: 1s+10ms}\n" + two,
		"schedule: {cron: '@daily', time_zone: Asia/Tokyo}\nengines: [{builtin: search, level: 2}, {builtin: greedy}]\n",
		"engines: [{command: a, protocol: uci, passes: 0000, options: {Own Book: true, Clear Hash: '', Threads: '{threads}'}}, {command: b, view: swapped, passes: sent}]\n",
		"seed: 5\nshared_openings: true\n" + two,
		"openings: balanced\nengines: [{name: 'no', builtin: random, step: 0}, {name: \"a: [b #\", use: x, limit: {move_time: 1s, grace: 0s}}]\n",
		"format: tune\ntune: {params: {x: {min: 0.0, max: 8.0}}}\nengines: [{command: [nothing, '{x}'], params: {x: 1}, init: [a, b], threads: 2, restart: each-game}]\n",
	}
	examples, _ := filepath.Glob(filepath.Join(testenv.Root(t), "configs", "*.yaml"))
	for _, path := range examples {
		if c, err := Load(path, nil, nil); err == nil && !slices.ContainsFunc(c.Spec.Engines, func(e spec.Engine) bool { return e.Files != "" }) {
			text, _ := os.ReadFile(path)
			texts = append(texts, string(text))
		}
	}
	if len(texts) < 12 {
		t.Fatalf("only %d configs were found", len(texts))
	}
	for _, text := range texts {
		want := valid(t, text)
		described, err := Describe(&want.Spec)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Load("-", bytes.NewReader(described), nil); err != nil || got.Spec.Fingerprint() != want.Spec.Fingerprint() || got.Spec.Priority != want.Spec.Priority {
			t.Errorf("%s\nbecomes another run (%v):\n%s", text, err, described)
		}
	}
}
