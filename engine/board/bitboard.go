package board

import "github.com/outflank-reversi/outflank/engine/internal/bitboard"

// Moves returns the empty squares where mover would flip at least one of other's
// discs. Both arguments and the result are bitboards.
func Moves(mover, other uint64) uint64 { return bitboard.Moves(mover, other) }

// Flips returns the discs of other that mover would flip by playing on the empty
// square s.
func Flips(mover, other uint64, s Square) uint64 { return bitboard.Flips(mover, other, int(s)) }
