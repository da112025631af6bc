package lobby

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Every round waits for its slowest game, so a knockout has a clock.
var dailySettings = room.Settings{Rules: board.Othello, Clock: 5 * time.Minute, Increment: 3 * time.Second, Ladder: true}

func (l *Lobby) enrol(c *club.Club, who *club.Player, entering bool) (club.Event, error) {
	switch entrants := c.Entrants(); {
	case slices.Contains(entrants, who.Name) == entering:
		return club.Event{}, input.Errorf("you have %s signed up for the knockout", map[bool]string{true: "already", false: "not"}[entering])
	case !entering:
		return club.Event{Withdrew: who.Name}, nil
	case l.options.Daily == nil:
		return club.Event{}, input.Errorf("this coordinator holds no daily knockout")
	case len(entrants) >= club.MaxEntrants:
		return club.Event{}, input.Errorf("the knockout has its limit of %d players", club.MaxEntrants)
	}
	if err := l.gate.try("daily "+who.Name, triesByName, nameRefill); err != nil {
		return club.Event{}, err
	}
	return club.Event{Entered: who.Name}, nil
}

// holdDailies begins each knockout, and sees that every open tie has its room.
func (l *Lobby) holdDailies() {
	for said := ""; retry.Sleep(l.ctx, 500*time.Millisecond) == nil; {
		var wanted []room.State
		now := time.Now()
		err := l.consult(func(c *club.Club) ([]club.Event, error) {
			if wanted = l.tieRooms(c.Daily(), now); l.options.Daily != nil {
				if event, due := c.Due(*l.options.Daily, now); due {
					return []club.Event{event}, nil
				}
			}
			return nil, nil
		})
		if err != nil && err.Error() != said && l.ctx.Err() == nil {
			said = err.Error()
			l.Log.Warn("the daily knockout is held up, trying again", "cause", err)
		}
		for _, state := range wanted {
			h := l.host(state, now)
			h.post(func() { _ = h.save() }) // else it is made again after a restart
		}
	}
}

func (l *Lobby) tieRooms(d *club.Daily, now time.Time) (states []room.State) {
	for _, tie := range d.Open() {
		if l.find(tie.Room) == nil {
			players := [2]room.Identity{memberNamed(d.Seeds[tie.Seeds[0]]), memberNamed(d.Seeds[tie.Seeds[1]])}
			states = append(states, room.State{
				ID: tie.Room, Title: fmt.Sprintf("Knockout, round %d: %s and %s", len(d.Rounds), players[0].Name, players[1].Name), Settings: dailySettings,
				Tie: &room.Tie{Players: players, Opened: now, Deadline: now.Add(l.options.ShowUp)},
			})
		}
	}
	return states
}

func (l *Lobby) daily(c *club.Club) api.Daily {
	view, d := api.Daily{Entrants: c.Entrants(), Rounds: [][]api.DailyTie{}}, c.Daily()
	if l.options.Daily != nil {
		view.Next = l.options.Daily.Next(time.Now())
	}
	if d == nil {
		return view
	}
	view.Began, view.Over, view.Winner = d.Due, d.Over, d.Winner
	for _, round := range d.Rounds {
		ties := []api.DailyTie{}
		for _, t := range round.Ties {
			ties = append(ties, l.tie(c, d, t))
		}
		for _, seed := range round.Byes {
			ties = append(ties, api.DailyTie{Names: []string{d.Seeds[seed]}, Winner: d.Seeds[seed]})
		}
		view.Rounds = append(view.Rounds, ties)
	}
	return view
}

func (l *Lobby) tie(c *club.Club, d *club.Daily, t *club.Tie) api.DailyTie {
	tie := api.DailyTie{Names: []string{d.Seeds[t.Seeds[0]], d.Seeds[t.Seeds[1]]}, Winner: t.Winner}
	if game := c.Game(room.GameID(t.Room, 1)); game != nil {
		tie.Game = game.ID
	} else if t.Decision == nil && l.find(t.Room) != nil {
		tie.Room = t.Room
	}
	for i, name := range tie.Names {
		if t.Decision != nil && t.Decision.Absent[i] {
			tie.Absent = append(tie.Absent, name)
		}
	}
	return tie
}
