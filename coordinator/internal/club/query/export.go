package query

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// Export calls write for each game that has ended in a room, oldest first. If
// player is not empty, the games of other players are left out.
func Export(c *club.Club, player string, write func(*gamefile.Game) error) error {
	for _, r := range c.Games() {
		if r.PlayedElsewhere() || player != "" && player != r.Names[0] && player != r.Names[1] {
			continue
		}
		game, err := fileGame(r)
		if err == nil {
			err = write(game)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fileGame converts a room's game to the form that every game file is written from.
func fileGame(r *club.GameRecord) (g *gamefile.Game, err error) {
	g = &gamefile.Game{Game: record.Game{Rules: r.Rules}, ID: r.ID, Cause: r.Cause}
	g.Event, g.Date = "rooms", r.At.Format("2006.01.02")
	g.Black, g.White = r.Names[0], r.Names[1]
	g.Result, g.HasResult = blackScore(r), true
	g.Margin, g.HasMargin = r.Margin, true
	g.Start, g.Termination = r.Rules.Start(), r.Termination
	for _, ms := range r.MoveMS {
		g.Notes = append(g.Notes, record.Note{Time: time.Duration(ms) * time.Millisecond})
	}
	g.Moves, _, err = record.ParseTranscript(g.Start, r.Moves)
	return g, err
}
