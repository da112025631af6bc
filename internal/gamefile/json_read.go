package gamefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
)

var arrayOfObjects = regexp.MustCompile(`^\s*\[\s*[{\]]`)

// readJSON reads games in any layout of JSON: arrays of objects, or one object after
// another.
func readJSON(r *fileReader, in io.Reader) error {
	text := newLineReader(in)
	inArrays := arrayOfObjects.Match(text.top())
	// The decoder holds a whole value, so each value may read only so much more.
	limited := &io.LimitedReader{R: text, N: 2 * maxRecordBytes}
	decoder := json.NewDecoder(limited)
	r.unit = "game"
	var g Game
	var fields jsonObject
	var object json.RawMessage
	for number := 1; ; number++ {
		limited.N = 2 * maxRecordBytes
		var err error
		for inArrays && err == nil && (decoder.InputOffset() == 0 || !decoder.More()) {
			err = enterNextArray(decoder)
		}
		if err == nil {
			err = decoder.Decode(&object)
			if inArrays && errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			}
		}
		switch {
		case err != nil && limited.N == 0 || len(object) > maxRecordBytes:
			return r.unreadable(fmt.Errorf("game %d is longer than the limit of 1 MiB; the file should be an array of games", number))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return r.unreadable(fmt.Errorf("its JSON is damaged at game %d: %w", number, err))
		}
		g = Game{namesClean: true}
		if err := r.deliver(number, &g, r.parseObject(number, &g, &fields, object)); err != nil {
			return err
		}
	}
}

// enterNextArray reads the end of the current array, if there is one, and the start of
// the next. It returns io.EOF after the last.
func enterNextArray(decoder *json.Decoder) error {
	if decoder.InputOffset() > 0 {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
	}
	token, err := decoder.Token()
	if err == nil && token != json.Delim('[') {
		return errors.New("there is more after the array")
	}
	return err
}
