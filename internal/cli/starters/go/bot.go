// An Othello bot in CodinGame's protocol. Make value cleverer.
// Stdout is only for moves; print anything else to os.Stderr.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

// value prefers a corner, and then the most flips. a1 is board[0][0].
func value(board [8]string, me byte, column, row int) (total int) {
	if column%7 == 0 && row%7 == 0 {
		total = 100
	}
	for direction := range 9 {
		dx, dy := direction%3-1, direction/3-1
		for x, y, run := column+dx, row+dy, 0; x >= 0 && x < 8 && y >= 0 && y < 8 && board[y][x] != '.'; run++ {
			if board[y][x] == me {
				total += run
				break
			}
			x, y = x+dx, y+dy
		}
	}
	return total
}

func main() {
	in := bufio.NewScanner(os.Stdin)
	next := func() string {
		if !in.Scan() {
			os.Exit(0)
		}
		return in.Text()
	}
	me := next()[0] // '0' for Black, '1' for White
	next()          // the size of the board, always 8
	for {
		var board [8]string
		for row := range board {
			board[row] = next()
		}
		best, most := "", -1
		for moves, _ := strconv.Atoi(next()); moves > 0; moves-- {
			move := next()
			if v := value(board, me, int(move[0]-'a'), int(move[1]-'1')); v > most {
				best, most = move, v
			}
		}
		fmt.Println(best)
	}
}
