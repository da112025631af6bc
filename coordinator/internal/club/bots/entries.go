package bots

import (
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Contests knows the bots that play in contests.
type Contests interface {
	// Opponent finds the bot that a viewer knows by a name, or with no name the viewer's own. The viewer is the
	// holder of a link's secret, or with no secret the public. Anybody may see shown, and nobody key.
	Opponent(contest, secret, name string) (key, shown string, err error)
	// Bot returns a config whose first engine is a version of a bot, or with version 0 the one in play.
	// It fails with an input error if the bot has left the contest.
	Bot(contest, key string, version int) (config *spec.Tournament, found int, err error)
}

// Entry returns what a room needs to play a contest's bot, and the config that the bot plays under.
// The arguments are those of Contests.Opponent.
func (r *Roster) Entry(contest, secret, name string) (*room.Entry, *spec.Tournament, error) {
	key, shown, err := r.contests.Opponent(contest, secret, name)
	if err != nil {
		return nil, nil, err
	}
	entry := &room.Entry{Contest: contest, Key: key, Bot: room.Bot(shown)}
	config, version, err := r.contests.Bot(contest, key, 0)
	entry.Bot.Version = version
	return entry, config, err
}

// entryMatch returns a match whose first engine is a version of an entry, under the name that anybody may see.
func (r *Roster) entryMatch(entry *room.Entry, version int) (*spec.Tournament, int, error) {
	config, version, err := r.contests.Bot(entry.Contest, entry.Key, version)
	if err != nil {
		return nil, 0, hideKey(err, entry)
	}
	bot := config.Engines[0]
	bot.Name, bot.KeepLog = entry.Bot.Name, false
	return matchOf(bot, config), version, nil
}

// hideKey replaces an error of Contests.Bot, which may have the entrant's real name.
func hideKey(err error, entry *room.Entry) error {
	if input.IsError(err) {
		return input.Errorf("%s is no longer in the contest", entry.Bot.Name)
	}
	return fmt.Errorf("%s cannot be found just now", entry.Bot.Name)
}

// publicCause replaces a worker's account of an entry's failure, which may quote the bot's output or its source.
func publicCause(result wire.BotMoveResult) string {
	switch {
	case result.ID == "", result.Cause == "": // the queue's own words, or no failure
		return result.Cause
	case result.Termination == referee.IllegalMove:
		return "it did not answer with a legal move"
	case result.Termination == referee.Time:
		return "it ran out of time"
	case result.Termination == referee.Crash:
		return "it crashed, or passed one of its limits"
	case result.Termination == referee.Resign:
		return "it resigned"
	}
	return "its worker could not run it"
}

// MenuOf is Menu for a room. An entry's room has that bot alone.
func (r *Roster) MenuOf(state *room.State) []string {
	if state.Entry != nil {
		return []string{state.Entry.Bot.Name}
	}
	return r.Menu(state.Rules)
}

// FinderOf returns Find for a room. In an entry's room it finds the version that is now in play.
func (r *Roster) FinderOf(state *room.State) room.FindBot {
	if state.Entry == nil {
		return r.Find
	}
	return func(name string, _ board.Rules) (bot room.Identity, err error) {
		bot = state.Entry.Bot
		if name != bot.Name {
			return bot, input.Errorf("this room's only bot is %s", bot.Name)
		}
		_, bot.Version, err = r.entryMatch(state.Entry, 0)
		return bot, err
	}
}
