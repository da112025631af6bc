package explain

import (
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/judge"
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

// hurriedMoves reports, for each judgement, whether the mover had less than a tenth of its game's time still to come, or
// less than a quarter of what it began with for each move. Without a clock, no move is hurried.
func hurriedMoves(g *game, judgements []judge.Judgement) []bool {
	hurried := make([]bool, len(judgements))
	movesLeft := func(v judge.Judgement) time.Duration { return time.Duration(v.Before.Empties()+1) / 2 }
	var used [2]time.Duration
	for i, v := range judgements {
		side := v.Before.Turn
		clock := g.clocks[side]
		if clock.Time <= 0 || v.Ply >= len(g.notes) {
			continue
		}
		whole := clock.Time + movesLeft(judgements[0])*clock.Increment
		toCome := clock.Time - used[side] + movesLeft(v)*clock.Increment
		hurried[i] = toCome < whole/10 || toCome/movesLeft(v) < whole/movesLeft(judgements[0])/4
		used[side] += g.notes[v.Ply].Time - clock.Increment
	}
	return hurried
}
