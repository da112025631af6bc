package eval

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

//go:embed weights.bin
var builtinFile []byte

// Builtin returns the weights that are embedded in the binary. The first call
// unpacks them.
var Builtin = sync.OnceValue(func() *Weights {
	values, err := decode(bytes.NewReader(builtinFile))
	if err != nil {
		panic("the built-in weights: " + err.Error()) // cannot happen: a test decodes the same file
	}
	return New(values)
})

// Encode writes values in the format of weights.bin: all the values of one knot
// after another, each as a varint of its change since the knot before, and the
// whole gzipped.
func Encode(w io.Writer, values [][Knots]int16) error {
	var plain []byte
	for knot := range Knots {
		for _, v := range values {
			if knot > 0 {
				v[knot] -= v[knot-1]
			}
			plain = binary.AppendVarint(plain, int64(v[knot]))
		}
	}
	zipped := gzip.NewWriter(w)
	_, err := zipped.Write(plain)
	return errors.Join(err, zipped.Close())
}

var errOtherPatterns = errors.New("these are not the weights of this evaluation's patterns")

// decode is the reverse of Encode.
func decode(r io.Reader) ([][Knots]int16, error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	plain, values := bufio.NewReader(unzipped), make([][Knots]int16, Parameters())
	for knot := range Knots {
		for i := range values {
			change, err := binary.ReadVarint(plain)
			if err != nil {
				return nil, errors.Join(errOtherPatterns, err)
			}
			values[i][knot] = values[i][max(knot-1, 0)] + int16(change)
		}
	}
	if _, err := plain.ReadByte(); !errors.Is(err, io.EOF) {
		return nil, errors.Join(errOtherPatterns, err)
	}
	return values, nil
}
