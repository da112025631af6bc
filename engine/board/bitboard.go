package board

import "github.com/outflank-reversi/outflank/engine/internal/bitboard"

// Moves gives the empty squares where mover would flip at least one of
// other's discs.
func Moves(mover, other uint64) uint64 { return bitboard.Moves(mover, other) }

// Flips gives the discs of other that mover would flip by playing on the
// empty square s.
func Flips(mover, other uint64, s Square) uint64 { return bitboard.Flips(mover, other, int(s)) }
