package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const house = "engines: [{builtin: greedy}]\n"

// course is a contest's config, whose further keys of contest are each on a line of their own.
func course(keys ...string) string {
	return house + "contest:\n  entry: {python: bot.py}\n  " + strings.Join(keys, "\n  ") + "\n"
}

func withEntry(keys string) string { return house + "contest: {entry: {" + keys + "}}\n" }

func TestAContestsDefaults(t *testing.T) {
	c := valid(t, course())
	got, e := c.Spec.Contest, c.Spec.Contest.Entry
	if len(c.Spec.Engines) != 1 || c.Spec.Games != 4 || got.FinalGames != 10 || got.Table != "names" || !got.Closes.IsZero() || got.TimeZone == "" {
		t.Errorf("got %+v with %+v", c.Spec, got)
	}
	if !e.Sandbox || !e.KeepLog || e.Name != "" || e.Files != "" || e.Python != "bot.py" || e.Limit.MoveTime != time.Second {
		t.Errorf("the entry is %+v", e)
	}
	if !slices.Contains(c.Spec.Needs(), "contest") {
		t.Errorf("it needs only %v", c.Spec.Needs())
	}
	pool := valid(t, "format: adaptive\n"+course()).Spec
	if pool.Adaptive.Budget != 100 || pool.Contest.FinalGames != 200 || pool.Check() != nil {
		t.Errorf("the pool has %+v and %+v: %v", pool.Adaptive, pool.Contest, pool.Check())
	}
}

func TestAnEntryAlwaysHasATimeLimit(t *testing.T) {
	for text, want := range map[string]spec.Limit{
		"limit: {depth: 3}\n" + course():                {Depth: 3, MoveTime: time.Second, Grace: spec.DefaultGrace},
		"limit: {move_time: 20ms}\n" + course():         {MoveTime: 20 * time.Millisecond, Grace: spec.DefaultGrace},
		withEntry("python: bot.py, limit: {clock: 5m}"): {Clock: 5 * time.Minute, Grace: spec.DefaultGrace},
	} {
		if got := valid(t, text).Spec; got.Contest.Entry.Limit != want || got.Timeouts.Move <= want.Clock {
			t.Errorf("%s has %+v under %+v", text, got.Contest.Entry.Limit, got.Timeouts)
		}
	}
}

func TestMarksReadAlikeInEveryForm(t *testing.T) {
	want := []spec.Mark{{Beats: "level 3", Percent: 60, Games: 100, Points: 20}, {Top: 3, Points: 2.5}, {Works: true, Points: 1}}
	for _, marks := range []string{
		"\n    - beats level 3 in 60% of games: 20 points\n    - top 3: 2.5 points\n    - works: 1 point",
		"\n    beats level 3 in 60% of games: 20\n    top 3: 2,5 pts\n    works: 1",
		`["Beats  Level3 in at least 60 % of the 100 games : 20 marks", "finishes in the top 3: 2.5", "has a working entry: 1 point"]`,
		"[{beats: level 3, percent: 60%, points: 20}, {top: 3, points: 2.5}, {works: true, points: 1}]",
	} {
		got := valid(t, course("marks: "+marks)).Spec
		if !slices.Equal(got.Contest.Marks, want) {
			t.Errorf("%s\ngives %+v", marks, got.Contest.Marks)
		}
		written := valid(t, "engines: [{builtin: greedy}, {builtin: search, level: 3}]").Spec
		if !reflect.DeepEqual(got.Engines, written.Engines) {
			t.Errorf("the house is %+v", got.Engines)
		}
	}
	if got := want[0].String(); got != markExample {
		t.Errorf("the mark reads %q", got)
	}
	got := valid(t, "engines: [{name: easy, builtin: search, level: 2}]\ncontest: {entry: {python: bot.py}, marks: "+
		"[beats level 2 in 50% of games: 1, beats easy in 90% of 40 games: 2]}").Spec
	if !slices.Equal(got.Contest.Opponents(), []spec.Opponent{{Name: "easy", Games: 40}}) || len(got.Engines) != 1 || got.FinalGames(3) != 6*10+3*40 {
		t.Errorf("got %+v against %+v, in %d games", got.Contest.Marks, got.Engines, got.FinalGames(3))
	}
}

