package eval

// moveShapes lists the squares of each move pattern, which shows who can play where. That depends on discs far away, so
// no pattern of discs can tell it. Only the network has them, and reads each at every corner.
var moveShapes = [cornerMoveLanes]string{
	"a1 b1 c1 a2 b2 a3",
	"b1 c1 d1 e1 f1 g1",
	"b2 c2 d2 e2 f2 g2",
	"c2 d2 b3 c3 b4 d3",
}

const (
	cornerMoveLanes = 4
	// A move pattern's index has a digit in base 5 for each of its six squares: 0 if it is taken, and if it is empty 1,
	// plus 1 if the mover can play there, plus 2 if the opponent can.
	moveShapeEntries = 5 * 5 * 5 * 5 * 5 * 5
	// MoveVectors is how many of the network's vectors, at their end, are those of the move patterns.
	MoveVectors = cornerMoveLanes * moveShapeEntries
)

// moveIndexer has, for each row and each set of squares in it, what a 1 on those squares adds to each index. A word
// holds a corner's four indices.
type moveIndexer [8][256][4]uint64

func newMoveIndexer() *moveIndexer {
	l := new(moveIndexer)
	for lane, shape := range moveShapes {
		for corner, turn := range quarterTurns {
			digit := uint64(1) << (16 * lane)
			for _, s := range imageOf(shape, turn) {
				for squares := range uint64(256) {
					l[s/8][squares][corner] += squares >> (s % 8) & 1 * digit
				}
				digit *= 5
			}
		}
	}
	return l
}

// find returns each corner's entries, in a table where those of the move patterns start at first.
func (l *moveIndexer) find(first int, empty, moves, replies uint64) (entries [4][cornerMoveLanes]int32) {
	var words [4]uint64
	for row := range l {
		a, b, c := &l[row][uint8(empty>>(8*row))], &l[row][uint8(moves>>(8*row))], &l[row][uint8(replies>>(8*row))]
		for corner := range words {
			words[corner] += a[corner] + b[corner] + 2*c[corner]
		}
	}
	for corner, word := range words {
		for lane := range cornerMoveLanes {
			entries[corner][lane] = int32(first + lane*moveShapeEntries + int(uint16(word>>(16*lane))))
		}
	}
	return entries
}
