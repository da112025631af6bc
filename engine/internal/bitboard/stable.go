package bitboard

// stableGo grows the set from nothing. A disc joins when, along each axis, it
// is at the edge, in a full line or beside one that has joined.
func stableGo(discs, empty uint64) (stable uint64) {
	a, b := exposed(empty, inner[0], 1), exposed(empty, inner[1], 7)
	c, d := exposed(empty, inner[2], 8), exposed(empty, inner[3], 9)
	for {
		s := stable
		stable = discs &^ (a&^(s<<1|s>>1) | b&^(s<<7|s>>7) | c&^(s<<8|s>>8) | d&^(s<<9|s>>9))
		if stable == s {
			return stable
		}
	}
}

// exposed gives the inner squares of the lines that have an empty square.
func exposed(empty, inner uint64, step uint) uint64 {
	up, down := empty, empty
	for range 6 {
		up, down = up|up<<step&inner, down|down>>step&inner
	}
	return (up | down) & inner
}
