package lobby

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// reportGame stores a member's report of a game that was played elsewhere.
func (l *Lobby) reportGame(request api.ClubRequest) (reply api.Reported, err error) {
	_, err = l.updateAsMember(request, func(c *club.Club, member *club.Player) (club.Event, error) {
		event, err := withBody(request, func(report api.NewClaim) (club.Event, error) {
			return c.Report(member, club.Report{Opponent: report.Opponent, Result: report.Result, Another: !report.IfNew}, time.Now())
		})
		reply.Counted = event.Settled != nil
		return event, err
	})
	if same, ok := errors.AsType[club.SameGameError](err); ok {
		return reply, &api.Refusal{Status: http.StatusConflict, Reason: "same-game", Message: same.Error()}
	}
	return reply, err
}

// voidGame stores the admin's ruling that a game does not count, unless the club has it already.
func (l *Lobby) voidGame(id string) error {
	return l.club.Update(func(c *club.Club) ([]club.Event, error) {
		if game := c.Game(id); game == nil {
			return nil, api.NotFound("the ladder has no game %.70q", id)
		} else if game.Void {
			return nil, nil
		}
		return []club.Event{{Voided: id}}, nil
	})
}

// answerClaim stores a member's answer to the claim that a request names.
func (l *Lobby) answerClaim(request api.ClubRequest, answer func(*club.Claim, *club.Player) (club.Event, error)) (api.Done, error) {
	return l.updateAsMember(request, func(c *club.Club, member *club.Player) (club.Event, error) {
		claim, err := findClaim(c, request.ID)
		if err != nil {
			return club.Event{}, err
		}
		return answer(claim, member)
	})
}

// settleClaim stores the admin's ruling on the claim that a request names.
func (l *Lobby) settleClaim(request api.ClubRequest) error {
	return l.club.Update(func(c *club.Club) ([]club.Event, error) {
		claim, err := findClaim(c, request.ID)
		if err != nil {
			return nil, err
		}
		event, err := withBody(request, func(ruling api.Ruling) (club.Event, error) { return claim.Settle(ruling.Result) })
		return []club.Event{event}, err
	})
}

func findClaim(c *club.Club, id string) (*club.Claim, error) {
	number, _ := strconv.Atoi(id) // a malformed ID gives 0, which no claim has
	if claim := c.Claim(number); claim != nil {
		return claim, nil
	}
	return nil, api.NotFound("no report %.20q is open", id)
}
