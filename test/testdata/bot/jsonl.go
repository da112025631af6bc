package main

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

func jsonLines(line string) {
	for seed := -1; ; line = next() {
		var turn struct {
			ID, Seed               int
			Position, Start, Moves string
			Legal                  []string
		}
		if err := json.Unmarshal([]byte(line), &turn); err != nil {
			log.Fatal(err)
		}
		start := diagram(turn.Start, "X", "O", turn.Start[65:])
		if turn.Seed != seed {
			seed = turn.Seed
			newGame(start)
		}
		position = diagram(turn.Position, "X", "O", turn.Position[65:])
		var listed uint64
		for _, word := range turn.Legal {
			move, _ := board.ParseSquare(word)
			listed |= move.Bit()
		}
		_, reached, err := record.ParseTranscript(start, turn.Moves)
		if err != nil || reached != position && reached.Pass() != position || listed == 0 || listed != position.Moves() {
			log.Fatalf("the turn contradicts itself: %s", strings.TrimSpace(line))
		}
		before, after = fmt.Sprintf(`{"id": %d, "move": "`, turn.ID), "\"}\n"
		think()
	}
}
