package club

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/input"
)

// sameGameWithin is how long after a game has counted that a report of the same result may be about that game.
const sameGameWithin = 24 * time.Hour

// Report is what a member says of a game that was played elsewhere.
type Report struct {
	Opponent string
	Result   string
	// Another says that the game is none of those that the club knows of.
	Another bool
}

// SameGameError refuses a report that seems to be about a game that the club knows of. Report.Another overrules it.
type SameGameError string

func (e SameGameError) Error() string { return string(e) }

// Report checks a member's report of a game. If the opponent has reported the same, it returns the event that
// confirms their claim, and otherwise the event that opens one.
func (c *Club) Report(by *Player, report Report, now time.Time) (Event, error) {
	against := c.Find(report.Opponent)
	margin, known := marginOfResult[report.Result]
	if against == nil || against.IsBot() || against == by {
		return Event{}, input.Errorf("%.70q is not another member, so could not confirm the game", report.Opponent)
	} else if !known {
		return Event{}, input.Errorf("the result is %.20q; use %s, %s or %s", report.Result, won, drawn, lost)
	}
	var open int
	var sentBefore, contradicted bool
	for _, claim := range c.openClaims {
		switch theirs := claim.By == against.Name && claim.Against == by.Name; {
		case theirs && marginOfResult[claim.Result] == -margin:
			return claim.Confirm(by)
		case theirs:
			contradicted = true
		case claim.By == by.Name:
			open++
			sentBefore = sentBefore || claim.Against == against.Name && claim.Result == report.Result
		}
	}
	counted := by.recentGame(against, margin, now)
	switch {
	case open >= maxOpenClaims:
		return Event{}, input.Errorf("%d of your reports are waiting already, which is the limit", open)
	case report.Another:
	case sentBefore:
		return Event{}, SameGameError(fmt.Sprintf("you have reported that result already, and it waits for %s", against.Name))
	case contradicted:
		return Event{}, SameGameError(fmt.Sprintf("%s has reported a different result; if that is the same game, dispute it, and the admin will settle it", against.Name))
	// Whoever reported the last game knows of it, so their next report is only marked for the opponent.
	case counted != nil && (!counted.PlayedElsewhere() || counted.players[0] != by):
		return Event{}, SameGameError(fmt.Sprintf("a game against %s with that result has been counted in the last day", against.Name))
	}
	return Event{Claimed: &Claim{ID: c.lastClaimID + 1, By: by.Name, Against: against.Name, Result: report.Result, Similar: counted != nil || sentBefore}}, nil
}

// recentGame returns the player's latest rated game against an opponent, within sameGameWithin, that has the sign of
// margin for the player. It returns nil if there is none.
func (p *Player) recentGame(opponent *Player, margin int, now time.Time) *GameRecord {
	for _, game := range slices.Backward(p.Games) {
		if now.Sub(game.At) > sameGameWithin {
			break
		}
		sign := max(-1, min(1, game.Margin))
		if game.Rated && (game.players == [2]*Player{p, opponent} && sign == margin || game.players == [2]*Player{opponent, p} && sign == -margin) {
			return game
		}
	}
	return nil
}
