// Package textfile reads text files however editors and spreadsheets saved them,
// replaces files whole, and keeps CSV cells from being taken for formulas.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

// Text is a file's content as UTF-8 with LF line ends.
type Text struct {
	Content string
	// GuessedLine is the first line that was not Unicode and was read as
	// Windows-1252, or 0.
	GuessedLine int
}

// Open reads and decodes the file at path, up to maxMiB mebibytes. Its errors leave
// out the path.
func Open(path string, maxMiB int64) (Text, error) {
	f, err := os.Open(path)
	if err != nil {
		return Text{}, withoutPath(err)
	}
	defer f.Close()
	return Read(f, maxMiB)
}

// OpenRaw is Open for a file that is not text.
func OpenRaw(path string, maxMiB int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer f.Close()
	return readLimited(f, maxMiB)
}

func readLimited(r io.Reader, maxMiB int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxMiB<<20+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if int64(len(data)) > maxMiB<<20 {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxMiB)
	}
	return data, nil
}

// Read decodes all of r. It refuses more than maxMiB mebibytes, without reading
// further.
func Read(r io.Reader, maxMiB int64) (Text, error) {
	data, err := readLimited(r, maxMiB)
	if err != nil {
		return Text{}, err
	}
	decoder := NewDecoder(bytes.NewReader(data))
	var content strings.Builder
	if _, err := io.Copy(&content, decoder); err != nil {
		return Text{}, err
	}
	if strings.Contains(content.String(), "\x00") {
		return Text{}, ErrBinary
	}
	return Text{content.String(), decoder.GuessedLine}, nil
}

// ErrBinary is the error for content with a zero byte in it.
var ErrBinary = errors.New("this is not a text file; save it as plain text in UTF-8")

// withoutPath drops the operation and the path from a file's error, for callers that
// name the file themselves.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
