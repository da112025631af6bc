// An Othello bot in Outflank's jsonl protocol. Make value cleverer.
// One process plays every game, so load anything large once, before the loop in main.
// Stdout is only for replies; print anything else to os.Stderr.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

// turn is a request for a move. It also has moves, time_ms, depth, nodes and seed.
type turn struct {
	ID       int64    `json:"id"`
	Position string   `json:"position"` // 64 squares, a space and the side to move; X is Black and O is White
	Legal    []string `json:"legal"`
}

// value prefers a corner, and then the most flips. a1 is board[0], and h1 is board[7].
func value(board string, me byte, column, row int) (total int) {
	if column%7 == 0 && row%7 == 0 {
		total = 100
	}
	for direction := range 9 {
		dx, dy := direction%3-1, direction/3-1
		for x, y, run := column+dx, row+dy, 0; x >= 0 && x < 8 && y >= 0 && y < 8 && board[8*y+x] != '-'; run++ {
			if board[8*y+x] == me {
				total += run
				break
			}
			x, y = x+dx, y+dy
		}
	}
	return total
}

func main() {
	in := json.NewDecoder(os.Stdin)
	for t := (turn{}); in.Decode(&t) == nil; {
		best, most := "", -1
		for _, move := range t.Legal {
			if v := value(t.Position, t.Position[65], int(move[0]-'a'), int(move[1]-'1')); v > most {
				best, most = move, v
			}
		}
		fmt.Printf("{\"id\": %d, \"move\": %q}\n", t.ID, best)
	}
}
