// Queuebot is a GTP engine for tests. It plays like the positional built-in, but
// before its first move of a game it says $BOT_NAME to the address
// $BOT_QUEUE, if that is set, and waits until the connection is closed.
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strings"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

func main() {
	positional, _ := engine.Lookup("positional")
	player := positional.New(engine.Limit{})
	var position board.Position
	admitted := false
	for input := bufio.NewScanner(os.Stdin); input.Scan() && input.Text() != "quit"; {
		words, answer := strings.Fields(input.Text()), ""
		if (words[0] == "play" || words[0] == "genmove") && position.Turn.String() != words[1] {
			position = position.Pass()
		}
		switch words[0] {
		case "clear_board":
			position, admitted = board.Othello.Start(), false
		case "play":
			move, _ := board.ParseSquare(words[2])
			position, _ = position.Play(move)
		case "genmove":
			if !admitted {
				queue()
			}
			move := player.Move(context.Background(), position)
			position, _ = position.Play(move)
			admitted, answer = true, move.String()
		}
		fmt.Print("= ", answer, "\n\n")
	}
}

func queue() {
	address := os.Getenv("BOT_QUEUE")
	if address == "" {
		return
	}
	conn, err := net.Dial("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintln(conn, os.Getenv("BOT_NAME"))
	_, _ = io.Copy(io.Discard, conn)
}
