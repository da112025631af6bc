package record

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// WTHORNames holds the players of WTHOR.JOU and the events of WTHOR.TRN. The games
// of every .wtb file in the same folder refer to these names by number, so names
// are only ever added.
type WTHORNames struct{ players, events nameList }

const unknownName = "???"

// ParseWTHORNames reads the content of WTHOR.JOU and WTHOR.TRN. Pass nil for a
// file that does not exist.
func ParseWTHORNames(players, events []byte) (*WTHORNames, error) {
	n := &WTHORNames{nameList{file: "WTHOR.JOU", width: 20}, nameList{file: "WTHOR.TRN", width: 26}}
	if err := cmp.Or(n.players.parse(players), n.events.parse(events)); err != nil {
		return nil, err
	}
	return n, nil
}

// Reserve reads a .wtb file, and keeps new names from taking the numbers that its
// games use. This matters if the name files are missing, or older than the .wtb
// file.
func (n *WTHORNames) Reserve(games io.Reader) error {
	in := bufio.NewReaderSize(games, 1<<16)
	header, err := readWTHORHeader(in)
	if err != nil {
		return err
	}
	data := gameBuffer(header)
	for {
		if _, err := io.ReadFull(in, data); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		event, player := le.Uint16(data[eventOffset:]), max(le.Uint16(data[blackOffset:]), le.Uint16(data[whiteOffset:]))
		if int(event) < len(n.events.names) && int(player) < len(n.players.names) {
			continue
		}
		// Ignore a damaged record, whose random numbers could fill up the lists.
		if _, err := wthorGame(header, data, n); err == nil || len(data) == wthorGameSize10x10 {
			n.events.reserve(event)
			n.players.reserve(player)
		}
	}
}

// Files returns the new content of WTHOR.JOU and WTHOR.TRN. The content is nil for
// a file that exists and has gained no name.
func (n *WTHORNames) Files(created time.Time) (players, events []byte) {
	return n.players.fileContent(created), n.events.fileContent(created)
}

// nameList is the content of one WTHOR name file.
type nameList struct {
	file    string
	width   int    // bytes in an entry, including its terminating zero
	entries []byte // the entries as read from the file, followed by the new entries
	names   []string
	numbers map[string]uint16
	changed bool
}

func (l *nameList) parse(data []byte) error {
	l.numbers = map[string]uint16{}
	if data == nil {
		l.add(l.encode(unknownName))
		return nil
	}
	if len(data) < wthorHeaderSize || le.Uint32(data[gameCountOffset:]) != 0 {
		return fmt.Errorf("%s does not start with the header of a name file", l.file)
	}
	// Names past the header's count are kept, as some game may use them.
	stated, held := int(le.Uint16(data[nameCountOffset:])), (len(data)-wthorHeaderSize)/l.width
	if held < stated || held > math.MaxUint16 {
		return fmt.Errorf("%s holds %d names, but its header counts %d", l.file, held, stated)
	}
	for i := range held {
		l.add(data[wthorHeaderSize+i*l.width:][:l.width])
	}
	l.changed = false
	return nil
}

func (l *nameList) add(entry []byte) uint16 {
	number, name := uint16(len(l.names)), decodeName(entry)
	l.entries = append(append(l.entries, entry...), make([]byte, l.width-len(entry))...)
	l.names, l.changed = append(l.names, name), true
	if _, ok := l.numbers[name]; !ok {
		l.numbers[name] = number
	}
	return number
}

func (l *nameList) reserve(number uint16) {
	for len(l.names) <= min(int(number), math.MaxUint16-1) {
		l.add([]byte(l.name(uint16(len(l.names)))))
	}
}

func (l *nameList) name(number uint16) string {
	if int(number) >= len(l.names) {
		return "#" + strconv.Itoa(int(number))
	}
	if l.names[number] == unknownName {
		return ""
	}
	return l.names[number]
}

// number returns a name's number, and adds the name if it is new.
func (l *nameList) number(name string, lost *losses) (uint16, error) {
	if name == unknownName {
		lost.add(`the name "???"`, "it ends in a code that keeps it from meaning unknown")
		name += nameCode(name)
	}
	name = cmp.Or(name, unknownName)
	if number, ok := l.numbers[name]; ok {
		return number, nil
	}
	entry := l.encode(name)
	stored := decodeName(entry)
	if stored != name {
		lost.add(fmt.Sprintf("a name of over %d bytes in %s", l.width-1, l.file), "it is cut short, and ends in a code that keeps it distinct")
	}
	if number, ok := l.numbers[stored]; ok {
		return number, nil
	}
	if len(l.names) == math.MaxUint16 {
		return 0, fmt.Errorf("%s is full, at %d names", l.file, len(l.names))
	}
	return l.add(entry), nil
}

// encode returns the entry for a name. A name that is too long is cut short and
// ends in a hash, so it always gets the same entry.
func (l *nameList) encode(name string) []byte {
	entry := encodeName(name)
	if len(entry) < l.width && !bytes.ContainsRune(entry, 0) {
		return entry
	}
	code := nameCode(name)
	runes := []rune(strings.ReplaceAll(name, "\x00", " "))
	for n := min(len(runes), l.width); ; n-- {
		entry = encodeName(string(runes[:n]) + code)
		if len(entry) < l.width {
			return entry
		}
	}
}

// nameCode returns the ending that keeps a changed name distinct.
func nameCode(name string) string {
	return fmt.Sprintf("~%06s", strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(name))>>1), 36))
}

// encodeName uses Windows-1252, the format's own encoding, if decodeName would
// read it back. Otherwise it uses UTF-8.
func encodeName(name string) []byte {
	if entry, err := charmap.Windows1252.NewEncoder().Bytes([]byte(name)); err == nil && !utf8.Valid(entry) {
		return entry
	}
	return []byte(name)
}

func decodeName(entry []byte) string {
	entry, _, _ = bytes.Cut(entry, []byte{0})
	if !utf8.Valid(entry) {
		entry, _ = charmap.Windows1252.NewDecoder().Bytes(entry) // cannot fail: every byte decodes
	}
	return norm.NFC.String(strings.TrimSpace(string(entry)))
}

func (l *nameList) fileContent(created time.Time) []byte {
	if !l.changed {
		return nil
	}
	header := wthorHeader(created)
	le.PutUint16(header[nameCountOffset:], uint16(len(l.names)))
	return append(header, l.entries...)
}
