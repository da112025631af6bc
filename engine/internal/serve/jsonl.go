package serve

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/internal/search"
	"github.com/outflank-reversi/outflank/engine/record"
)

// jsonl handles JSON Lines: a turn on each line, which stands alone, and a reply to each.
type jsonl struct{ *session }

// jsonTurn has the fields of a turn that a Bot needs.
type jsonTurn struct {
	ID       json.RawMessage `json:"id"`
	Position string          `json:"position"`
	TimeMS   float64         `json:"time_ms"`
	Depth    int             `json:"depth"`
	Nodes    int64           `json:"nodes"`
	Seed     uint64          `json:"seed"`
}

func (j jsonl) handleLine(line string) error {
	turn := jsonTurn{ID: json.RawMessage("null")}
	if err := json.Unmarshal([]byte(line), &turn); err != nil {
		return fmt.Errorf("%.40q is not a turn: %w", line, err)
	}
	p, err := record.ParsePosition(turn.Position)
	if err != nil {
		return fmt.Errorf("turn %.20s: %w", turn.ID, err)
	} else if p.Moves() == 0 {
		return fmt.Errorf("turn %.20s: %v has no move in that position", turn.ID, p.Turn)
	}
	if j.bot.Reseed != nil {
		// The turns of many games may come in any order, so a move must depend on its turn alone.
		j.bot.Reseed(turn.Seed<<8 | uint64(p.Empties()))
	}
	moveTime := time.Duration(max(0, min(turn.TimeMS*float64(time.Millisecond), float64(longestTime))))
	move := j.chooseMove(p, search.Limit{Depth: max(0, turn.Depth), Nodes: max(0, turn.Nodes), MoveTime: withReserve(moveTime)})
	j.write(`{"id":`, string(turn.ID), `,"move":"`, move.String(), `"`)
	if discs, depth := j.lastScore(); depth > 0 {
		j.write(`,"eval":`, strconv.FormatFloat(discs, 'f', 2, 64), `,"depth":`, strconv.Itoa(depth))
	}
	j.write("}\n")
	// A reply does not wait for those to other games' turns, whose time it would be charged.
	return j.out.Flush()
}
