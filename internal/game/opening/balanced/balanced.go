// Package balanced holds the book of balanced Othello openings that Outflank ships.
package balanced

import (
	_ "embed"
	"sync"
)

//go:generate go run ../../../.. engine openings --count 100000 --plies 12 --depth 8 --window 7 --seed 1 --out book.txt
//go:generate go run ./pack book.txt book.bin

// Version goes up whenever the book changes.
const Version = 2

//go:embed book.bin
var packed string

var book = sync.OnceValue(func() []byte { return unpack(packed) })

// Book returns the openings in the form that opening.Book stores: for each its length, then its squares. The bytes
// are shared, and must not be changed.
func Book() []byte { return book() }
