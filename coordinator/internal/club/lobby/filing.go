package lobby

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/engine/record"
)

// file gives the club a game that has ended, and a tie's outcome. It does so
// again after a restart, which the club ignores.
func (h *host) file() {
	r, id := h.room, h.room.ID
	if r.Game != nil {
		id = r.Game.ID
	}
	if ended := r.Game != nil && r.Game.End != nil || r.Tie != nil && r.Tie.Outcome != nil; !ended || h.filed == id || time.Now().Before(h.retryAt) {
		return
	}
	fresh := false
	err := h.lobby.consult(func(c *club.Club) (events []club.Event, _ error) {
		if fresh = r.Game != nil && c.Game(id) == nil; fresh {
			events = append(events, club.Event{Played: played(r)})
		}
		if c.Daily().Awaits(r.ID) {
			events = append(events, club.Event{Decided: &club.Decision{Room: r.ID, Lead: r.Tie.Outcome.Lead, Absent: r.Tie.Outcome.Absent}})
		}
		return events, nil
	})
	if h.retryAt = (time.Time{}); err == nil {
		if h.filed = id; r.Game != nil && r.Game.Rated && fresh {
			h.tellOfLadder(id)
		}
	} else if h.retryAt = time.Now().Add(time.Second); h.ctx.Err() == nil {
		h.lobby.Log.Warn("a room's game could not be stored, trying again", "cause", err)
	}
}

func played(r *room.Room) *club.Game {
	g := r.Game
	game := &club.Game{
		ID: g.ID, Rules: r.Rules, Moves: record.FormatTranscript(g.Moves), MoveMS: g.MoveMS,
		Margin: g.End.Margin, Termination: g.End.Termination.String(), Cause: g.End.Cause, Rated: g.Rated,
	}
	for colour, s := range g.Seats {
		game.Names[colour], game.Guests[colour], game.Bots[colour] = s.Name, !s.Member && !s.Bot, s.Bot
	}
	return game
}

func (h *host) tellOfLadder(id string) {
	r, err := read(h.lobby, func(c *club.Club) (club.Record, error) {
		if r := c.Game(id); r != nil {
			return *r, nil
		}
		return club.Record{}, errors.New("the log has lost its tail")
	})
	switch {
	case err != nil: // the ladder's page has it
	case r.Repeats:
		h.room.Counted(false, "This game does not count for the ladder, as its first 30 moves repeat an earlier one.")
	case !r.Rated:
		h.room.Counted(false, "This game does not count for the ladder.")
	default:
		h.room.Counted(true, fmt.Sprintf("On the ladder, %s, and %s.", progress(&r, 0), progress(&r, 1)))
	}
}

func progress(r *club.Record, colour int) string {
	before, after, verb := r.Before[colour], r.After[colour], "stays on"
	if after.Rung < before.Rung {
		verb = "climbs to"
	} else if after.Rung > before.Rung {
		verb = "drops to"
	}
	return fmt.Sprintf("%s %s rung %d (%+d Elo)", r.Names[colour], verb, after.Rung, int(math.Round(after.Elo-before.Elo)))
}