func TestClosesAndItsZone(t *testing.T) {
	t.Setenv("TZ", "Asia/Tokyo")
	for keys, zone := range map[string]string{
		"closes: 2027-03-01 17:00 Europe/Paris":                      "Europe/Paris",
		"closes: 2027-03-01 17:00:00\n  time_zone: Europe/Paris":     "Europe/Paris",
		"closes: 2027-03-01T16:00:00Z\n  time_zone: America/Toronto": "America/Toronto",
		"closes: 2027-03-01T17:00:00+01:00":                          "+01:00",
		"closes: 2027-03-02T01:00:00+09:00":                          "Asia/Tokyo",
		"closes: 2027-03-02 01:00":                                   "Asia/Tokyo",
		"closes: 2027-03-01 16:00 UTC":                               "UTC",
	} {
		c := valid(t, course(keys)).Spec.Contest
		if c.Closes.Format(time.RFC3339) != "2027-03-01T16:00:00Z" || c.TimeZone != zone {
			t.Errorf("%s gives %v in %s", keys, c.Closes, c.TimeZone)
		}
	}
}

func TestAContestsMistakesHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		house + "contest: {}":                                       "2:10: a contest needs to know how to run",
		house + "contest: true":                                     "2:10: contest must be a set of keys",
		house + "contest: {entry: bot.py}":                          "2:18: entry must have an engine's keys",
		"engines: []\ncontest: {entry: {python: a}}":                "1:10: a contest needs an engine",
		withEntry(""):                                               "2:18: the entry has nothing to play with",
		withEntry("pyhton: bot.py"):                                 `did you mean "python"`,
		withEntry("builtin: greedy"):                                "2:28: an entry has no builtin",
		withEntry("python: a, wrapper: env"):                        "2:39: an entry has no wrapper",
		withEntry("python: a, sandbox: false"):                      "always sandboxed",
		withEntry("python: ../bot.py"):                              "not among the files that an entrant hands in",
		withEntry("python: a, files: [bot.py]"):                     "an entry's files are the host's own",
		"rules: reversi\n" + withEntry("command: ./a"):              "cannot start from the empty board",
		"format: swiss\n" + course():                                "1:9: a contest cannot be a swiss",
		"schedule: '@daily'\n" + course():                           "1:11: a contest has no schedule",
		"then: a.yaml\n" + course():                                 "1:7: a contest has no then",
		"sprt: {bounds: [0, 5]}\n" + course():                       "1:7: a contest has no sprt",
		"games: 2002\n" + course():                                  "1:8: 2002 games are more than the limit",
		two + "then: {contest: {entry: {python: a}}}":               "then cannot lead to a contest",
		course("final_games: 3"):                                    "4:16: final_games must be even",
		course("closes: 2027-03-28 02:30 Europe/Paris"):             "4:11: closes: 2027-03-28 02:30 does not exist",
		course("time_zone: Paris"):                                  "4:14: \"Paris\" is not a time zone",
		course("starter: nowhere"):                                  "4:12: the starter",
		course("marks: [beats gredy in 60% of games: 1]"):           `4:11: no engine is named "gredy"; did you mean "greedy"?`,
		course("marks: [beats mcts in 60% of games: 1]"):            `add "- builtin: mcts" to engines`,
		course("marks: [beats level 13 in 60% of games: 1]"):        "there is no level 13",
		course("marks: [beats greedy in 160% of games: 1]"):         "percent is 160",
		course("marks: [beats greedy: 1]"):                          "is no rule for a mark",
		course("marks: [works]"):                                    "a rule, a colon and its points",
		course("marks: [works: many]"):                              "points must be a number",
		course("marks: [works: 1, works: 2]"):                       "two marks have the rule",
		course("marks: [{beats: greedy, points: 1}]"):               "add percent",
		course("marks: [{top: 1, works: true, points: 1}]"):         "exactly one of",
		course("marks: [{beats: greedy, percent: 0.6, points: 1}]"): "from 1 to 100",
		course("marks: [beats greedy in 5% of 10 games: 1, beats greedy in 9% of 20 games: 1]"): "rest on the same games",
		"rules: anti-othello\n" + course("marks: [beats level 1 in 60% of games: 1]"):           "5:11: engine \"level 1\" has a level",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), "stdin:") != 1 {
			t.Errorf("%s\ngives %v, want only %q", text, err, want)
		}
	}
	if _, err := LoadAdditions("-", strings.NewReader(course()), nil); err == nil || !strings.Contains(err.Error(), "cannot be watched or added") {
		t.Errorf("adding a contest gives %v", err)
	}
}

