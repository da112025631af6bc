package eval

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
)

//go:embed network.bin
var builtinNetworkFile []byte

// BuiltinNetwork returns the network that is embedded in the binary. The first call unpacks it.
var BuiltinNetwork = sync.OnceValue(func() *Network {
	n, err := decodeNetwork(bytes.NewReader(builtinNetworkFile))
	if err != nil {
		panic("the built-in network: " + err.Error()) // cannot happen: a test decodes the same file
	}
	return n
})

// Encode writes the network in the format of network.bin: its heads, a byte for each vector, and then the vectors. A
// vector's byte says how many bytes each of its elements takes, which is 0 for the many that no game reaches. All is
// little-endian, and compressed by zstd, which is several times as quick to unpack as gzip.
func (n *Network) Encode(w io.Writer) error {
	sizes := make([]byte, len(n.Vectors))
	var elements []byte
	for entry, vector := range n.Vectors {
		sizes[entry] = vector.elementSize()
		for _, v := range vector {
			elements = append(elements, []byte{byte(v), byte(v >> 8)}[:sizes[entry]]...)
		}
	}
	zipped, _ := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1))
	return errors.Join(binary.Write(zipped, binary.LittleEndian, &n.Heads), binary.Write(zipped, binary.LittleEndian, append(sizes, elements...)), zipped.Close())
}

func (v *Vector) elementSize() (size byte) {
	for _, element := range v {
		if element != int16(int8(element)) {
			return 2
		} else if element != 0 {
			size = 1
		}
	}
	return size
}

// decodeNetwork is the reverse of Encode.
func decodeNetwork(r io.Reader) (*Network, error) {
	plain, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer plain.Close()
	n := NewNetwork()
	sizes := make([]byte, len(n.Vectors))
	if err := errors.Join(binary.Read(plain, binary.LittleEndian, &n.Heads), binary.Read(plain, binary.LittleEndian, sizes)); err != nil {
		return nil, errors.Join(errOtherPatterns, err)
	}
	var elements [2 * Width]byte
	for entry, size := range sizes {
		if _, err := io.ReadFull(plain, elements[:Width*min(size, 2)]); err != nil {
			return nil, errors.Join(errOtherPatterns, err)
		}
		switch vector := &n.Vectors[entry]; size {
		case 1:
			for i := range vector {
				vector[i] = int16(int8(elements[i]))
			}
		case 2:
			for i := range vector {
				vector[i] = int16(binary.LittleEndian.Uint16(elements[2*i:]))
			}
		}
	}
	if _, err := plain.Read(elements[:]); !errors.Is(err, io.EOF) {
		return nil, errors.Join(errOtherPatterns, err)
	}
	return n, nil
}
