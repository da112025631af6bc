// Pack turns a file of transcripts into book.bin, which package balanced embeds.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/opening/balanced"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: pack TRANSCRIPTS PACKED")
	}
	if err := pack(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func pack(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	var openings [][]board.Square
	for line := range strings.Lines(string(text)) {
		moves, _, err := record.ParseTranscript(board.Othello.Start(), line)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", from, len(openings)+1, err)
		}
		openings = append(openings, moves)
	}
	packed, err := balanced.Pack(openings)
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	return os.WriteFile(to, packed, 0o666)
}
