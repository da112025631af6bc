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
var shipped []byte

// Shipped gives the evaluation that is built in. The first call unpacks it.
var Shipped = sync.OnceValue(func() *Weights {
	values, err := decode(bytes.NewReader(shipped))
	if err != nil {
		panic("the built-in weights: " + err.Error()) // a test reads them
	}
	return New(values)
})

// Encode writes values as weights.bin holds them: knot after knot, each value a
// varint of its change since the knot before, and the whole gzipped.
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
	packer := gzip.NewWriter(w)
	_, err := packer.Write(plain)
	return errors.Join(err, packer.Close())
}

var errOtherPatterns = errors.New("these are not the weights of this evaluation's patterns")

// decode is the reverse of Encode.
func decode(r io.Reader) ([][Knots]int16, error) {
	unpacker, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	plain, values := bufio.NewReader(unpacker), make([][Knots]int16, Parameters())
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
