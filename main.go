// Outflank runs Reversi and Othello tournaments, on one machine or many.
package main

import (
	"os"

	"github.com/outflank-reversi/outflank/internal/cli"
)

func main() { os.Exit(cli.Main()) }
