// Package textfile reads text files the way people and editors save them.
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

// ErrBinary is for content with a zero byte in it.
var ErrBinary = errors.New("this is not a text file; save it as plain text in UTF-8")

func bare(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
