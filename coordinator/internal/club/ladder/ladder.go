// Package ladder is the pure logic of the club's ladder: how one rated game
// changes its players' rungs and Elo.
//
// A tournament's ratings (internal/stats/rating) are fitted to all its games at
// once, in any order. The ladder instead takes games one at a time, in order,
// because people's strength changes and each game must show what it gained or cost.
package ladder

import (
	"math"
	"slices"
)

const (
	initialElo = 1500
	// kFactor is the most Elo that one game can move.
	kFactor = 32
)

// Place is a player's rung and Elo at one moment.
type Place struct {
	Rung int // 1 is the top
	Elo  float64
}

// Standing is a player's current place, and the results of their rated games.
type Standing struct {
	Name string
	Place
	Wins, Draws, Losses int
}

// Ladder ranks players. The zero value is an empty ladder.
type Ladder struct {
	standings []*Standing
}

// Standings lists the players from the top rung down.
func (l *Ladder) Standings() []*Standing { return l.standings }

// Add puts a new player on the bottom rung.
func (l *Ladder) Add(name string) *Standing {
	s := &Standing{Name: name, Place: Place{Rung: len(l.standings) + 1, Elo: initialElo}}
	l.standings = append(l.standings, s)
	return s
}

// Remove takes a player off the ladder. Everybody below goes up one rung.
func (l *Ladder) Remove(s *Standing) {
	l.standings = slices.Delete(l.standings, s.Rung-1, s.Rung)
	for _, below := range l.standings[s.Rung-1:] {
		below.Rung--
	}
}

// Rate applies a game that the first player won if margin is positive, and lost if
// it is negative. A winner who was below the loser climbs half the way, rounded up.
func (l *Ladder) Rate(first, second *Standing, margin int) {
	if margin == 0 {
		transferElo(first, second, 0.5)
		first.Draws++
		second.Draws++
		return
	}
	winner, loser := first, second
	if margin < 0 {
		winner, loser = second, first
	}
	transferElo(winner, loser, 1)
	winner.Wins++
	loser.Losses++
	if winner.Rung > loser.Rung {
		l.climb(winner, (winner.Rung+loser.Rung)/2)
	}
}

// transferElo moves Elo between the two sides of a game in which player made the given score, out of 1.
func transferElo(player, opponent *Standing, score float64) {
	expected := 1 / (1 + math.Pow(10, (opponent.Elo-player.Elo)/400))
	// Rounding to hundredths makes a replay of the log give the same ratings on every CPU.
	gain := math.Round(100*kFactor*(score-expected)) / 100
	player.Elo += gain
	opponent.Elo -= gain
}

// climb moves a player up to a rung. Everybody who is passed goes down one rung.
func (l *Ladder) climb(s *Standing, rung int) {
	from := s.Rung
	l.standings = slices.Insert(slices.Delete(l.standings, from-1, from), rung-1, s)
	for i := rung; i <= from; i++ {
		l.standings[i-1].Rung = i
	}
}
