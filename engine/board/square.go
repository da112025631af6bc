// Package board holds the rules of Othello and Reversi on bitboards.
//
// A bitboard is a uint64 with one bit for each square: bit 0 is a1 (top left), bit 7
// is h1 and bit 63 is h8.
package board

// Square is a place on the board, from 0 (a1) to 63 (h8), row by row.
type Square uint8

// ParseSquare reads a name such as "f5" or "F5".
func ParseSquare(name string) (Square, bool) {
	if len(name) != 2 {
		return 0, false
	}
	column, row := (name[0]|0x20)-'a', name[1]-'1'
	if column > 7 || row > 7 {
		return 0, false
	}
	return Square(row*8 + column), true
}

const squareNames = "a1b1c1d1e1f1g1h1a2b2c2d2e2f2g2h2a3b3c3d3e3f3g3h3a4b4c4d4e4f4g4h4" +
	"a5b5c5d5e5f5g5h5a6b6c6d6e6f6g6h6a7b7c7d7e7f7g7h7a8b8c8d8e8f8g8h8"

// String returns the square's name in lower case, or "??" if s is off the board.
func (s Square) String() string {
	if s > 63 {
		return "??"
	}
	return squareNames[2*s : 2*s+2]
}

// Bit returns the bitboard of s alone, or 0 if s is off the board.
func (s Square) Bit() uint64 { return 1 << s }

// Colour is a side: Black or White.
type Colour uint8

// The two sides.
const (
	Black Colour = iota
	White
)

// Opponent returns the other side.
func (c Colour) Opponent() Colour { return c ^ 1 }

// String returns "black" or "white".
func (c Colour) String() string {
	if c == Black {
		return "black"
	}
	return "white"
}
