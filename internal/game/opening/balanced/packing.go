package balanced

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Many openings share their first moves, so a packed book lists each such prefix once: a 16-bit count, then a byte
// for each square. Each opening is then a big-endian record of its prefix's number and its other squares, six bits
// each. Numbering the legal moves would be a little smaller, but far slower to unpack.
const (
	prefixPlies = 6
	suffixPlies = 6
	plies       = prefixPlies + suffixPlies
	recordSize  = 6
	maxPrefixes = 1 << (8*recordSize - 6*suffixPlies)
)

// Pack encodes openings in the form of book.bin, the file that this package embeds.
func Pack(openings [][]board.Square) ([]byte, error) {
	var prefixes, records []byte
	numbers := map[[prefixPlies]board.Square]uint64{}
	for i, moves := range openings {
		if len(moves) != plies {
			return nil, fmt.Errorf("opening %d has %d plies, not %d", i+1, len(moves), plies)
		}
		prefix := [prefixPlies]board.Square(moves)
		record, known := numbers[prefix]
		if !known {
			record = uint64(len(numbers))
			if record == maxPrefixes {
				return nil, fmt.Errorf("the openings begin in more than %d ways", maxPrefixes)
			}
			numbers[prefix] = record
			for _, move := range prefix {
				prefixes = append(prefixes, byte(move))
			}
		}
		for _, move := range moves[prefixPlies:] {
			record = record<<6 | uint64(move)
		}
		records = append(records, binary.BigEndian.AppendUint64(nil, record)[8-recordSize:]...)
	}
	return slices.Concat(binary.BigEndian.AppendUint16(nil, uint16(len(numbers))), prefixes, records), nil
}

// unpack reverses Pack. It checks nothing, because its only input is book.bin, whose content a test pins.
func unpack(packed string) []byte {
	prefixes := packed[2:][:prefixPlies*number(packed[:2])]
	records := packed[2+len(prefixes):]
	book := make([]byte, 0, len(records)/recordSize*(1+plies))
	for ; records != ""; records = records[recordSize:] {
		record := number(records[:recordSize])
		book = append(book, plies)
		book = append(book, prefixes[record>>(6*suffixPlies)*prefixPlies:][:prefixPlies]...)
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
