package filestore

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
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

func blockKey(stream string, number int) string { return fmt.Sprintf("%s-%d", stream, number) }

// dropUnreadable rewrites a block, uncompressed, with only its sound records. NATS takes the gaps for deleted messages.
func dropUnreadable(dir, stream string, number int) error {
	path := filepath.Join(dir, blockPath(stream, number))
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data, _ = unpack(data)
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
