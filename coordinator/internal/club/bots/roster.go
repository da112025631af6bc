// Package bots lists the engines that can take a seat in a room, and gets their
// moves: from a worker, or in this process for a built-in that no worker takes.
package bots

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// builtinTimeout is how long a built-in may take to start, and to make a move.
const builtinTimeout = 30 * time.Second

// Roster is the bots that can take a seat. It is safe for concurrent use.
type Roster struct {
	menu   []string
	levels []string
	// matches holds, by club.NameKey, a match whose first engine is the bot. Workers
	// accept an engine only as a part of a tournament.
	matches map[string]*spec.Tournament
	// contests has more bots, each of which plays only in the rooms that were opened against it.
	contests Contests
}

// NewRoster lists the built-in levels, the other built-ins, and then the engines of the admin's
// config, which may be nil. An engine of the config replaces a built-in of the same name.
func NewRoster(config *spec.Tournament, contests Contests) *Roster {
	r := &Roster{matches: map[string]*spec.Tournament{}, contests: contests}
	defaults := &spec.Tournament{Timeouts: spec.Timeouts{Start: builtinTimeout, Move: builtinTimeout}}
	for level := 1; level <= engine.Levels; level++ {
		b, _ := engine.Level(level)
		r.add(builtinSpec(b, fmt.Sprint("Level ", level), level), defaults)
	}
	r.levels = slices.Clone(r.menu)
	slices.Reverse(r.levels)
	level, _ := engine.Level(1)
	for _, b := range engine.Builtins() {
		if b.Name != level.Name {
			r.add(builtinSpec(b, b.Name, 0), defaults)
		}
	}
	if config != nil {
		for _, e := range config.Engines {
			r.add(e, config)
		}
	}
	return r
}

func builtinSpec(b engine.Builtin, name string, level int) spec.Engine {
	return spec.Engine{Name: name, Builtin: b.Name, Version: b.Version, Level: level, Limit: spec.BuiltinLimit(b, spec.Limit{})}
}

// add lists a bot, with the timeouts and the directory of the given config.
func (r *Roster) add(bot spec.Engine, config *spec.Tournament) {
	if !r.Has(bot.Name) {
		r.menu = append(r.menu, bot.Name)
	}
	r.matches[club.NameKey(bot.Name)] = matchOf(bot, config)
}

func matchOf(bot spec.Engine, config *spec.Tournament) *spec.Tournament {
	// A match needs a second engine with another name, though that engine never plays.
	greedy, _ := engine.Lookup("greedy")
	return &spec.Tournament{
		Name: "room", Format: spec.Match, Games: 2, Timeouts: config.Timeouts, Circumstances: spec.Circumstances{Dir: config.Dir},
		Engines: []spec.Engine{bot, builtinSpec(greedy, bot.Name+" ", 0)},
	}
}

func (r *Roster) match(name string) *spec.Tournament { return r.matches[club.NameKey(name)] }

// matchFor returns the match of the bot whose turn it is. Only that of an entry can fail to be found.
func (r *Roster) matchFor(turn room.BotTurn) (*spec.Tournament, error) {
	if turn.Entry == nil {
		return r.match(turn.Bot), nil
	}
	match, _, err := r.entryMatch(turn.Entry, turn.Version)
	return match, err
}

// Has reports whether a bot has the given name, ignoring case and spacing.
func (r *Roster) Has(name string) bool { return r.match(name) != nil }

// Levels names the built-in levels, strongest first.
func (r *Roster) Levels() []string { return r.levels }

// Find returns the identity of the named bot, or fails if no such bot can play under the rules.
func (r *Roster) Find(name string, rules board.Rules) (room.Identity, error) {
	match := r.match(name)
	if match == nil {
		return room.Identity{}, input.Errorf("there is no bot %.70q", name)
	}
	bot := &match.Engines[0]
	if bot.CheckOpenings(&spec.Tournament{Rules: rules}, 0) != nil {
		return room.Identity{}, input.Errorf("the bot %s cannot play from the empty board of reversi", bot.Name)
	}
	return room.Bot(bot.Name), nil
}

// Menu names the bots that can play under the rules, in the order in which a room offers them.
func (r *Roster) Menu(rules board.Rules) []string {
	return slices.DeleteFunc(slices.Clone(r.menu), func(name string) bool {
		_, err := r.Find(name, rules)
		return err != nil
	})
}