func TestTheHostsFilesAndTheStarterTravel(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"kit/Makefile": "all:", "kit/lib/board.h": "//", "start/bot.cpp": "int main(){}",
		"course.yaml": house + "contest: {starter: start, entry: {command: ./bot, protocol: jsonl, build: make, dir: kit, files: [.]}}",
	} {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Load(filepath.Join(dir, "course.yaml"), nil, nil)
	if err != nil || len(c.Warnings) > 0 || c.Spec.Check() != nil {
		t.Fatal(err, c)
	}
	var paths []string
	for _, list := range c.Spec.FileLists() {
		for _, f := range c.Bundles[list] {
			if _, err := os.Stat(c.Sources[f.Hash]); err == nil {
				paths = append(paths, f.Path)
			}
		}
	}
	if want := []string{"Makefile", "lib/board.h", "bot.cpp"}; !slices.Equal(paths, want) {
		t.Errorf("got %v, want %v", paths, want)
	}
	if _, err := Load(c.Path, nil, []string{"contest.entry.dir=."}); err == nil || !strings.Contains(err.Error(), "include the config itself") {
		t.Errorf("giving entries the host's whole folder gives %v", err)
	}
}

func TestAContestIsCheckedStoredAndDescribed(t *testing.T) {
	for _, text := range []string{
		course("closes: '2027-10-31 02:30:00 +01:00'", "time_zone: Europe/Paris", "table: aliases", "instructions: \"a\\nb\"",
			"marks: [beats level 3 in 62.5% of 20 games: 20 points, top 1: 0, {works: true, points: 1}]"),
		"format: adaptive\n" + withEntry("command: ./bot, protocol: columbia"),
		withEntry("command: ./bot, build: make, protocol: jsonl, threads: 2, memory: 1GiB"),
		withEntry("command: [java, Bot.java]"),
		withEntry("wasm: out/bot.wasm"),
	} {
		want := valid(t, text).Spec
		var stored spec.Tournament
		data, _ := json.Marshal(want)
		if err := cmp.Or(json.Unmarshal(data, &stored), stored.Check(), schemaAccepts(t, text)); err != nil || stored.Fingerprint() != want.Fingerprint() {
			t.Errorf("%s\nis stored as %s: %v", text, data, err)
		}
		described, _ := Describe(&want)
		if got, err := Load("-", bytes.NewReader(described), nil); err != nil || got.Spec.Fingerprint() != want.Fingerprint() {
			t.Errorf("%s\nbecomes another contest (%v):\n%s", text, err, described)
		}
	}
	for _, text := range []string{"format: swiss\n" + course(), "schedule: '@daily'\n" + course(), withEntry("builtin: greedy"), course("marks: [{top: 1}]")} {
		if schemaAccepts(t, text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}

func TestAContestThatNoConfigGivesIsRefused(t *testing.T) {
	for name, change := range map[string]func(t *spec.Tournament, c *spec.Contest){
		"no sandbox":     func(_ *spec.Tournament, c *spec.Contest) { c.Entry.Sandbox = false },
		"a wrapper":      func(_ *spec.Tournament, c *spec.Contest) { c.Entry.Wrapper = []string{"env"} },
		"two kinds":      func(_ *spec.Tournament, c *spec.Contest) { c.Entry.Command = []string{"x"} },
		"no final":       func(_ *spec.Tournament, c *spec.Contest) { c.FinalGames = 0 },
		"no table":       func(_ *spec.Tournament, c *spec.Contest) { c.Table = "" },
		"no zone":        func(_ *spec.Tournament, c *spec.Contest) { c.TimeZone = "Mars/Olympus" },
		"no opponent":    func(_ *spec.Tournament, c *spec.Contest) { c.Marks = []spec.Mark{{Beats: "x", Percent: 50, Games: 2}} },
		"an empty mark":  func(_ *spec.Tournament, c *spec.Contest) { c.Marks = []spec.Mark{{Points: 1}} },
		"no house":       func(t *spec.Tournament, _ *spec.Contest) { t.Engines = nil },
		"another format": func(t *spec.Tournament, _ *spec.Contest) { t.Format = spec.Knockout },
		"odd games":      func(t *spec.Tournament, _ *spec.Contest) { t.Games = 3 },
	} {
		s := valid(t, course()).Spec
		change(&s, s.Contest)
		if s.Check() == nil {
			t.Errorf("a contest with %s passes", name)
		}
	}
}
