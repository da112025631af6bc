package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/testrepo"
)

// loadChain writes files, given by name and text in turn, and loads the first.
func loadChain(t *testing.T, files ...string) (*Config, error) {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		check.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check.NoError(t, os.WriteFile(path, []byte(files[i+1]), 0o755))
	}
	return Load(filepath.Join(dir, files[0]), nil, nil)
}

const shortTest = `format: match
note: why
sprt: {bounds: [0, 5]}
limit: {depth: 2}
openings: {file: book.txt}
games: 2
engines: [{name: new, builtin: search}, {name: old, command: "./engine {depth}"}]
`

func TestAConfigWithoutEnginesTakesWhatItLacksFromTheOneBefore(t *testing.T) {
	c, err := loadChain(t, "short.yaml", shortTest+"then: more/long.yaml", "book.txt", "f5d6\n", "engine", "#!/bin/sh\n",
		"more/long.yaml", "limit: {depth: 6}\nthen: {format: gauntlet}")
	check.NoError(t, err)
	long, last := c.Next.Spec, c.Next.Next.Spec
	if long.Name != "short-long" || long.Seed != 2 || long.Note != "why" || *long.SPRT != *c.Spec.SPRT || long.Games != 2 || long.Openings != c.Spec.Openings ||
		long.Engines[0].Limit.Depth != 6 || long.Dir != c.Spec.Dir || long.Engines[1].Build.Hash == "" {
		t.Errorf("the second is %+v", long)
	}
	if last.Name != "short-long-next" || last.Seed != 3 || last.SPRT != nil || last.Games != defaultGames || last.Engines[0].Limit.Depth != 6 || last.Dir != c.Spec.Dir {
		t.Errorf("the third is %+v", last)
	}
	sent := c.Submission()
	check.NoError(t, sent.Check())
	if len(sent.Later()) != 2 || sent.Fingerprint() != c.Spec.Fingerprint() || len(sent.ForWorkers().Needs()) > 0 {
		t.Errorf("it is sent as %+v", sent)
	}
}

func TestAConfigWithEnginesFollowsAsItIs(t *testing.T) {
	c, err := loadChain(t, "a.yaml", two+"games: 2\nseed: 5\nthen: b.yaml", "b.yaml", two)
	check.NoError(t, err)
	alone, err := Load(c.Next.Path, nil, nil)
	check.NoError(t, err)
	check.Equal(t, "the fingerprint", c.Next.Spec.Fingerprint(), alone.Spec.Fingerprint())
}

func TestATuneIsFollowedByItsValuesAgainstThoseAtItsStart(t *testing.T) {
	c, err := loadChain(t, "t.yaml", `format: tune
tune: {params: {offered_corner: {min: 0, max: 100}}}
engines: [{builtin: positional, params: {offered_corner: 5, discs: 1}}]
then: {sprt: {bounds: [0, 5]}, then: {games: 10}}`)
	check.NoError(t, err)
	test := c.Submission().Later()[0]
	test.UseTuned(map[string]float64{"offered_corner": 42})
	for _, next := range []*spec.Tournament{test, test.Later()[0]} {
		if a, b := next.Engines[0], next.Engines[1]; next.Format != spec.Match || a.Name != "tuned" || a.Params["offered_corner"] != "42" || a.Params["discs"] != "1" || b.Params["offered_corner"] != "5" {
			t.Errorf("got %+v", next)
		}
	}
}

func TestMistakesInAChain(t *testing.T) {
	for want, files := range map[string][]string{
		`a.yaml:1:7: the config`:          {"a.yaml", "then: c.yaml\n" + two},
		`did you mean "long.yaml"?`:       {"a.yaml", two + "then: lnog.yaml", "long.yaml", two},
		"b.yaml:1:8: games must be even":  {"a.yaml", two + "then: b.yaml", "b.yaml", "games: 3"},
		"b.yaml:1:7: then leads in a cir": {"a.yaml", two + "then: b.yaml", "b.yaml", "then: a.yaml"},
		"in a circle":                     {"a.yaml", two + "then: ./a.yaml"},
		"a name of its own":               {"a.yaml", two + "then: {name: a}"},
		"both schedule and then":          {"a.yaml", two + "schedule: '@daily'\nthen: {games: 2}"},
		"limit of 10 configs":             {"a.yaml", two + "then: " + strings.Repeat("{then: ", 10) + "{}" + strings.Repeat("}", 10)},
		"then must be text, not a list":   {"a.yaml", two + "then: [b.yaml]"},
		"cannot read the config":          {"a.yaml", two + "then: ."},
	} {
		if _, err := loadChain(t, files...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALongTestBesideTheWorkingTreeChangesNeitherTestsSource(t *testing.T) {
	const short = "format: match\nengines: [{build: make, command: ./engine}, {git: HEAD, build: make, command: ./engine}]\n"
	repo := testrepo.New(t, t.TempDir())
	hash := repo.Commit("Begin", "engine.c", "1")
	repo.Write("engine.c", "2", "short.yaml", short)
	before, err := Load(repo.Path("short.yaml"), nil, nil)
	check.NoError(t, err)
	repo.Write("short.yaml", short+"then: long.yaml", "long.yaml", "games: 1000")
	c, err := Load(repo.Path("short.yaml"), nil, nil)
	check.NoError(t, err)
	check.Equal(t, "the short test", c.Spec.Fingerprint(), before.Spec.Fingerprint())
	if long := c.Next.Spec.Engines; long[0].Files != c.Spec.Engines[0].Files || long[1].Commit.Hash != hash || len(c.Next.Bundles) != 2 {
		t.Errorf("the long test has %+v", long)
	}
}
