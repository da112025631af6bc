package bitboard

// stableGo grows the set of stable discs from nothing. A disc is stable if, along
// each axis, it is at the edge, in a full line or beside a stable disc.
func stableGo(discs, empty uint64) (stable uint64) {
	a, b := unfilledLines(empty, inner[0], 1), unfilledLines(empty, inner[1], 7)
	c, d := unfilledLines(empty, inner[2], 8), unfilledLines(empty, inner[3], 9)
	for {
		s := stable
		stable = discs &^ (a&^(s<<1|s>>1) | b&^(s<<7|s>>7) | c&^(s<<8|s>>8) | d&^(s<<9|s>>9))
		if stable == s {
			return stable
		}
	}
}

// unfilledLines returns the inner squares of the lines along one axis that have an
// empty square.
func unfilledLines(empty, inner uint64, step uint) uint64 {
	up, down := empty, empty
	for range 6 {
		up, down = up|up<<step&inner, down|down>>step&inner
	}
	return (up | down) & inner
}
