package bitboard

import "math/bits"

// innerColumns is columns b to g. A disc flipped along a row or a diagonal is
// never in an outer column, so this mask stops a shift from wrapping into the next
// row.
const innerColumns = 0x7e7e7e7e7e7e7e7e

func movesGo(mover, other uint64) uint64 {
	inner := other & innerColumns
	moves := reachUp(mover, inner, 1) | reachDown(mover, inner, 1) |
		reachUp(mover, other, 8) | reachDown(mover, other, 8) |
		reachUp(mover, inner, 7) | reachDown(mover, inner, 7) |
		reachUp(mover, inner, 9) | reachDown(mover, inner, 9)
	return moves &^ (mover | other)
}

// reachUp returns the squares just past each run of up to six discs of over that
// starts beside a disc of from, towards higher bits.
func reachUp(from, over uint64, step uint) uint64 {
	run := over & (from << step)
	run |= over & (run << step)
	twos := over & (over << step)
	run |= twos & (run << (2 * step))
	run |= twos & (run << (2 * step))
	return run << step
}

func reachDown(from, over uint64, step uint) uint64 {
	run := over & (from >> step)
	run |= over & (run >> step)
	twos := over & (over >> step)
	run |= twos & (run >> (2 * step))
	run |= twos & (run >> (2 * step))
	return run >> step
}

func flipsGo(mover, other uint64, s int) uint64 {
	at := &squares[s&63]
	return flipUp(mover, other, at.up[0]) | flipUp(mover, other, at.up[1]) |
		flipUp(mover, other, at.up[2]) | flipUp(mover, other, at.up[3]) |
		flipDown(mover, other, at.down[0]) | flipDown(mover, other, at.down[1]) |
		flipDown(mover, other, at.down[2]) | flipDown(mover, other, at.down[3])
}

// flipUp returns the flips along a ray towards higher bits. It finds the nearest
// square with no disc of other; if mover has that square, everything before it
// flips. There is no branch, because the CPU could not predict it.
func flipUp(mover, other, ray uint64) uint64 {
	stops := ray &^ other
	end := stops & -stops & mover
	return (end - 1) & ray & uint64(int64(-end)>>63)
}

func flipDown(mover, other, ray uint64) uint64 {
	end := uint64(1) << ((bits.Len64(ray&^other|1) - 1) & 63) & mover & ray
	return -(end << 1) & ray
}

func countRepliesGo(mover, other, legal uint64) (leaves uint64) {
	for ; legal != 0; legal &= legal - 1 {
		flips := flipsGo(mover, other, bits.TrailingZeros64(legal))
		replies := movesGo(other^flips, mover|flips|legal&-legal)
		leaves += uint64(max(bits.OnesCount64(replies), 1))
	}
	return leaves
}
