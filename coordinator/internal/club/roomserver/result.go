package roomserver

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// resultPending reports whether the room has a result that the club has failed to store.
func (s *Server) resultPending() bool { return !s.retryRecordAt.IsZero() }

// recordResult stores a finished game, and the outcome of a knockout pairing, in the club.
// After a restart it runs again for the same result, and skips what the club already has.
// Any reader sees the club's games, so those against a contest's bot are left out.
func (s *Server) recordResult() {
	r, id := s.room, s.room.ID // a pairing can be decided without a game
	if r.Game != nil {
		id = r.Game.ID
	}
	if !r.HasResult() || r.Entry != nil || s.recordedID == id || time.Now().Before(s.retryRecordAt) {
		return
	}
	newGame := false
	err := s.services.Club.Update(func(c *club.Club) (events []club.Event, _ error) {
		newGame = r.Game != nil && c.Game(id) == nil
		if newGame {
			events = append(events, club.Event{Played: finishedGame(c, r)})
		}
		if c.Knockout().Awaits(r.ID) {
			events = append(events, club.Event{Decided: &club.Decision{Room: r.ID, Outcome: *r.Pairing.Outcome}})
		}
		return events, nil
	})
	if err != nil {
		s.retryRecordAt = time.Now().Add(time.Second)
		if !s.Stopping() {
			s.services.Log.Warn("a room's game could not be stored, trying again", "cause", err)
		}
		return
	}
	s.recordedID, s.retryRecordAt = id, time.Time{}
	if newGame && r.Game.Rated {
		s.announceLadderChange(id)
	}
}

func finishedGame(c *club.Club, r *room.Room) *club.Game {
	g := r.Game
	game := &club.Game{
		ID: g.ID, Rules: r.Rules, Moves: record.FormatTranscript(g.Moves), MoveMS: g.MoveMS,
		Margin: g.End.Margin, Termination: g.End.Termination.String(), Cause: g.End.Cause, Rated: g.Rated,
	}
	for colour, seat := range g.Seats {
		game.Names[colour], _ = c.Current(seat.Identity)
		game.Guests[colour], game.Bots[colour] = !seat.Member && !seat.Bot, seat.Bot
	}
	return game
}

// announceLadderChange tells the room what a game changed on the ladder, or that the game did not count.
func (s *Server) announceLadderChange(gameID string) {
	game, err := store.Read(s.services.Club, func(c *club.Club) (club.GameRecord, error) {
		if game := c.Game(gameID); game != nil {
			return *game, nil
		}
		return club.GameRecord{}, errors.New("the log has lost its tail")
	})
	switch {
	case err != nil: // only the announcement is lost; the ladder's page shows the change
	case game.Repeated:
		s.room.SetRated(false, "This game does not count for the ladder, as its first 30 moves repeat an earlier one.")
	case !game.Rated:
		s.room.SetRated(false, "This game does not count for the ladder.")
	default:
		s.room.SetRated(true, fmt.Sprintf("On the ladder, %s, and %s.", describeChange(&game, board.Black), describeChange(&game, board.White)))
	}
}

func describeChange(game *club.GameRecord, colour board.Colour) string {
	before, after, verb := game.Before[colour], game.After[colour], "stays on"
	if after.Rung < before.Rung {
		verb = "climbs to"
	} else if after.Rung > before.Rung {
		verb = "drops to"
	}
	return fmt.Sprintf("%s %s rung %d (%+d Elo)", game.Names[colour], verb, after.Rung, int(math.Round(after.Elo-before.Elo)))
}
