package balanced

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Openings share their first moves, so a packed book lists those stems once: a
// 16-bit count, then a byte a square. Each opening is then a big-endian record
// of its stem's number and its other squares, six bits each. Numbering the
// legal moves would be a little smaller, but far slower to unpack.
const (
	prefixPlies = 6
	suffixPlies = 6
	plies       = prefixPlies + suffixPlies
	recordSize  = 6
	maxPrefixes = 1 << (8*recordSize - 6*suffixPlies)
)

// Pack gives the file that this package embeds.
func Pack(openings [][]board.Square) ([]byte, error) {
	var stems, records []byte
	numbers := map[[prefixPlies]board.Square]uint64{}
	for i, moves := range openings {
		if len(moves) != plies {
			return nil, fmt.Errorf("opening %d has %d plies, not %d", i+1, len(moves), plies)
		}
		stem := [prefixPlies]board.Square(moves)
		record, known := numbers[stem]
		if !known {
			if record = uint64(len(numbers)); record == maxPrefixes {
				return nil, fmt.Errorf("the openings begin in more than %d ways", maxPrefixes)
			}
			numbers[stem] = record
			for _, move := range stem {
				stems = append(stems, byte(move))
			}
		}
		for _, move := range moves[prefixPlies:] {
			record = record<<6 | uint64(move)
		}
		records = append(records, binary.BigEndian.AppendUint64(nil, record)[8-recordSize:]...)
	}
	return slices.Concat(binary.BigEndian.AppendUint16(nil, uint16(len(numbers))), stems, records), nil
}

// unpack trusts its input, which a test pins.
func unpack(packed string) []byte {
	stems := packed[2:][:prefixPlies*number(packed[:2])]
	records := packed[2+len(stems):]
	book := make([]byte, 0, len(records)/recordSize*(1+plies))
	for ; records != ""; records = records[recordSize:] {
		record := number(records[:recordSize])
		book = append(book, plies)
		book = append(book, stems[record>>(6*suffixPlies)*prefixPlies:][:prefixPlies]...)
		for shift := 6 * (suffixPlies - 1); shift >= 0; shift -= 6 {
			book = append(book, byte(record>>shift&63))
		}
	}
	return book
}

func number(bigEndian string) (n uint64) {
	for i := range len(bigEndian) {
		n = n<<8 | uint64(bigEndian[i])
	}
	return n
}
