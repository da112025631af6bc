package filestore

import (
	"bytes"
	"encoding/binary"
	"io"
)

const indexFile = "index.db"

// index is what a stream held when NATS last wrote its index, as it does on stopping and every few minutes.
type index struct {
	lastSequence uint64
	// lastChecksum is that of the stream's last record.
	lastChecksum []byte
	// messages counts them by subject.
	messages map[string]uint64
}

// parseIndex returns the zero index for a file that is damaged or of an unknown version, which NATS rebuilds.
func parseIndex(stream string, data []byte) index {
	const magic, newestVersion = 11, 4
	end := len(data) - sumSize
	if end < 2+sumSize || data[0] != magic || data[1] > newestVersion {
		return index{}
	}
	checksum := newChecksum(stream)
	checksum.Write(data[:end])
	if checksum.Sum64() != binary.LittleEndian.Uint64(data[end:]) {
		return index{}
	}
	r, failed := bytes.NewReader(data[2:end]), false
	next := func() uint64 {
		n, err := binary.ReadUvarint(r)
		failed = failed || err != nil
		return n
	}
	var head [7]uint64 // messages, bytes, the first sequence number and time, the last of each, and subjects
	for i := range head {
		head[i] = next()
	}
	ix := index{lastSequence: head[4], lastChecksum: data[end-sumSize : end], messages: make(map[string]uint64, min(head[6], uint64(r.Len())))}
	text := string(data) // one copy for all the subjects
	for i := uint64(0); i < head[6] && !failed; i++ {
		length := int(min(next(), uint64(r.Len())))
		subject := text[end-r.Len():][:length]
		_, _ = r.Seek(int64(length), io.SeekCurrent) // r has that many bytes
		count := next()
		ix.messages[subject] = count
		next() // the subject's first block
		if count > 1 || data[1] >= 4 {
			next() // its last block
		}
	}
	if failed || head[0] == 0 {
		return index{}
	}
	return ix
}
