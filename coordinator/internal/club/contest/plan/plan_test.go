package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const course = `name: course
engines: [{builtin: greedy}]
contest:
  entry: {python: bot.py}
  marks: [beats level 3 in 60% of 20 games: 20, beats level 3 in 80% of games: 5, beats greedy in 50% of 4 games: 1, top 3: 1]
`

func load(t *testing.T, sets ...string) *config.Config {
	t.Helper()
	c, err := config.Load("-", strings.NewReader(course), sets)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func entries(names ...string) (list []Entry) {
	for _, name := range names {
		list = append(list, Entry{name, "alias of " + name, bundle.Hash([]byte(name))})
	}
	return list
}

func final(t *testing.T, c *config.Config, list []Entry, secret string) []*spec.Tournament {
	t.Helper()
	openings, book, err := FinalOpenings(t.Context(), &c.Spec, secret, c.Book)
	if err != nil || bundle.Hash(book) != openings.Book {
		t.Fatal(err, openings)
	}
	return Final(&c.Spec, list, secret, openings)
}

func pairingKeys(t *spec.Tournament) map[spec.Key]string {
	keys := map[spec.Key]string{}
	for i, a := range t.Engines {
		for _, b := range t.Engines[:i] {
			keys[t.Conditions().Key(a.Identity(), b.Identity())] = b.Name + "-" + a.Name
		}
	}
	return keys
}

func TestANewVersionReplaysOnlyItsOwnGames(t *testing.T) {
	before := pairingKeys(Standings(&load(t).Spec, entries("ann", "bo", "cy")))
	list := entries("cy", "bo", "ann")
	list[1].Files = bundle.Hash(nil)
	changed := load(t, "contest.instructions=Good luck", "contest.closes=2027-03-01", "contest.table=hidden", "games=8")
	var replayed []string
	for key, pairing := range pairingKeys(Standings(&changed.Spec, list)) {
		if before[key] == "" {
			replayed = append(replayed, pairing)
		}
	}
	slices.Sort(replayed)
	if want := []string{"ann-bo", "bo-cy", "greedy-bo", "level 3-bo"}; !slices.Equal(replayed, want) {
		t.Errorf("%v are played again, want %v", replayed, want)
	}
}

func TestTheFinalFollowsTheSecret(t *testing.T) {
	c := load(t)
	all, again, other := final(t, c, entries("ann", "bo"), "a"), final(t, c, entries("bo", "ann"), "a"), final(t, c, entries("ann", "bo"), "b")
	var got, names []string
	for i, s := range all {
		got, names = append(got, fmt.Sprint(s.Format, " ", s.Games, " ", s.Engines[0].Name, " ", len(s.Engines))), append(names, s.Name)
		if s.Fingerprint() != again[i].Fingerprint() || s.Openings.Book == other[i].Openings.Book || s.Seed == other[i].Seed {
			t.Errorf("the secret does not decide %s", s.Name)
		}
		if s.Openings != all[0].Openings || s.Openings.Shared == 0 || s.Openings.Default || s.OpeningCount != 10 {
			t.Errorf("%s has %d openings of %+v", s.Name, s.OpeningCount, s.Openings)
		}
	}
	if want := []string{"round-robin 10 greedy 4", "gauntlet 20 level 3 3", "gauntlet 4 greedy 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []string{"course.final", "course.level 3.marks", "course.greedy.marks"}; !slices.Equal(names, want) || !slices.Equal(Names(&c.Spec)[1:], want) {
		t.Errorf("the names are %q and %q", names, Names(&c.Spec))
	}
	alone := load(t, "contest.marks=[]")
	if Standings(&alone.Spec, nil) != nil || final(t, alone, nil, "a") != nil {
		t.Error("one engine has a tournament")
	}
}

func TestTheLargestContestsFitAMessage(t *testing.T) {
	for _, sets := range [][]string{
		nil, {"format=adaptive"}, {"rules=reversi"}, {"contest.entry={command: ./bot, build: make, protocol: botzone}"},
		{"contest.instructions=" + strings.Repeat("語", spec.MaxInstructionsLength)},
	} {
		c := load(t, sets...)
		var names []string
		for i := range c.Spec.MaxEntrants() {
			names = append(names, fmt.Sprintf("%s%04d", strings.Repeat("&", spec.MaxNameLength-4), i))
		}
		t.Logf("%.50s: %d entrants", fmt.Sprint(sets), len(names))
		if err := CheckEntrants(&c.Spec, names); err != nil || len(names) < 300 || CheckEntrants(&c.Spec, append(names, "one more")) == nil {
			t.Errorf("%.50s: %d entrants: %v", fmt.Sprint(sets), len(names), err)
		}
		list := entries(names...)
		for _, s := range append(final(t, c, list, "a"), Standings(&c.Spec, list), Check(&c.Spec, list[0])) {
			data, err := json.Marshal(s)
			if err = cmp.Or(err, s.Check()); err != nil || len(data) > spec.MaxSize || s.OfContest != "course" || s.Contest != nil {
				t.Errorf("%.50s: %s has %d bytes: %v", fmt.Sprint(sets), s.Name, len(data), err)
			}
		}
	}
	if CheckEntrants(&load(t).Spec, []string{"ann", "level 3"}) == nil {
		t.Error("an entrant may have the name of the house's engine")
	}
}

func TestTheHostsFilesComeFirst(t *testing.T) {
	list := func(size int64, paths ...string) (b bundle.Bundle) {
		for _, path := range paths {
			b = append(b, bundle.File{Path: path, Hash: bundle.Hash(nil), Size: size})
		}
		return b
	}
	merged, err := Files(list(1, "Makefile", "bot.cpp", "kit", "lib/mine.h", "run/x"), list(2, "Makefile", "kit/a.h", "lib/board.h", "run"))
	var got []string
	for _, f := range merged {
		got = append(got, fmt.Sprint(f.Path, " ", f.Size))
	}
	if want := []string{"Makefile 2", "bot.cpp 1", "kit/a.h 2", "lib/board.h 2", "lib/mine.h 1", "run 2"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestEntrantsAreToldWhatToHandIn(t *testing.T) {
	for entry, wants := range map[string][]string{
		"{command: ./bot, build: g++ -o bot bot.cpp}":                  {"512 MiB of memory", "256 MiB to disk", "128 processes", "print 4 MiB", "build may take 10 minutes."},
		"{python: 'bot.py:Player'}":                                    {"Hand in bot.py,", "its Player", "A move may take 1 second.", "30 seconds to start."},
		"{command: ./bot, protocol: jsonl, limit: {move_time: 250ms}}": {"take 0.25 seconds.", "reads its first turn, which gets 2 seconds extra."},
		"{command: ./bot, protocol: gtp, build: make KEY=hunter2, env: {KEY: hunter2}, limit: {clock: 1m}}": {
			"speaks GTP", `started with "./bot"`, `built with "make KEY=[hidden]"`, "game may take 1 minute.", "Its build may take",
		},
	} {
		s := &load(t, "contest.entry="+entry).Spec
		for _, want := range wants {
			if got := HandIn(s) + strings.Join(Limits(s), " "); !strings.Contains(got, want) {
				t.Errorf("%q lacks %q", got, want)
			}
		}
	}
}
