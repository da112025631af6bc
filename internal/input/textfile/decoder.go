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

const chunkSize = 1 << 16

// Decoder streams a text file of any size as UTF-8 with LF line ends. It reads UTF-8,
// UTF-16 with or without a byte order mark, UTF-32 with one, and takes any line that
// is not valid UTF-8 as Windows-1252.
type Decoder struct {
	// GuessedLine is the first line so far that was read as Windows-1252, or 0.
	GuessedLine int
	// Spaces replaces the no-break spaces in each stretch of lines. The default is
	// PlainSpaces.
	Spaces func(text []byte) []byte

	in    *bufio.Reader
	ready []byte
	lines int
	err   error
}

// NewDecoder reads the start of r, to find its encoding.
func NewDecoder(r io.Reader) *Decoder {
	in := bufio.NewReaderSize(r, chunkSize)
	start, err := in.Peek(4)
	if err != nil && err != io.EOF {
		return &Decoder{err: withoutPath(err)}
	}
	if detected := detectUTF16Or32(start); detected != nil {
		in = bufio.NewReaderSize(detected.NewDecoder().Reader(in), chunkSize)
	}
	return &Decoder{in: in, Spaces: PlainSpaces}
}

func (d *Decoder) Read(p []byte) (int, error) {
	for len(d.ready) == 0 {
		if d.err != nil {
			return 0, d.err
		}
		d.ready = d.decode(d.nextChunk())
	}
	n := copy(p, d.ready)
	d.ready = d.ready[n:]
	return n, nil
}

// nextChunk returns whole lines or, from a line longer than chunkSize, whole
// characters.
func (d *Decoder) nextChunk() []byte {
	chunk, err := d.in.Peek(chunkSize)
	if err != nil {
		d.err = withoutPath(err)
		return bytes.TrimRight(chunk, "\x1a\x00") // Ctrl-Z ends some DOS files
	}
	n := bytes.LastIndexByte(chunk, '\n') + 1
	if n == 0 {
		for n = len(chunk) - 1; n > len(chunk)-2*utf8.UTFMax && (!utf8.RuneStart(chunk[n]) || chunk[n-1] == '\r'); {
			n--
		}
	}
	_, _ = d.in.Discard(n) // cannot fail: Peek has buffered these bytes
	return chunk[:n]
}

var (
	lineEnds  = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	codeFence = regexp.MustCompile("(?m)^```\\w* *$")
)

// decode cleans a chunk without changing its number of lines. It copies the chunk only
// if something must change.
func (d *Decoder) decode(chunk []byte) []byte {
	if bytes.IndexByte(chunk, '\r') >= 0 {
		chunk = []byte(lineEnds.Replace(string(chunk)))
	}
	// Joining files leaves byte order marks in the middle.
	chunk = replace(chunk, "\ufeff", "")
	if !utf8.Valid(chunk) {
		chunk = d.decodeWindows1252Lines(chunk)
	}
	d.lines += bytes.Count(chunk, []byte("\n"))
	// Copying from a web page brings along code fences and non-breaking spaces.
	if bytes.Contains(chunk, []byte("```")) {
		chunk = codeFence.ReplaceAll(chunk, nil)
	}
	return d.Spaces(chunk)
}

// NoBreakSpace is U+00A0.
const NoBreakSpace = "\u00a0"

// PlainSpaces turns every no-break space into a space.
func PlainSpaces(text []byte) []byte { return replace(text, NoBreakSpace, " ") }

func replace(text []byte, old, with string) []byte {
	if !bytes.Contains(text, []byte(old)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(old), []byte(with))
}

// decodeWindows1252Lines converts the lines that are not valid UTF-8. It decides line
// by line, since files that were joined need not share an encoding.
func (d *Decoder) decodeWindows1252Lines(chunk []byte) []byte {
	text, number := make([]byte, 0, len(chunk)+len(chunk)/4), d.lines
	for line := range bytes.Lines(chunk) {
		number++
		if utf8.Valid(line) {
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

// detectUTF16Or32 spots UTF-16 and UTF-32 by their byte order mark, or UTF-16 by the
// zero bytes that it puts beside ASCII. It returns nil for other data.
func detectUTF16Or32(data []byte) encoding.Encoding {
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
