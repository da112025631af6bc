// Bot is an engine for tests, in whichever protocol its first line is
// in. It plays its first legal move, and exits at a move for the wrong side.
// Its argument makes it misbehave, mostly at its third move of a game as Black.
//
// It appends its process id to $BOT_PIDS. While the file $BOT_GATE exists it
// does not move, and it marks its arrival by making a file of that name with
// ".waiting" added. It ignores that file for its first $BOT_FREE_MOVES moves.
//
// $BOT_START changes the position that it starts from: its letters are the discs
// on d4 and e4, and the side to move. With $BOT_PASSES=sent it needs passes over
// GTP, and over UCI or UGI that variable is its word for one.
package main

import (
	"bufio"
	"cmp"
	"fmt"
	"log"
	"math/bits"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

var (
	mode     = append(os.Args, "")[1]
	input    = bufio.NewScanner(os.Stdin)
	position board.Position
	moved    int // in this game
	played   bool
	// A move is written between these.
	before, after string
)

func main() {
	if f, err := os.OpenFile(os.Getenv("BOT_PIDS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(f, os.Getpid())
		f.Close()
	}
	misbehaveAtStart()
	switch first := next(); first {
	case "0", "1":
		after = "\n"
		codinGame(first)
	case "nboard 2":
		before, after = "=== ", "/1.5/0\n"
		nboard()
	case "uci", "ugi":
		before, after = "bestmove ", "\n"
		uci(first)
	default:
		if strings.HasPrefix(first, "{") {
			jsonLines(first)
		}
		before, after = "= ", "\n\n"
		gtp(first)
	}
}

func next() string {
	if !input.Scan() || input.Text() == "quit" {
		if mode == "ignores-quit" {
			time.Sleep(time.Hour)
		}
		os.Exit(0)
	}
	return input.Text()
}

func ownStart() board.Position {
	letters := cmp.Or(os.Getenv("BOT_START"), "OXX")
	rows := strings.Repeat("-", 27)
	return diagram(rows+letters[:2]+"------"+letters[1:2]+letters[:1]+rows, "X", "O", letters[2:])
}

func newGame(start board.Position) {
	position, moved = start, 0
	if mode == "one-game" && played {
		os.Exit(0)
	}
}

func play(word string) {
	move, _ := board.ParseSquare(word)
	var legal bool
	position, legal = position.Play(move)
	if !legal {
		log.Fatalf("%s is illegal", word)
	}
}

func pass() {
	if position.Moves() != 0 {
		log.Fatalf("%v cannot pass", position.Turn)
	}
	if mode == "will-not-pass" && position.Turn == board.Black {
		say("h8")
	}
	position = position.Pass()
}

func think() string {
	waitAtGate()
	move, fault := board.Square(bits.TrailingZeros64(position.Moves())).String(), ""
	if mode == "unhurried" { // keeps a tournament going with little CPU
		time.Sleep(3 * time.Millisecond)
	}
	moved++
	if moved == 3 && position.Turn == board.Black {
		fault = mode
	}
	played = true
	answer(move, fault)
	return move
}

var freeMoves, _ = strconv.Atoi(os.Getenv("BOT_FREE_MOVES"))

func waitAtGate() {
	if freeMoves > 0 {
		freeMoves--
		return
	}
	for gate := os.Getenv("BOT_GATE"); gate != ""; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(gate); err != nil {
			return
		}
		_ = os.WriteFile(gate+".waiting", nil, 0o600)
	}
}

func gtp(line string) {
	needsPasses := os.Getenv("BOT_PASSES") == "sent"
	for ; ; line = next() {
		words := strings.Fields(line)
		if words[0] == "play" || words[0] == "genmove" {
			if position.Turn.String() != words[1] && needsPasses {
				fmt.Print("? it is the other side's turn\n\n")
				continue
			} else if position.Turn.String() != words[1] {
				pass()
			}
		}
		switch words[0] {
		case "clear_board":
			newGame(ownStart())
		case "play":
			if words[2] == "pass" && needsPasses {
				pass()
			} else {
				play(words[2])
			}
		case "genmove":
			play(think())
			continue
		}
		fmt.Print("=\n\n")
	}
}

// diagram reads 64 squares, and the sign of the side to move.
func diagram(squares, black, white, turn string) (p board.Position) {
	mover, other := black, white
	if turn == white {
		p.Turn, mover, other = board.White, white, black
	}
	for s := range board.Square(64) {
		switch squares[s : s+1] {
		case mover:
			p.Mover |= s.Bit()
		case other:
			p.Other |= s.Bit()
		}
	}
	return p
}

func nboard() {
	for {
		switch word, rest, _ := strings.Cut(next(), " "); {
		case word == "ping":
			fmt.Println("pong", rest)
		case word == "go":
			think()
		case word == "move" && rest[:2] == "PA":
			pass()
		case word == "move":
			play(rest[:2])
		case strings.HasPrefix(rest, "game "):
			_, start, _ := strings.Cut(rest, "BO[8 ")
			newGame(diagram(start, "*", "O", start[65:66]))
			if os.Getenv("BOT_START") != "" && position != ownStart() {
				log.Fatal("it can only begin from its own start")
			}
		}
	}
}

func codinGame(me string) {
	for next(); ; think() {
		var squares string
		for range 8 {
			squares += next()
		}
		position = diagram(squares, "0", "1", me)
		count, _ := strconv.Atoi(next())
		var listed uint64
		for range count {
			move, _ := board.ParseSquare(next())
			listed |= move.Bit()
		}
		if count == 0 || listed != position.Moves() {
			log.Fatalf("%x are not the moves in %v", listed, position)
		}
	}
}
