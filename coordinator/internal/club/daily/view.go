package daily

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// View describes the next knockout's time and entrants, and the latest knockout's rounds.
func (o *Organiser) View(c *club.Club) api.Daily {
	view, k := api.Daily{Entrants: c.Entrants(), Rounds: [][]api.DailyTie{}}, c.Knockout()
	if o.Schedule != nil {
		view.Next = o.Schedule.Next(time.Now())
	}
	if k == nil {
		return view
	}
	view.Began, view.Over, view.Winner = k.Due, k.Over, k.Winner
	for _, round := range k.Rounds {
		pairings := []api.DailyTie{}
		for _, pairing := range round.Pairings {
			pairings = append(pairings, o.viewPairing(c, pairing))
		}
		for _, seed := range round.Byes {
			pairings = append(pairings, api.DailyTie{Names: []string{k.Seeds[seed]}, Winner: k.Seeds[seed]})
		}
		view.Rounds = append(view.Rounds, pairings)
	}
	return view
}

func (o *Organiser) viewPairing(c *club.Club, p *club.Pairing) api.DailyTie {
	names := c.Knockout().Seeds
	view := api.DailyTie{Names: []string{names[p.Seeds[0]], names[p.Seeds[1]]}, Winner: p.Winner}
	if game := c.Game(room.GameID(p.Room, 1)); game != nil {
		view.Game = game.ID
	} else if p.Outcome == nil && o.HasRoom(p.Room) {
		view.Room = p.Room
	}
	for i, name := range view.Names {
		if p.Outcome != nil && p.Outcome.Absent[i] {
			view.Absent = append(view.Absent, name)
		}
	}
	return view
}
