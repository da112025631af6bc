// Package query is the pure logic that reads the club: it answers the dashboard's
// questions about the ladder, players, games and claims, and lists games for export.
package query

import (
	"math"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

// careerGames is how many of a player's latest games the chart of their career covers.
const careerGames = 200

// Answer returns the reply to a request that only reads. The reply does not point
// into the club, so it may be encoded after the club has been unlocked.
func Answer(c *club.Club, request api.ClubRequest) (any, error) {
	player, games := c.Player(request.Player), c.Games()
	if player != nil {
		games = player.Games
	} else if request.Player != "" || request.Topic == api.OfPlayer {
		return nil, api.NotFound("nobody on the ladder is called %.70q", request.Player)
	}
	switch request.Topic {
	case api.OfLadder:
		return api.MapPage(api.PageOf(c.Standings(), request.Window), func(s *ladder.Standing) api.Rung { return Rung(c.Player(s.Name)) }), nil
	case api.OfPlayer:
		return career(player), nil
	case api.OfClaims:
		claims := slices.DeleteFunc(slices.Clone(c.Claims()), func(claim *club.Claim) bool {
			return player != nil && claim.By != player.Name && claim.Against != player.Name
		})
		return api.MapPage(api.PageOf(claims, request.Window), func(claim *club.Claim) api.Claim { return *claim }), nil
	case api.OfClubGames:
		games = slices.Clone(games)
		slices.Reverse(games)
		return api.MapPage(api.PageOf(games, request.Window), gameWithChanges), nil
	case api.OfClubGame:
		if game := c.Game(request.ID); game != nil && !game.PlayedElsewhere() {
			return gameWithMoves(game), nil
		}
		return nil, api.NotFound("no room has had a game %.70q", request.ID)
	}
	return nil, input.Errorf("this coordinator cannot tell of %.40q; run the same release as the dashboard", request.Topic)
}

// Rung returns a player's row on the ladder.
func Rung(p *club.Player) api.Rung {
	s := p.Standing
	return api.Rung{Place: s.Rung, Name: p.Name, Bot: p.IsBot(), Elo: math.Round(s.Elo), Wins: s.Wins, Draws: s.Draws, Losses: s.Losses}
}

// career lists a player's place before the first of their latest rated games, and after each.
func career(p *club.Player) api.Career {
	career := api.Career{Rung: Rung(p), Elos: []float64{}, Rungs: []int{}}
	add := func(place ladder.Place) {
		career.Elos, career.Rungs = append(career.Elos, math.Round(place.Elo)), append(career.Rungs, place.Rung)
	}
	for _, game := range p.Games[max(0, len(p.Games)-careerGames):] {
		if colour := slices.Index(game.Names[:], p.Name); game.Rated && colour >= 0 {
			if len(career.Elos) == 0 {
				add(game.Before[colour])
			}
			add(game.After[colour])
		}
	}
	return career
}

// blackScore is 1 if Black won, 0.5 for a draw and 0 if Black lost.
func blackScore(r *club.GameRecord) float64 { return float64(referee.Halves(r.Margin)) / 2 }

func gameLine(r *club.GameRecord) api.GameLine {
	return api.GameLine{ID: r.ID, Number: r.Number, Black: r.Names[0], White: r.Names[1], Result: blackScore(r), Margin: r.Margin, Termination: r.Termination}
}

func gameWithChanges(r *club.GameRecord) api.ClubGame {
	g := api.ClubGame{GameLine: gameLine(r), At: r.At.Truncate(time.Second), Rules: string(r.Rules), Elsewhere: r.PlayedElsewhere(), Guests: r.Guests, Removed: r.Removed(), Void: r.Void, Changes: []api.RatingChange{}}
	for colour := 0; r.Rated && colour < 2; colour++ {
		// Adding 0 turns the -0 of a small loss into 0, which JSON would otherwise show as "-0".
		elo := math.Round(r.After[colour].Elo-r.Before[colour].Elo) + 0
		g.Changes = append(g.Changes, api.RatingChange{From: r.Before[colour].Rung, To: r.After[colour].Rung, Elo: elo})
	}
	return g
}

func gameWithMoves(r *club.GameRecord) api.Game {
	n := len(r.MoveMS)
	g := api.Game{GameLine: gameLine(r), Rules: string(r.Rules), Start: r.Rules.Start().String(), Moves: r.Moves, Cause: r.Cause, MoveMS: make([]float64, n), Evals: make([]*float64, n), Depths: make([]int, n)}
	for i, ms := range r.MoveMS {
		g.MoveMS[i] = float64(ms)
	}
	return g
}
