package lobby

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

const careerGames = 200

// change gives the event for what a member or the admin asks.
func (l *Lobby) change(c *club.Club, v api.Visit) (club.Event, error) {
	var who *club.Player
	var err error
	if v.Topic != api.ToSettle {
		if who, err = member(c, v.Member); err != nil {
			return club.Event{}, err
		}
	}
	switch v.Topic {
	case api.ToEnrol, api.ToWithdraw:
		return l.enrol(c, who, v.Topic == api.ToEnrol)
	case api.ToClaim:
		asked, err := body[api.NewClaim](v)
		if err != nil {
			return club.Event{}, err
		}
		return c.Report(who, asked.Opponent, asked.Result)
	}
	id, _ := strconv.Atoi(v.ID) // no claim has the id 0
	claim := c.Claim(id)
	if claim == nil {
		return club.Event{}, api.NotFound("no report %.20q is open", v.ID)
	} else if v.Topic != api.ToSettle {
		return claim.Answer(who, v.Topic == api.ToConfirm)
	}
	ruling, err := body[api.Ruling](v)
	if err != nil {
		return club.Event{}, err
	}
	return claim.Settle(ruling.Result)
}

// show makes copies, as the club is only lent.
func (l *Lobby) show(c *club.Club, v api.Visit) (any, error) {
	p, games := c.Player(v.Player), c.Games()
	if p != nil {
		games = p.Games
	} else if v.Player != "" || v.Topic == api.OfPlayer {
		return nil, api.NotFound("nobody on the ladder is called %.70q", v.Player)
	}
	switch v.Topic {
	case api.OfLadder:
		return api.Convert(api.Cut(c.Rungs(), v.Window), rungOf), nil
	case api.OfPlayer:
		return careerOf(p), nil
	case api.OfClaims:
		claims := slices.DeleteFunc(slices.Clone(c.Claims()), func(claim *club.Claim) bool { return p != nil && claim.By != p.Name && claim.Against != p.Name })
		return api.Convert(api.Cut(claims, v.Window), func(claim *club.Claim) api.Claim { return *claim }), nil
	case api.OfDaily:
		return l.daily(c), nil
	case api.OfClubGames:
		games = slices.Clone(games)
		slices.Reverse(games)
		return api.Convert(api.Cut(games, v.Window), listed), nil
	case api.OfClubGame:
		if r := c.Game(v.ID); r != nil && !r.Elsewhere() {
			return whole(r), nil
		}
		return nil, api.NotFound("no room has had a game %.70q", v.ID)
	}
	return nil, input.Errorf("this coordinator cannot tell of %.40q; run the same release as the dashboard", v.Topic)
}

func rungOf(p *club.Player) api.Rung {
	return api.Rung{Place: p.Rung, Name: p.Name, Bot: p.Hash == "", Elo: math.Round(p.Elo), Wins: p.Wins, Draws: p.Draws, Losses: p.Losses}
}

func careerOf(p *club.Player) api.Career {
	career := api.Career{Rung: rungOf(p), Elos: []float64{}, Rungs: []int{}}
	note := func(place club.Place) {
		career.Elos, career.Rungs = append(career.Elos, math.Round(place.Elo)), append(career.Rungs, place.Rung)
	}
	for _, r := range p.Games[max(0, len(p.Games)-careerGames):] {
		if colour := slices.Index(r.Names[:], p.Name); r.Rated && colour >= 0 {
			if len(career.Elos) == 0 {
				note(r.Before[colour])
			}
			note(r.After[colour])
		}
	}
	return career
}

func line(r *club.Record) api.GameLine {
	return api.GameLine{
		ID: r.ID, Number: r.Number, Black: r.Names[0], White: r.Names[1],
		Result: float64(referee.Halves(r.Margin)) / 2, Margin: r.Margin, Termination: r.Termination,
	}
}

func listed(r *club.Record) api.ClubGame {
	g := api.ClubGame{GameLine: line(r), At: r.At.Truncate(time.Second), Rules: string(r.Rules), Elsewhere: r.Elsewhere(), Guests: r.Guests, Changes: []api.Change{}}
	for colour := 0; r.Rated && colour < 2; colour++ {
		g.Changes = append(g.Changes, api.Change{From: r.Before[colour].Rung, To: r.After[colour].Rung, Elo: math.Round(r.After[colour].Elo-r.Before[colour].Elo) + 0})
	}
	return g
}

func whole(r *club.Record) api.Game {
	n := len(r.MoveMS)
	g := api.Game{GameLine: line(r), Start: r.Rules.Start().String(), Moves: r.Moves, Cause: r.Cause, MoveMS: make([]float64, n), Evals: make([]*float64, n), Depths: make([]int, n)}
	for i, ms := range r.MoveMS {
		g.MoveMS[i] = float64(ms)
	}
	return g
}
