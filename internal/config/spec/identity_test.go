package spec

import (
	"testing"
	"time"
)

func example() Tournament {
	return Tournament{
		Name: "t", Format: Match, Rules: "othello", Games: 2, Seed: 1, Openings: Openings{Random: 8},
		Timeouts: Timeouts{Start: time.Second, Move: time.Second},
		Engines: []Engine{
			{Name: "a", Builtin: "search", Version: 1, Limit: Limit{Depth: 4}},
			{Name: "b", Protocol: "gtp", Command: []string{"x", "net"}, Build: Build{Hash: "00", Files: []int{1}}},
		},
	}
}

func key(t Tournament) Key {
	return t.Conditions().Key(t.Engines[0].Identity(), t.Engines[1].Identity())
}

// If one of these changes, users' stored games no longer count for their configs.
func TestHashesAreStable(t *testing.T) {
	if got, want := key(example()).GameID(3, 1), "f492d6d61c91bf1c-3b"; got != want {
		t.Errorf("the game id is %s, want %s", got, want)
	}
	if got, want := example().Fingerprint(), "4c96ebe7a491ce9dfe1fbe81910bf5b6"; got != want {
		t.Errorf("the fingerprint is %s, want %s", got, want)
	}
	if got, want := key(example()).Seed(3, 1), uint64(599727097970887421); got != want {
		t.Errorf("the seed is %d, want %d", got, want)
	}
}

func TestWhatAKeyDependsOn(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*Tournament)
		sameKey bool
	}{
		"order":    {func(t *Tournament) { t.Engines[0], t.Engines[1] = t.Engines[1], t.Engines[0] }, true},
		"games":    {func(t *Tournament) { t.Games = 4 }, true},
		"format":   {func(t *Tournament) { t.Format = RoundRobin }, true},
		"timeouts": {func(t *Tournament) { t.Timeouts.Move++ }, true},
		"default":  {func(t *Tournament) { t.Openings.Default = true }, true},
		"rules":    {func(t *Tournament) { t.Rules = "reversi" }, false},
		"seed":     {func(t *Tournament) { t.Seed++ }, false},
		"openings": {func(t *Tournament) { t.Openings.Random++ }, false},
		"shared":   {(*Tournament).ShareOpenings, false},
		"name":     {func(t *Tournament) { t.Engines[0].Name = "c" }, false},
		"limit":    {func(t *Tournament) { t.Engines[0].Limit.Depth++ }, false},
		"version":  {func(t *Tournament) { t.Engines[0].Version++ }, false},
		"argument": {func(t *Tournament) { t.Engines[1].Command[1] = "other" }, false},
		"build":    {func(t *Tournament) { t.Engines[1].Build.Hash = "01" }, false},
	} {
		changed := example()
		c.change(&changed)
		if (key(changed) == key(example())) != c.sameKey || changed.Fingerprint() == example().Fingerprint() {
			t.Errorf("%s: want a new run, with the same key: %v", name, c.sameKey)
		}
	}
	moved := example()
	moved.Dir = "elsewhere"
	if moved.Fingerprint() != example().Fingerprint() {
		t.Error("moving a config made a new run")
	}
}

func TestOnlyAChoiceLeftToOutflankIsKept(t *testing.T) {
	old, current := Openings{Book: "1", Name: "own", Version: 1}, Openings{Book: "2", Name: "own", Version: 2}
	byDefault := func(o Openings) Openings { o.Default = true; return o }
	for _, c := range [][3]Openings{
		{byDefault(old), byDefault(current), byDefault(old)}, {old, current, old}, {old, byDefault(current), byDefault(old)},
		{{Random: 8, Default: true}, current, current}, {{Random: 8}, byDefault(current), byDefault(current)}, {byDefault(old), {Book: "3"}, {Book: "3"}},
		{{Book: "1", Default: true}, {Book: "2", Default: true, Shared: 5}, {Book: "1", Default: true, Shared: 5}},
		{{Book: "1", Default: true, Shared: 5}, {Book: "2", Default: true}, {Book: "1", Default: true}},
	} {
		now := Tournament{Openings: c[1]}
		if changed := now.KeepOpenings(&Tournament{Openings: c[0]}); now.Openings != c[2] || changed != (c[1] != c[2]) {
			t.Errorf("after %+v, %+v became %+v", c[0], c[1], now.Openings)
		}
	}
}

func TestEachScheduledRunSharesItsOwnOrderOfOpenings(t *testing.T) {
	config := example()
	config.ShareOpenings()
	first := config.ScheduledAt(time.Unix(60, 0))
	second := first.ScheduledAt(time.Unix(120, 0))
	if orders := map[Key]bool{0: true, config.Openings.Shared: true, first.Openings.Shared: true, second.Openings.Shared: true}; len(orders) != 4 {
		t.Errorf("the orders are %v", orders)
	}
	if second.AsSubmitted().Fingerprint() != config.Fingerprint() {
		t.Error("the config no longer finds its scheduled run")
	}
}
