package filestore

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// survey is what reading all of a stream's files has found.
type survey struct {
	damage []Damage
	// damaged has the numbers of the blocks that have unreadable bytes.
	damaged []int
	// unfinished is the number of the last block if it ends in an unfinished write, and otherwise 0.
	unfinished int
}

// blockSurvey is what reading one block has found.
type blockSurvey struct {
	number int
	// last is the highest sequence number, and lastChecksum that of the last record, or nil.
	last         uint64
	lastChecksum []byte
	// messages counts them by subject.
	messages map[string]*uint64
	// fault is "" for a sound block. lost has the bytes that hold no record.
	fault      string
	lost       []byte
	unfinished bool
}

// maxReaders is how many blocks are read at once. Each takes up to 8 MB.
const maxReaders = 4

// surveyStreams reads the streams' blocks and indexes, and changes nothing.
func surveyStreams(dir string, streams []Stream) ([]survey, error) {
	var readers errgroup.Group
	buffers := make(chan *bytes.Buffer, min(maxReaders, runtime.GOMAXPROCS(0)))
	for range cap(buffers) {
		buffers <- new(bytes.Buffer)
	}
	blocks := make([][]blockSurvey, len(streams))
	for i, stream := range streams {
		numbers, err := blockNumbers(dir, stream.Config.Name)
		if err != nil {
			return nil, errors.Join(err, readers.Wait())
		}
		blocks[i] = make([]blockSurvey, len(numbers))
		for j, number := range numbers {
			buffer := <-buffers
			readers.Go(func() error {
				defer func() { buffers <- buffer }()
				err := readInto(buffer, filepath.Join(dir, blockPath(stream.Config.Name, number)))
				blocks[i][j] = surveyBlock(buffer.Bytes(), stream.Config.Name, number, j == len(numbers)-1)
				return err
			})
		}
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	surveys := make([]survey, len(streams))
	for i, stream := range streams {
		data, _ := os.ReadFile(filepath.Join(dir, indexPath(stream.Config.Name))) // NATS does without it too
		surveys[i] = combine(stream, blocks[i], parseIndex(stream.Config.Name, data))
	}
	return surveys, nil
}

func readInto(buffer *bytes.Buffer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	buffer.Reset()
	if info, err := f.Stat(); err == nil {
		buffer.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err = buffer.ReadFrom(f)
	return err
}

func surveyBlock(file []byte, stream string, number int, isLast bool) blockSurvey {
	b := blockSurvey{number: number, messages: map[string]*uint64{}}
	data, unpackErr := unpack(file)
	stretches := readBlock(data, newChecksum(blockKey(stream, number)), func(r record) {
		b.last, b.lastChecksum = max(b.last, r.sequence), r.bytes[len(r.bytes)-sumSize:]
		if count := b.messages[string(r.subject)]; count != nil {
			*count++
		} else if len(r.subject) > 0 {
			b.messages[string(r.subject)] = new(uint64(1))
		}
	})
	b.lastChecksum = bytes.Clone(b.lastChecksum) // the file's bytes will be overwritten
	if n := len(stretches); n > 0 && isLast && !isCompressed(file) && stretches[n-1].isUnfinishedWrite(data) {
		b.unfinished, stretches = true, stretches[:n-1]
	}
	for _, part := range stretches {
		b.lost = append(b.lost, data[part.from:part.to]...)
	}
	if unpackErr != nil {
		b.fault = fmt.Sprintf("it is compressed, and unreadable after %d bytes", len(data))
	} else if len(stretches) > 0 {
		b.fault = fmt.Sprintf("%d bytes are unreadable, from offset %d", len(b.lost), stretches[0].from)
	}
	return b
}

// combine works out what a stream has lost, from its blocks and its index.
func combine(of Stream, blocks []blockSurvey, ix index) (s survey) {
	stream := of.Config.Name
	var last uint64
	var lastChecksum []byte
	found := make(map[string]uint64, len(ix.messages))
	for _, b := range blocks {
		if b.lastChecksum != nil {
			last, lastChecksum = max(last, b.last), b.lastChecksum
		}
		for subject, count := range b.messages {
			found[subject] += *count
		}
		if b.unfinished {
			s.unfinished = b.number
		}
	}
	for _, b := range blocks {
		if b.fault == "" {
			continue
		}
		subjects := slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(subject string) bool { return !bytes.Contains(b.lost, []byte(subject)) })
		s.damaged = append(s.damaged, b.number)
		s.damage = append(s.damage, Damage{Stream: stream, File: blockPath(stream, b.number), Fault: b.fault, Subjects: append([]string(nil), subjects...)})
	}

	// An index that is older than the last record may count messages that have been deleted since.
	counts := ix.lastSequence > last || !of.DeletesUnrecorded && bytes.Equal(ix.lastChecksum, lastChecksum)
	var short []string
	for subject, count := range ix.messages {
		if counts && found[subject] < count {
			short = append(short, subject)
		}
	}
	slices.Sort(short)
	if len(s.damage) > 0 {
		s.damage[0].Subjects = append(s.damage[0].Subjects, short...)
	} else if len(short) > 0 || ix.lastSequence > last {
		s.damage = []Damage{{Stream: stream, File: filepath.Dir(indexPath(stream)), Fault: "a block is missing or cut short", Subjects: short}}
	}
	return s
}
