// Package room is the pure logic of a room where people play: who is in the
// room, its game and its chat. The caller passes in the time and a source of
// randomness, and collects what has to be stored or sent with TakeChanges.
package room

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Settings are chosen when a room is opened.
type Settings struct {
	Rules board.Rules `json:"rules"`
	// Clock is each person's time for a whole game, or 0 for no clock.
	Clock     time.Duration `json:"clock,omitempty"`
	Increment time.Duration `json:"increment,omitempty"`
	// Ladder makes a game rated if each seat holds a member or a bot.
	Ladder bool `json:"ladder,omitempty"`
}

// State is the part of a room that survives a restart. It is stored as JSON.
type State struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Settings
	Moderator Identity `json:"moderator,omitzero"`
	// Muted and Removed hold the IDs of the people whom a moderator has muted or removed, and of their browsers.
	Muted   []string `json:"muted,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Games counts the games begun in this room, and Game is the latest, or nil.
	Games int   `json:"games"`
	Game  *Game `json:"game,omitempty"`
	// Pairing is set only in a room of the daily knockout.
	Pairing *Pairing `json:"tie,omitempty"`
	// Entry is set only in a room against a contest's bot.
	Entry *Entry `json:"entry,omitempty"`
}

// Room is a State together with the people who are connected and their chat.
// It is not safe for concurrent use.
type Room struct {
	State
	random     *rand.Rand
	people     []*person // in order of arrival
	emptySince time.Time
	lastTick   time.Time
	chat       chat
	// speakers holds, by person's ID, when each current speaker's voice was last relayed.
	speakers map[string]time.Time
	changes  Changes
}

// Changes lists what has happened in a room since the last call of TakeChanges.
type Changes struct {
	// State is true if the room's State must be stored again.
	State bool
	// Table, People and Listing are true if the views of those names must be sent again.
	Table, People, Listing bool
	// Lines are the new chat messages.
	Lines []Line
	// Removed holds the IDs of the people whom the moderator has just removed.
	Removed []string
}

// New makes a room from a new or a stored state. Places are kept for the
// moderator and the players until they connect, and no clock is charged for the
// time that the coordinator was down.
func New(state State, random *rand.Rand, now time.Time) *Room {
	r := &Room{State: state, random: random, emptySince: now, lastTick: now, chat: chat{lastID: now.UnixMicro()}}
	backBy := now.Add(restartGrace + ReconnectGrace)
	expected := []Identity{state.Moderator}
	if r.playing() {
		g := r.Game
		expected = append(expected, g.Seats[0].Identity, g.Seats[1].Identity)
		g.turnBegan, g.opponentWaitingSince = now, now
		if !g.Seats[g.Position.Turn].Bot {
			g.turnBegan = backBy // resumeClock brings this forward if the mover returns sooner
		}
	}
	for _, who := range expected {
		if who.ID != "" && !who.Bot && r.find(who.ID) == nil && !slices.Contains(r.Removed, who.ID) {
			r.add(who).awaySince = now.Add(restartGrace)
		}
	}
	if p := r.Pairing; p != nil && p.Deadline.Before(backBy) && p.Opened.Before(now) {
		p.Deadline = backBy
	}
	return r
}

// TakeChanges returns what has happened since the previous call.
func (r *Room) TakeChanges() Changes {
	changes := r.changes
	r.changes = Changes{}
	return changes
}

// Tick applies everything that depends on time passing: giving up the places of
// people who have stayed away, replacing the moderator, and the game's clocks.
func (r *Room) Tick(now time.Time) {
	r.lastTick = now
	for _, p := range slices.Clone(r.people) {
		if !p.connected() && now.Sub(p.awaySince) >= ReconnectGrace {
			r.announce("%s has left.", p.Name)
			r.freePlace(p)
		}
	}
	if r.Pairing != nil {
		r.tickPairing(now)
	} else if r.find(r.Moderator.ID) == nil {
		r.replaceModerator()
	}
	if r.awaitsAgreement() {
		r.tickRematch(now)
	} else if r.playing() {
		r.tickGame(now)
	}
}

// Unfinished reports whether a game is in progress or a knockout pairing is undecided.
func (r *Room) Unfinished() bool {
	return r.playing() || r.Pairing != nil && r.Pairing.Outcome == nil
}

// HasResult reports whether the latest game has been won or drawn, or the knockout pairing is decided.
func (r *Room) HasResult() bool {
	return r.Game != nil && r.Game.End != nil && !r.Game.End.CalledOff || r.Pairing != nil && r.Pairing.Outcome != nil
}
