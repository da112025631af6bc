package process

import (
	"bytes"

	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	tailSize  = referee.MaxEvidence
	tailLines = 40
	// tailWidth is the length to which a line of dialogue is cut, to leave room for other lines.
	tailWidth = 240
)

// tail keeps the end of any amount of output, and allocates nothing.
type tail struct {
	data [4 * tailSize]byte
	size int
}

func (t *tail) reserve(n int) []byte {
	if t.size+n > len(t.data) {
		t.size = copy(t.data[:], t.data[t.size-tailSize:t.size])
	}
	t.size += n
	return t.data[t.size-n : t.size]
}

func (t *tail) add(data []byte) {
	data = data[max(0, len(data)-tailSize):]
	copy(t.reserve(len(data)), data)
}

func (t *tail) addLine(mark byte, line []byte) {
	line = line[:min(len(line), tailWidth)]
	room := t.reserve(len(line) + 3)
	room[0], room[1], room[len(room)-1] = mark, ' ', '\n'
	copy(room[2:], line)
}

// String returns the last lines. It drops a first line that may be cut short, unless that is the only line.
func (t *tail) String() string {
	lines := bytes.Split(bytes.TrimRight(t.data[max(0, t.size-tailSize):t.size], "\r\n"), []byte("\n"))
	if t.size > tailSize && len(lines) > 1 {
		lines = lines[1:]
	}
	return string(bytes.Join(lines[max(0, len(lines)-tailLines):], []byte("\n")))
}
