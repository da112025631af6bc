package board

import "math/bits"

// Canonical returns one fixed choice among the eight rotations and reflections of
// p, so that symmetric positions compare equal.
func (p Position) Canonical() Position {
	best := p
	// Alternating a vertical flip and a transposition visits all eight symmetries.
	for i := range 7 {
		if i%2 == 0 {
			p.Mover, p.Other = bits.ReverseBytes64(p.Mover), bits.ReverseBytes64(p.Other)
		} else {
			p.Mover, p.Other = transpose(p.Mover), transpose(p.Other)
		}
		if p.Mover < best.Mover || p.Mover == best.Mover && p.Other < best.Other {
			best = p
		}
	}
	return best
}

// transpose reflects a bitboard in the a1-h8 diagonal.
func transpose(b uint64) uint64 {
	b = swapBits(b, 0x00aa00aa00aa00aa, 7)
	b = swapBits(b, 0x0000cccc0000cccc, 14)
	return swapBits(b, 0x00000000f0f0f0f0, 28)
}

func swapBits(b, mask uint64, distance uint) uint64 {
	differ := (b ^ b>>distance) & mask
	return b ^ differ ^ differ<<distance
}
