// Flawedbot is an engine with a planted weakness:
//
//	flawedbot LEVEL none|opening|corners|ending SEED
package main

import (
	"log"
	"os"
	"strconv"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/testenv/flawed"
)

func main() {
	level, _ := strconv.Atoi(os.Args[1])
	seed, _ := strconv.ParseUint(os.Args[3], 10, 64)
	if err := engine.Serve(flawed.Player(level, os.Args[2], seed)); err != nil {
		log.Fatal(err)
	}
}
