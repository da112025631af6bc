// Package daily organises the members' daily knockout: it takes entries, starts each
// knockout on time, and opens a room for each pairing. The bracket is club.Knockout.
package daily

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ratelimit"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	maxEntrants = 128
	checkEvery  = 500 * time.Millisecond
)

var (
	// roomSettings has a clock because every round waits for its slowest game.
	roomSettings = room.Settings{Rules: board.Othello, Clock: 5 * time.Minute, Increment: 3 * time.Second, Ladder: true}
	// entryLimit stops a member from filling the log by entering and withdrawing.
	entryLimit = ratelimit.Rule{Name: "a member's entries for the knockout", Burst: 5, Refill: time.Minute}
)

// Organiser runs the daily knockout.
type Organiser struct {
	// Schedule is nil if no new knockout is to be held.
	Schedule *cron.Schedule
	// ShowUp is how long a player has to show up for a round.
	ShowUp time.Duration

	Club    *store.Club
	Limiter *ratelimit.Limiter
	Log     *slog.Logger
	// HasRoom reports whether the room with an ID is open. It is called with the club locked.
	HasRoom func(id string) bool
	// OpenRoom starts to serve a new room.
	OpenRoom func(state room.State, now time.Time)
}

// Enter returns the event that enters a member for the next knockout.
func (o *Organiser) Enter(c *club.Club, member *club.Player) (club.Event, error) {
	switch entrants := c.Entrants(); {
	case slices.Contains(entrants, member.Name):
		return club.Event{}, input.Errorf("you have already signed up for the knockout")
	case o.Schedule == nil:
		return club.Event{}, input.Errorf("this coordinator holds no daily knockout")
	case len(entrants) >= maxEntrants:
		return club.Event{}, input.Errorf("the knockout has its limit of %d players", maxEntrants)
	}
	if err := o.Limiter.Try(entryLimit, member.Name); err != nil {
		return club.Event{}, err
	}
	return club.Event{Entered: member.Name}, nil
}

// Withdraw returns the event that takes a member out of the next knockout.
func Withdraw(c *club.Club, member *club.Player) (club.Event, error) {
	if !slices.Contains(c.Entrants(), member.Name) {
		return club.Event{}, input.Errorf("you have not signed up for the knockout")
	}
	return club.Event{Withdrew: member.Name}, nil
}

// Run starts each knockout when it is due, and keeps a room open for every undecided pairing, until ctx ends.
func (o *Organiser) Run(ctx context.Context) {
	lastLogged := ""
	for retry.Sleep(ctx, checkEvery) == nil {
		err := o.advance(time.Now())
		if err != nil && err.Error() != lastLogged && ctx.Err() == nil {
			lastLogged = err.Error()
			o.Log.Warn("the daily knockout is held up, trying again", "cause", err)
		}
	}
}

// advance opens the rooms that the current round lacks, and starts a knockout if one is due.
func (o *Organiser) advance(now time.Time) error {
	var missing []room.State
	err := o.Club.Update(func(c *club.Club) ([]club.Event, error) {
		missing = o.missingRooms(c, now)
		if o.Schedule != nil {
			if event, due := c.KnockoutDue(*o.Schedule, now); due {
				return []club.Event{event}, nil
			}
		}
		return nil, nil
	})
	for _, state := range missing {
		o.OpenRoom(state, now)
	}
	return err
}

func (o *Organiser) missingRooms(c *club.Club, now time.Time) (states []room.State) {
	k := c.Knockout()
	for _, pairing := range k.Undecided() {
		if o.HasRoom(pairing.Room) {
			continue
		}
		players := c.Players(pairing)
		states = append(states, room.State{
			ID: pairing.Room, Title: fmt.Sprintf("Knockout, round %d: %s and %s", len(k.Rounds), players[0].Name, players[1].Name), Settings: roomSettings,
			Pairing: &room.Pairing{Players: players, Opened: now, Deadline: now.Add(o.ShowUp)},
		})
	}
	return states
}
