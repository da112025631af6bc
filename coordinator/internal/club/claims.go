package club

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/input"
)

// A member may have so many reports waiting for an answer.
const maxOpenClaims = 10

// Results are from the side of the member who reported the game.
const (
	Won   = "won"
	Drawn = "drawn"
	Lost  = "lost"
	Void  = "void"
)

var margins = map[string]int{Won: 1, Drawn: 0, Lost: -1}

// Claim is a member's word for a game that was played elsewhere.
type Claim struct {
	ID       int       `json:"id"`
	By       string    `json:"by"`
	Against  string    `json:"against"`
	Result   string    `json:"result" jsonschema:"won, drawn or lost, for the member who reported it"`
	At       time.Time `json:"at,omitzero"`
	Disputed bool      `json:"disputed,omitempty"`
}

// Settlement closes a claim.
type Settlement struct {
	Claim  int    `json:"claim"`
	Result string `json:"result"`
}

// Claims lists those that are open, oldest first.
func (c *Club) Claims() []*Claim { return c.claims }

// Claim is nil unless it is open.
func (c *Club) Claim(id int) *Claim {
	if at := slices.IndexFunc(c.claims, func(claim *Claim) bool { return claim.ID == id }); at >= 0 {
		return c.claims[at]
	}
	return nil
}

// Report gives the event for a member's claim.
func (c *Club) Report(by *Player, opponent, result string) (Event, error) {
	against, open := c.Player(opponent), 0
	for _, claim := range c.claims {
		if claim.By == by.Name {
			open++
		}
	}
	switch _, known := margins[result]; {
	case against == nil || against.Hash == "" || against == by:
		return Event{}, input.Errorf("%.70q is not another member, so could not confirm the game", opponent)
	case !known:
		return Event{}, input.Errorf("the result is %.20q; use %s, %s or %s", result, Won, Drawn, Lost)
	case open >= maxOpenClaims:
		return Event{}, input.Errorf("%d of your reports are waiting already, which is the limit", open)
	}
	return Event{Claimed: &Claim{ID: c.claimed + 1, By: by.Name, Against: against.Name, Result: result}}, nil
}

// Answer gives the event for a member's yes or no. Its author's no takes a claim back.
func (claim *Claim) Answer(member *Player, yes bool) (Event, error) {
	switch {
	case member.Name == claim.By && !yes:
		return claim.Settle(Void)
	case member.Name != claim.Against:
		return Event{}, input.Errorf("only %s can answer this report", claim.Against)
	case yes:
		return claim.Settle(claim.Result)
	}
	return Event{Disputed: claim.ID}, nil
}

// Settle gives the event that closes a claim with a result, or with none.
func (claim *Claim) Settle(result string) (Event, error) {
	if _, known := margins[result]; !known && result != Void {
		return Event{}, input.Errorf("the result is %.20q; use %s, %s, %s or %s", result, Won, Drawn, Lost, Void)
	}
	return Event{Settled: &Settlement{claim.ID, result}}, nil
}

func (c *Club) open(claim Claim, at time.Time) {
	if claim.ID > c.claimed {
		claim.At, c.claimed, c.claims = at, claim.ID, append(c.claims, &claim)
	}
}

func (c *Club) settle(s Settlement, at time.Time) {
	claim := c.Claim(s.Claim)
	c.claims = slices.DeleteFunc(c.claims, func(open *Claim) bool { return open == claim })
	if claim != nil && s.Result != Void {
		c.record(Game{ID: fmt.Sprint("reported-", claim.ID), Names: [2]string{claim.By, claim.Against}, Margin: margins[s.Result], Rated: true}, at)
	}
}
