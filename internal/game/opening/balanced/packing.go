package balanced

// Many openings share their first moves, so a packed book lists each such prefix once: a 16-bit count, then a byte
// for each square. Each opening is then a big-endian record of its prefix's number and its other squares, six bits
// each. Numbering the legal moves would be a little smaller, but far slower to unpack.
const (
	prefixPlies = 6
	suffixPlies = 6
	plies       = prefixPlies + suffixPlies
	recordSize  = 6
)

// unpack checks nothing, because its only input is book.bin, whose content a test pins.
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
