// Package balanced holds the book of balanced Othello openings that Outflank ships.
package balanced

import (
	_ "embed"
	"sync"
)

// Version names the book, which is frozen: stored games depend on it, and the search that chose it has changed since.
const Version = 2

//go:embed book.bin
var packed string

var book = sync.OnceValue(func() []byte { return unpack(packed) })

// Book returns the openings in the form that opening.Book stores: for each its length, then its squares. The bytes
// are shared, and must not be changed.
func Book() []byte { return book() }
