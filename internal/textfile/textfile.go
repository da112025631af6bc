// Package textfile reads text files the way people and editors save them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Text is a file's content as UTF-8 with LF line ends.
type Text struct {
	Content string
	// GuessedLine is the first line that was not Unicode and was read as
	// Windows-1252, or 0.
	GuessedLine int
}

// Open reads the named file. Its errors do not repeat the name.
func Open(path string, maxMiB int64) (Text, error) {
	f, err := os.Open(path)
	if err != nil {
		return Text{}, bare(err)
	}
	defer f.Close()
	return Read(f, maxMiB)
}

// Read refuses more than maxMiB mebibytes without reading further.
func Read(r io.Reader, maxMiB int64) (Text, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxMiB<<20+1))
	if err != nil {
		return Text{}, bare(err)
	}
	if int64(len(data)) > maxMiB<<20 {
		return Text{}, fmt.Errorf("the file is larger than the limit of %d MiB", maxMiB)
	}
	if wide := wideEncoding(data); wide != nil {
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return Text{}, err
		}
	}
	// Ctrl-Z ends some DOS files; a mark inside is left by joining files.
	content := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "").
		Replace(strings.TrimRight(string(data), "\x1a\x00"))
	if strings.Contains(content, "\x00") {
		return Text{}, errors.New("this is not a text file; save it as plain text in UTF-8")
	}
	text := Text{Content: content}
	if !utf8.ValidString(content) {
		text, err = guess(content)
	}
	text.Content = unpaste(text.Content)
	return text, err
}

var codeFence = regexp.MustCompile("(?m)^```\\w* *$")

// unpaste removes what copying from a web page brings along, and keeps the
// lines where they are.
func unpaste(content string) string {
	if strings.Contains(content, "```") {
		content = codeFence.ReplaceAllString(content, "")
	}
	return strings.ReplaceAll(content, "\u00a0", " ")
}

func guess(content string) (Text, error) {
	text := Text{GuessedLine: 1}
	for line := range strings.Lines(content) {
		if !utf8.ValidString(line) {
			break
		}
		text.GuessedLine++
	}
	var err error
	text.Content, err = charmap.Windows1252.NewDecoder().String(content)
	return text, err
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

func bare(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
