// Gtpbot is a GTP engine for tests. It plays its first legal move, and its
// argument makes it misbehave at its third move of each game as Black.
//
// It appends its process id to $GTPBOT_PIDS. While the file $GTPBOT_GATE
// exists it does not answer genmove, and it marks its arrival by making a file
// of that name with ".waiting" added.
package main

import (
	"bufio"
	"fmt"
	"math/bits"
	"os"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

func main() {
	mode := append(os.Args, "")[1]
	if f, err := os.OpenFile(os.Getenv("GTPBOT_PIDS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(f, os.Getpid())
		f.Close()
	}
	switch mode {
	case "dies-at-start":
		fmt.Fprintln(os.Stderr, "cannot open weights.bin")
		os.Exit(3)
	case "silent":
		time.Sleep(time.Hour)
	}
	var p board.Position
	moved := 0
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		switch words := strings.Fields(in.Text()); words[0] {
		case "clear_board":
			if p, moved = board.Othello.Start(), 0; mode == "one-game" && played {
				return
			}
		case "play":
			move, _ := board.ParseSquare(words[2])
			next, ok := p.Follow(move)
			if !ok || next.Turn.Opponent().String() != words[1] {
				fmt.Print("? illegal move\n\n")
				continue
			}
			p = next
		case "genmove":
			waitAtGate()
			if p.Moves() == 0 {
				p = p.Pass()
			}
			move, fault := board.Square(bits.TrailingZeros64(p.Moves())), ""
			if moved++; moved == 3 && words[1] == "black" {
				fault = mode
			}
			p, _ = p.Play(move)
			played = true
			answer(move, fault)
			continue
		case "quit":
			if mode != "ignores-quit" {
				return
			}
		}
		fmt.Print("=\n\n")
	}
	if mode == "ignores-quit" {
		time.Sleep(time.Hour)
	}
}

var played bool

func waitAtGate() {
	gate := os.Getenv("GTPBOT_GATE")
	for {
		if _, err := os.Stat(gate); err != nil {
			return
		}
		_ = os.WriteFile(gate+".waiting", nil, 0o600)
		time.Sleep(5 * time.Millisecond)
	}
}

func answer(move board.Square, fault string) {
	switch fault {
	case "illegal":
		fmt.Print("= d4\n\n")
	case "pass", "resign":
		fmt.Printf("= %s\n\n", fault)
	case "nonsense":
		fmt.Print("hello \x1b[2J there\n")
	case "long-line":
		fmt.Print(strings.Repeat("x", 10<<20))
	case "crash":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(7)
	case "exits-between-moves":
		os.Stdin.Close()
		fmt.Printf("= %v\n\n", move)
		os.Exit(0)
	case "kills-itself":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
	case "stderr-only":
		fmt.Fprintf(os.Stderr, "= %v\n\n", move)
	case "hang":
		time.Sleep(time.Hour)
	case "noisy":
		fmt.Fprint(os.Stderr, strings.Repeat("= a1\n", 2<<20))
		fallthrough
	case "split":
		fmt.Print("\n\n= ", move.String()[:1])
		time.Sleep(10 * time.Millisecond)
		fmt.Print(move.String()[1:], "\r\n\r\n")
	case "slow":
		time.Sleep(1500 * time.Millisecond)
		fallthrough
	default:
		fmt.Printf("= %v\n\n", move)
	}
}
