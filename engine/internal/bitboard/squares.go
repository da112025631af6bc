package bitboard

const (
	// Corners is the bitboard of a1, h1, a8 and h8.
	Corners = 0x8100000000000081
	// Centre is the bitboard of d4, e4, d5 and e5.
	Centre = 0x0000001818000000
)

// The four axes are the row, one diagonal, the column and the other diagonal.
// The assembly gives each a lane of a vector.
var (
	steps = [4]uint64{1, 7, 8, 9}
	// inner has the squares that can be flipped along each axis.
	inner = [4]uint64{innerColumns, 0x007e7e7e7e7e7e00, 0x00ffffffffffff00, 0x007e7e7e7e7e7e00}
)

// square holds the precomputed masks of one square. It is padded to 256 bytes, so
// that the assembly can index squares with a shift.
type square struct {
	up, down [4]uint64 // the rays along each axis, towards higher and lower bits
	bit      [4]uint64
	// Shuffling a bitboard's bytes by spread and masking them by lines leaves one byte
	// for each square of the four lines through this square.
	spread      [32]byte
	lines       [4]uint64
	quadrant    uint64
	column, row uint64 // the square's column and row, as offsets into lineFlips
	penalty     int32
	_           [68]byte
}

var squares = func() (all [64]square) {
	for s := range all {
		at, x, y := &all[s], s%8, s/8
		for axis, step := range [4][2]int{{1, 0}, {-1, 1}, {0, 1}, {1, 1}} {
			at.up[axis], at.down[axis] = ray(x, y, step[0], step[1]), ray(x, y, -step[0], -step[1])
			at.bit[axis], at.lines[axis] = 1<<s, at.up[axis]|at.down[axis]
		}
		for i := range 8 {
			at.spread[i], at.spread[8+i], at.spread[16+i], at.spread[24+i] = byte(y), byte(i), byte(i), byte(i)
		}
		at.penalty = squarePenalties[min(x, 7-x)][min(y, 7-y)]
		at.lines[0] = 0x8040201008040201
		at.quadrant, at.column, at.row = quadrants[x/4+y/4*2], uint64(256*x), uint64(256*y)
	}
	return all
}()

func ray(x, y, dx, dy int) (ray uint64) {
	for x, y = x+dx, y+dy; x >= 0 && x < 8 && y >= 0 && y < 8; x, y = x+dx, y+dy {
		ray |= 1 << (y*8 + x)
	}
	return ray
}

// lineFlips counts the flips of a move that fills a line of eight squares. It is
// indexed by the move's place in the line, and by the squares of the line that are
// not the mover's.
var lineFlips = func() (all [8][256]uint8) {
	for place := range all {
		for other := range all[place] {
			for _, step := range [2]int{-1, 1} {
				for i, run := place+step, uint8(0); i >= 0 && i < 8; i, run = i+step, run+1 {
					if other>>i&1 == 0 {
						all[place][other] += run
						break
					}
				}
			}
		}
	}
	return all
}()
