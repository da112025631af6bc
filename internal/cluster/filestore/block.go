package filestore

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/minio/highwayhash"
)

// A block is a file of records. A record is its length (4 bytes), its sequence number (8), its time (8), its
// subject's length (2), its subject, the length of any headers (4), its headers and data, and a checksum (8).
const (
	headSize, sumSize = 22, 8
	hasHeadersBit     = 1 << 31       // in the length
	deletionBits      = 1<<63 | 1<<62 // in the sequence number: the record stands for a deleted message
	maxSequence       = 1 << 48
)

// newChecksum returns the hash that NATS uses for the file with a key.
func newChecksum(key string) hash.Hash64 {
	sum := sha256.Sum256([]byte(key))
	h, _ := highwayhash.New64(sum[:]) // fails only for a key of another size
	return h
}

type record struct {
	bytes    []byte
	sequence uint64
	// subject is nil if the record stands for a deleted message.
	subject []byte
}

func recordLength(data []byte) int { return int(binary.LittleEndian.Uint32(data) &^ hasHeadersBit) }

// cutRecord returns the record at the start of data, if it is whole and matches its checksum.
func cutRecord(data []byte, checksum hash.Hash64) (record, bool) {
	if len(data) < headSize+sumSize {
		return record{}, false
	}
	length, sequence := recordLength(data), binary.LittleEndian.Uint64(data[4:])
	subjectEnd := headSize + int(binary.LittleEndian.Uint16(data[20:]))
	body := subjectEnd
	if binary.LittleEndian.Uint32(data)&hasHeadersBit != 0 {
		body += 4
	}
	// The bound on the sequence number spares hashing at most offsets of a damaged stretch.
	if length > len(data) || body > length-sumSize || sequence&^deletionBits > maxSequence {
		return record{}, false
	}
	// The checksum leaves out the headers' length, so that is checked against the blank line that ends them.
	if body > subjectEnd && !endsHeaders(data[body:length-sumSize], binary.LittleEndian.Uint32(data[subjectEnd:])) {
		return record{}, false
	}
	checksum.Reset()
	checksum.Write(data[4:20])
	checksum.Write(data[headSize:subjectEnd])
	checksum.Write(data[body : length-sumSize])
	if checksum.Sum64() != binary.LittleEndian.Uint64(data[length-sumSize:]) {
		return record{}, false
	}
	r := record{bytes: data[:length], sequence: sequence &^ deletionBits}
	if sequence&deletionBits == 0 {
		r.subject = data[headSize:subjectEnd]
	}
	return r, true
}

func endsHeaders(body []byte, length uint32) bool {
	const blankLine = "\r\n\r\n"
	return int64(bytes.Index(body, []byte(blankLine))+len(blankLine)) == int64(length)
}

// readBlock visits the sound records of a block, also those after damage, and returns the stretches that hold none.
func readBlock(data []byte, checksum hash.Hash64, visit func(record)) (unreadable []stretch) {
	for at := 0; at < len(data); {
		r, ok := cutRecord(data[at:], checksum)
		if ok {
			visit(r)
			at += len(r.bytes)
			continue
		}
		if n := len(unreadable); n == 0 || unreadable[n-1].to != at {
			unreadable = append(unreadable, stretch{from: at})
		}
		at++
		unreadable[len(unreadable)-1].to = at
	}
	return unreadable
}

// stretch is a range of offsets in a block, without to.
type stretch struct{ from, to int }

// isUnfinishedWrite reports whether a stretch is what a kill or a power cut leaves at the end of a block: the
// start of a record, or room for one that was never filled.
func (s stretch) isUnfinishedWrite(block []byte) bool {
	rest := block[s.from:]
	return s.to == len(block) && (len(rest) < headSize || recordLength(rest) > len(rest) || !slices.ContainsFunc(rest, func(b byte) bool { return b != 0 }))
}

// compressedPrefix starts a block that NATS has compressed, as it does if an operator asks. As a record's length it
// would be 24 MB, so no record starts so. Then come the block's size, all but its last checksum in S2, and that checksum.
const compressedPrefix = "cmp\x01"

func isCompressed(file []byte) bool { return bytes.HasPrefix(file, []byte(compressedPrefix)) }

// unpack returns the records in a block's file. If it fails, it returns the bytes before the damage.
func unpack(file []byte) ([]byte, error) {
	if !isCompressed(file) {
		return file, nil
	}
	_, n := binary.Uvarint(file[len(compressedPrefix):])
	start, end := len(compressedPrefix)+n, len(file)-sumSize
	if n <= 0 || start > end {
		return nil, io.ErrUnexpectedEOF
	}
	data, err := io.ReadAll(s2.NewReader(bytes.NewReader(file[start:end])))
	return append(data, file[end:]...), err
}
