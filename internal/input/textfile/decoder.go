package textfile

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const pieceSize = 1 << 16

// Decoder streams a file of any size as UTF-8 with LF line ends.
type Decoder struct {
	// GuessedLine is as in Text, for what has been read so far.
	GuessedLine int

	in    *bufio.Reader
	ready []byte
	lines int
	err   error
}

// NewDecoder reads the start of r, to find its encoding.
func NewDecoder(r io.Reader) *Decoder {
	in := bufio.NewReaderSize(r, pieceSize)
	start, err := in.Peek(4)
	if err != nil && err != io.EOF {
		return &Decoder{err: bare(err)}
	}
	if wide := wideEncoding(start); wide != nil {
		in = bufio.NewReaderSize(wide.NewDecoder().Reader(in), pieceSize)
	}
	return &Decoder{in: in}
}

func (d *Decoder) Read(p []byte) (int, error) {
	for len(d.ready) == 0 {
		if d.err != nil {
			return 0, d.err
		}
		d.ready = d.decode(d.nextPiece())
	}
	n := copy(p, d.ready)
	d.ready = d.ready[n:]
	return n, nil
}

// nextPiece gives whole lines, or of a long line whole characters.
func (d *Decoder) nextPiece() []byte {
	piece, err := d.in.Peek(pieceSize)
	if err != nil {
		d.err = bare(err)
		return bytes.TrimRight(piece, "\x1a\x00") // Ctrl-Z ends some DOS files
	}
	n := bytes.LastIndexByte(piece, '\n') + 1
	if n == 0 {
		for n = len(piece) - 1; n > len(piece)-2*utf8.UTFMax && (!utf8.RuneStart(piece[n]) || piece[n-1] == '\r'); {
			n--
		}
	}
	_, _ = d.in.Discard(n) // it is in the buffer
	return piece[:n]
}

var (
	lineEnds  = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	codeFence = regexp.MustCompile("(?m)^```\\w* *$")
)

// decode keeps the lines where they are, and copies only what it must change.
func (d *Decoder) decode(piece []byte) []byte {
	if bytes.IndexByte(piece, '\r') >= 0 {
		piece = []byte(lineEnds.Replace(string(piece)))
	}
	// A mark inside is left by joining files.
	piece = replace(piece, "\ufeff", "")
	if !utf8.Valid(piece) {
		piece = d.guess(piece)
	}
	d.lines += bytes.Count(piece, []byte("\n"))
	// Copying from a web page brings these along.
	if bytes.Contains(piece, []byte("```")) {
		piece = codeFence.ReplaceAll(piece, nil)
	}
	return replace(piece, "\u00a0", " ")
}

func replace(text []byte, old, with string) []byte {
	if !bytes.Contains(text, []byte(old)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(old), []byte(with))
}

// guess goes line by line, since joined files need not share an encoding.
func (d *Decoder) guess(piece []byte) []byte {
	text, number := make([]byte, 0, len(piece)+len(piece)/4), d.lines
	for line := range bytes.Lines(piece) {
		if number++; utf8.Valid(line) {
			text = append(text, line...)
			continue
		}
		if d.GuessedLine == 0 {
			d.GuessedLine = number
		}
		for _, b := range line {
			text = utf8.AppendRune(text, charmap.Windows1252.DecodeByte(b))
		}
	}
	return text
}

// wideEncoding spots UTF-16 and UTF-32 by their mark, or UTF-16 by the zero
// bytes that it puts beside ASCII.
func wideEncoding(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\xfe\xff"), len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}
