package club

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/input"
)

// maxOpenClaims is how many of one member's claims may wait for an answer.
const maxOpenClaims = 10

// The results of a claim, for the member who reported the game. A void claim counts as no game.
const (
	won   = "won"
	drawn = "drawn"
	lost  = "lost"
	void  = "void"
)

var marginOfResult = map[string]int{won: 1, drawn: 0, lost: -1}

// Claim is a member's report of a game that was played elsewhere. The game counts
// once the opponent confirms the claim or the admin settles it.
type Claim struct {
	ID       int       `json:"id"`
	By       string    `json:"by"`
	Against  string    `json:"against"`
	Result   string    `json:"result" jsonschema:"won, drawn or lost, for the member who reported it"`
	At       time.Time `json:"at,omitzero"`
	Disputed bool      `json:"disputed,omitempty"`
	Similar  bool      `json:"similar,omitempty" jsonschema:"a game between the two with this result had just been counted or reported"`
}

// Settlement closes a claim with its final result.
type Settlement struct {
	Claim  int    `json:"claim"`
	Result string `json:"result"`
}

// Claims lists the open claims, oldest first.
func (c *Club) Claims() []*Claim { return c.openClaims }

// Claim returns the open claim with the given ID, or nil.
func (c *Club) Claim(id int) *Claim {
	if at := slices.IndexFunc(c.openClaims, func(claim *Claim) bool { return claim.ID == id }); at >= 0 {
		return c.openClaims[at]
	}
	return nil
}

// Confirm returns the event by which the opponent accepts the claim.
func (claim *Claim) Confirm(member *Player) (Event, error) {
	if member.Name != claim.Against {
		return Event{}, claim.notOpponentError()
	}
	return claim.Settle(claim.Result)
}

// Dispute returns the event by which the opponent denies the claim, or its author takes it back.
func (claim *Claim) Dispute(member *Player) (Event, error) {
	switch member.Name {
	case claim.By:
		return claim.Settle(void)
	case claim.Against:
		return Event{Disputed: claim.ID}, nil
	}
	return Event{}, claim.notOpponentError()
}

func (claim *Claim) notOpponentError() error {
	return input.Errorf("only %s can answer this report", claim.Against)
}

// Settle returns the event that closes the claim as won, drawn, lost or void.
func (claim *Claim) Settle(result string) (Event, error) {
	if _, known := marginOfResult[result]; !known && result != void {
		return Event{}, input.Errorf("the result is %.20q; use %s, %s, %s or %s", result, won, drawn, lost, void)
	}
	return Event{Settled: &Settlement{claim.ID, result}}, nil
}

func (c *Club) addClaim(claim Claim, at time.Time) {
	if claim.ID > c.lastClaimID {
		c.keepMembers(claim.By, claim.Against)
		claim.At = at
		c.openClaims, c.lastClaimID = append(c.openClaims, &claim), claim.ID
	}
}

func (c *Club) closeClaim(s Settlement, at time.Time) {
	claim := c.Claim(s.Claim)
	c.openClaims = slices.DeleteFunc(c.openClaims, func(open *Claim) bool { return open == claim })
	if claim != nil && s.Result != void {
		c.addGame(Game{ID: fmt.Sprint("reported-", claim.ID), Names: [2]string{claim.By, claim.Against}, Margin: marginOfResult[s.Result], Rated: true}, at)
	}
}
