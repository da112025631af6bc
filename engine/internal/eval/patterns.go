package eval

import (
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// shapes lists the squares of each pattern. A pattern has an instance wherever a
// symmetry of the board takes it, and all its instances share its weights.
var shapes = []string{
	"a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
	"a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
	"a1 b1 c1 a2 b2 c2 a3 b3 c3",
	"a1 b1 c1 d1 a2 b2 c2 a3 b3 a4",
	"a2 b2 c2 d2 e2 f2 g2 h2",
	"a3 b3 c3 d3 e3 f3 g3 h3",
	"a4 b4 c4 d4 e4 f4 g4 h4",
	"a1 b2 c3 d4 e5 f6 g7 h8",
	"a1 b1 c2 d3 e4 f5 g6 h7 h8",
	"b1 c1 d2 e3 f4 g5 h6 h7",
	"b2 d1 e2 f3 g4 h5 g7",
}

// lanes is the number of pattern instances, rounded up to whole vector registers.
// A spare lane has no squares, and always reads entry 0, which is 0.
const lanes = 48

// indexer maps a position to entries in a table. A pattern's index is a number in
// base 3, with a digit for each square: 0 for empty, 1 for the opponent's disc and 2
// for the mover's.
type indexer struct {
	// rows has, for each row and each set of the opponent's discs in it, what those
	// discs add to each lane's index. A word holds four 16-bit lanes.
	rows  [8][256][lanes / 4]uint64
	first [lanes]int32 // the start of each lane's entries
}

// entries lists the entries of a table that one position reads.
type entries struct {
	patterns [lanes]int32
	counts   [countFeatures]int32
}

// layout is the indexer of Weights, whose table is that of the position's phase.
type layout struct {
	indexer
	// parameter maps each entry to its trained parameter. Entries that are mirror
	// images share a parameter.
	parameter  []int32
	parameters int
}

func newLayout() *layout {
	l := new(layout)
	for range firstPattern {
		l.addEntry(len(l.parameter))
	}
	lane := 0
	for _, shape := range shapes {
		instances, mirror := instancesOf(shape)
		for _, squares := range instances {
			l.addLane(lane, len(l.parameter), squares)
			lane++
		}
		l.addPattern(mirror)
	}
	return l
}

func (l *indexer) addLane(lane, first int, squares []board.Square) {
	l.first[lane] = int32(first)
	for digit, s := range squares {
		for discs := range 256 {
			l.rows[s/8][discs][lane/4] += uint64(discs>>(s%8)&1*powersOf3[digit]) << (lane % 4 * 16)
		}
	}
}

func (l *layout) addPattern(mirror []int) {
	images := make([]int, 1, powersOf3[len(mirror)])
	for _, to := range mirror {
		for _, image := range images {
			images = append(images, image+powersOf3[to])
		}
		for _, image := range images[:len(images)/2] {
			images = append(images, image+2*powersOf3[to])
		}
	}
	first := len(l.parameter)
	for _, image := range images {
		l.addEntry(first + image)
	}
}

func (l *layout) addEntry(image int) {
	if image < len(l.parameter) {
		l.parameter = append(l.parameter, l.parameter[image])
		return
	}
	l.parameter = append(l.parameter, int32(l.parameters))
	l.parameters++
}

var powersOf3 = [...]int{1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683, 59049}

// instancesOf returns the squares of each instance of a shape. mirror says which
// digit each digit becomes when the shape is reflected onto itself.
func instancesOf(shape string) (instances [][]board.Square, mirror []int) {
	squares := imageOf(shape, 0)
	for digit := range squares {
		mirror = append(mirror, digit)
	}
	var seen []uint64
	for symmetry := range 8 {
		image, set := imageOf(shape, symmetry), uint64(0)
		for _, s := range image {
			set |= s.Bit()
		}
		switch at := slices.Index(seen, set); {
		case at < 0:
			instances, seen = append(instances, image), append(seen, set)
		case at == 0 && !slices.Equal(image, squares):
			for digit, s := range image {
				mirror[digit] = slices.Index(squares, s)
			}
		}
	}
	return instances, mirror
}

// imageOf returns a shape's squares under a symmetry, whose bits are: 4 to exchange
// rows and columns, and then 1 to flip left and right, and 2 top and bottom.
func imageOf(shape string, symmetry int) (image []board.Square) {
	for name := range strings.FieldsSeq(shape) {
		s, _ := board.ParseSquare(name)
		if symmetry&4 != 0 {
			s = s/8 + s%8*8
		}
		image = append(image, s^board.Square(symmetry&1*7|symmetry&2*28))
	}
	return image
}

// patternIndices returns each lane's pattern index, with four 16-bit lanes to a
// word.
func (l *indexer) patternIndices(mover, other uint64) (words [lanes / 4]uint64) {
	for i := 0; i < len(words); i += 4 {
		var a, b, c, d uint64
		for row, m, o := 0, mover, other; row < 8; row, m, o = row+1, m>>8, o>>8 {
			own, theirs := l.rows[row][uint8(m)][i:i+4], l.rows[row][uint8(o)][i:i+4]
			a += 2*own[0] + theirs[0]
			b += 2*own[1] + theirs[1]
			c += 2*own[2] + theirs[2]
			d += 2*own[3] + theirs[3]
		}
		words[i], words[i+1], words[i+2], words[i+3] = a, b, c, d
	}
	return words
}

func (l *indexer) findPortable(e *entries, mover, other, moves, replies uint64) {
	words := l.patternIndices(mover, other)
	for lane, first := range &l.first {
		e.patterns[lane] = first + int32(uint16(words[lane/4]>>(lane%4*16)))
	}
	countEntries(^(mover | other), moves, replies, &e.counts)
}

// sumPortable adds up the weights of a position.
func (l *layout) sumPortable(table []int16, mover, other, moves, replies uint64) (sum int16) {
	var counts [countFeatures]int32
	countEntries(^(mover | other), moves, replies, &counts)
	for _, entry := range &counts {
		sum += table[entry]
	}
	for i, word := range l.patternIndices(mover, other) {
		first := l.first[4*i : 4*i+4]
		sum += table[first[0]+int32(uint16(word))] + table[first[1]+int32(uint16(word>>16))] +
			table[first[2]+int32(uint16(word>>32))] + table[first[3]+int32(word>>48)]
	}
	return sum
}
