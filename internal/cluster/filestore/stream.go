package filestore

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// StreamDir returns the folder of a stream, relative to the data directory.
func StreamDir(name string) string {
	return filepath.Join(server.JetStreamStoreDir, server.DEFAULT_GLOBAL_ACCOUNT, "streams", name)
}

const blocksDir = "msgs"

func blockPath(stream string, number int) string {
	return filepath.Join(StreamDir(stream), blocksDir, strconv.Itoa(number)+".blk")
}

func indexPath(stream string) string { return filepath.Join(StreamDir(stream), blocksDir, indexFile) }

// blockNumbers lists a stream's blocks in order.
func blockNumbers(dir, stream string) (numbers []int, err error) {
	entries, err := os.ReadDir(filepath.Join(dir, StreamDir(stream), blocksDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		digits, isBlock := strings.CutSuffix(entry.Name(), ".blk")
		if n, err := strconv.Atoi(digits); isBlock && err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// survey is what reading all of a stream's files has found.
type survey struct {
	damage []Damage
	// damaged has the numbers of the blocks that have unreadable bytes.
	damaged []int
	// unfinished is the number of the last block if it ends in an unfinished write, and otherwise 0.
	unfinished int
}

// compressedPrefix starts a block that NATS has compressed. As a record's length it would be 24 MB, so no record starts so.
const compressedPrefix = "cmp\x01"

// surveyStream reads a stream's blocks and index, and changes nothing.
func surveyStream(dir string, of Stream) (s survey, err error) {
	stream := of.Config.Name
	numbers, err := blockNumbers(dir, stream)
	if err != nil {
		return s, err
	}
	var last uint64
	var lastChecksum [sumSize]byte
	var buffer bytes.Buffer
	var unreadable [][]byte // for each of s.damage
	found := map[string]*uint64{}
	for i, number := range numbers {
		if err := readInto(&buffer, filepath.Join(dir, blockPath(stream, number))); err != nil {
			return s, err
		}
		data := buffer.Bytes()
		if bytes.HasPrefix(data, []byte(compressedPrefix)) {
			return survey{}, nil // an operator has turned on compression, so checking the blocks is left to NATS
		}
		stretches := readBlock(data, newChecksum(blockKey(stream, number)), func(r record) {
			last, lastChecksum = max(last, r.sequence), [sumSize]byte(r.bytes[len(r.bytes)-sumSize:])
			if count := found[string(r.subject)]; count != nil {
				*count++
			} else if len(r.subject) > 0 {
				found[string(r.subject)] = new(uint64(1))
			}
		})
		if n := len(stretches); n > 0 && i == len(numbers)-1 && stretches[n-1].isUnfinishedWrite(data) {
			s.unfinished, stretches = number, stretches[:n-1]
		}
		if len(stretches) == 0 {
			continue
		}
		var lost []byte
		for _, part := range stretches {
			lost = append(lost, data[part.from:part.to]...)
		}
		s.damaged, unreadable = append(s.damaged, number), append(unreadable, lost)
		s.damage = append(s.damage, Damage{
			Stream: stream, File: blockPath(stream, number), Fault: fmt.Sprintf("%d bytes are unreadable, from offset %d", len(lost), stretches[0].from),
		})
	}
	for i, lost := range unreadable {
		for _, subject := range slices.Sorted(maps.Keys(found)) {
			if bytes.Contains(lost, []byte(subject)) {
				s.damage[i].Subjects = append(s.damage[i].Subjects, subject)
			}
		}
	}

	// An index that is older than the last record may count messages that have been deleted since.
	data, _ := os.ReadFile(filepath.Join(dir, indexPath(stream))) // NATS does without it too
	ix := parseIndex(stream, data)
	counts := ix.lastSequence > last || !of.DeletesUnrecorded && bytes.Equal(ix.lastChecksum, lastChecksum[:])
	var short []string
	for subject, count := range ix.messages {
		if counts && (found[subject] == nil || *found[subject] < count) {
			short = append(short, subject)
		}
	}
	slices.Sort(short)
	if len(s.damage) > 0 {
		s.damage[0].Subjects = append(s.damage[0].Subjects, short...)
	} else if len(short) > 0 || ix.lastSequence > last {
		s.damage = []Damage{{Stream: stream, File: filepath.Dir(indexPath(stream)), Fault: "a block is missing or cut short", Subjects: short}}
	}
	return s, nil
}

func blockKey(stream string, number int) string { return fmt.Sprintf("%s-%d", stream, number) }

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

// dropUnreadable rewrites a block with only its sound records. NATS takes the gaps for deleted messages.
func dropUnreadable(dir, stream string, number int) error {
	path := filepath.Join(dir, blockPath(stream, number))
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	sound := make([]byte, 0, len(data))
	readBlock(data, newChecksum(blockKey(stream, number)), func(r record) { sound = append(sound, r.bytes...) })
	return replace(path, sound)
}

func settingsPaths(stream string) (settings, sum string) {
	return filepath.Join(StreamDir(stream), server.JetStreamMetaFile), filepath.Join(StreamDir(stream), server.JetStreamMetaFileSum)
}

func settingsSum(stream string, settings []byte) []byte {
	checksum := newChecksum(stream)
	checksum.Write(settings)
	return hex.AppendEncode(nil, checksum.Sum(nil))
}

// hasSoundSettings reports whether a stream's settings match their checksum. If not, NATS ignores the stream.
func hasSoundSettings(dir, stream string) bool {
	settingsPath, sumPath := settingsPaths(stream)
	settings, err := os.ReadFile(filepath.Join(dir, settingsPath))
	sum, _ := os.ReadFile(filepath.Join(dir, sumPath)) // a missing sum does not match
	return err == nil && bytes.Equal(sum, settingsSum(stream, settings))
}

func writeSettings(dir string, config server.StreamConfig) error {
	config.Storage = server.FileStorage
	settings, err := json.Marshal(server.FileStreamInfo{Created: time.Now().UTC(), StreamConfig: config})
	if err != nil {
		return err
	}
	settingsPath, sumPath := settingsPaths(config.Name)
	return errors.Join(replace(filepath.Join(dir, settingsPath), settings), replace(filepath.Join(dir, sumPath), settingsSum(config.Name, settings)))
}
