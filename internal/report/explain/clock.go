package explain

import (
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// clocksOf returns the clocks of Black and White: those of a stored game, or those that GGF's tags state.
func clocksOf(g *gamefile.Game) [2]gamefile.Clock {
	clocks := g.Clocks
	for _, tag := range g.Tags {
		for side, own := range [2]string{board.Black: "TB", board.White: "TW"} {
			if tag.Name == own || tag.Name == "TI" && clocks[side].Time == 0 {
				start, rest, _ := strings.Cut(tag.Value, "/")
				increment, _, _ := strings.Cut(rest, "/")
				clocks[side] = gamefile.Clock{Time: ggfDuration(start), Increment: ggfDuration(increment)}
			}
		}
	}
	return clocks
}

// ggfDuration reads seconds, MM:SS or HH:MM:SS. Anything else is 0.
func ggfDuration(text string) (total time.Duration) {
	if strings.Count(text, ":") > 2 {
		return 0
	}
	for part := range strings.SplitSeq(text, ":") {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil {
			return 0
		}
		total = 60*total + time.Duration(n)*time.Second
	}
	return total
}

// hurriedMoves reports, for each of a game's moves, whether the mover had less than a tenth of its game's time still
// to come, or less than a quarter of what it began with for each move. Without a clock, no move is hurried.
func hurriedMoves(g *game) []bool {
	hurried := make([]bool, len(g.Moves))
	var used [2]time.Duration
	// allMoves is how many moves each side had to make when the clocks started. A book move that took time was on the clock.
	var allMoves time.Duration
	p := g.Start
	for ply, note := range g.notes[:min(len(g.notes), len(g.Moves))] {
		side, movesLeft := referee.ToMove(p).Turn, time.Duration(p.Empties()+1)/2
		p, _ = p.Follow(g.Moves[ply])
		if allMoves == 0 && (ply >= g.FirstJudged() || note.Time > 0) {
			allMoves = movesLeft
		}
		if clock := g.clocks[side]; clock.Time > 0 && allMoves > 0 {
			whole := clock.Time + allMoves*clock.Increment
			toCome := clock.Time - used[side] + movesLeft*clock.Increment
			hurried[ply] = toCome < whole/10 || toCome/movesLeft < whole/allMoves/4
			used[side] += note.Time - clock.Increment
		}
	}
	return hurried
}
