package filestore

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// The limit makes NATS use blocks of 32,000 bytes.
var testStreams = []Stream{{Config: server.StreamConfig{Name: "S", Subjects: []string{"s.*"}, MaxBytes: 120_000}}}

// withServer runs a real server on dir, since only that shows what NATS writes and accepts.
func withServer(t testing.TB, dir string, use func(jetstream.JetStream)) {
	s, err := server.NewServer(&server.Options{JetStream: true, StoreDir: dir, DontListen: true, NoSigs: true})
	check.NoError(t, err)
	s.Start()
	defer s.WaitForShutdown()
	defer s.Shutdown()
	s.ReadyForConnections(time.Minute)
	conn, err := nats.Connect("", nats.InProcessServer(s))
	check.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	check.NoError(t, err)
	use(js)
}

// newStore has 50 messages on s.early and then 50 on s.late, in four blocks.
func newStore(t testing.TB) (dir string) {
	dir = t.TempDir()
	withServer(t, dir, func(js jetstream.JetStream) {
		_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "S", Subjects: []string{"s.*"}, MaxBytes: 120_000})
		check.NoError(t, err)
		for i := range 100 {
			_, err := js.PublishMsg(t.Context(), &nats.Msg{Subject: []string{"s.early", "s.late"}[i/50], Header: nats.Header{"A": {"b"}}, Data: bytes.Repeat([]byte{'x'}, 1000)})
			check.NoError(t, err)
		}
	})
	return dir
}

func TestSalvage(t *testing.T) {
	flip := func(at int) func([]byte) []byte {
		return func(data []byte) []byte {
			data[at] ^= 1
			return data
		}
	}
	sound := os.DirFS(newStore(t))
	settings, _ := settingsPaths("S")
	for name, c := range map[string]struct {
		file     string
		change   func([]byte) []byte
		subjects []string
		messages uint64
	}{
		"a bit of data":                {blockPath("S", 1), flip(500), []string{"s.early"}, 99},
		"a bit of a length":            {blockPath("S", 1), flip(1), []string{"s.early"}, 99},
		"a bit of the headers' length": {blockPath("S", 1), flip(headSize + len("s.early")), []string{"s.early"}, 99},
		"an emptied block":             {blockPath("S", 3), func([]byte) []byte { return nil }, []string{"s.late"}, 70},
		"a lost end":                   {blockPath("S", 4), func(data []byte) []byte { return data[:len(data)-1] }, []string{"s.late"}, 99},
		"an unfinished write":          {blockPath("S", 4), func(data []byte) []byte { return append(data, data[:100]...) }, nil, 100},
		"room that was never filled":   {blockPath("S", 4), func(data []byte) []byte { return append(data, make([]byte, 100)...) }, nil, 100},
		"the settings":                 {settings, flip(20), nil, 100},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			check.NoError(t, os.CopyFS(dir, sound))
			data, err := os.ReadFile(filepath.Join(dir, c.file))
			check.NoError(t, err)
			data = c.change(data)
			check.NoError(t, os.WriteFile(filepath.Join(dir, c.file), data, 0o600))
			for range 2 { // the second time, it is remembered
				damage, err := Salvage(dir, testStreams)
				check.NoError(t, err)
				check.Equal(t, "damage is found", len(damage), len(c.subjects))
				for _, d := range damage {
					check.Equal(t, "the subjects", slices.Compact(d.Subjects), c.subjects)
				}
				withServer(t, dir, func(js jetstream.JetStream) {
					stream, err := js.Stream(t.Context(), "S")
					check.NoError(t, err)
					check.Equal(t, "messages", stream.CachedInfo().State.Msgs, c.messages)
				})
			}
			if len(data) > 0 {
				copies, _ := filepath.Glob(filepath.Join(dir, SetAsideDir, "*", c.file))
				check.Equal(t, "copies", len(copies), 1)
				kept, _ := os.ReadFile(copies[0])
				check.Equal(t, "the copy is whole", bytes.Equal(kept, data), true)
			}
			check.NoError(t, MarkRepaired(dir))
			damage, err := Salvage(dir, testStreams)
			check.NoError(t, err)
			check.Equal(t, "damage after the repair", len(damage), 0)
		})
	}
}

// A kill leaves the index as it was before the deletion.
func TestADeletionUnderAnOldIndexIsNoDamage(t *testing.T) {
	dir := newStore(t)
	old, err := os.ReadFile(filepath.Join(dir, indexPath("S")))
	check.NoError(t, err)
	withServer(t, dir, func(js jetstream.JetStream) {
		stream, err := js.Stream(t.Context(), "S")
		check.NoError(t, err)
		check.NoError(t, stream.Purge(t.Context(), jetstream.WithPurgeSubject("s.early")))
	})
	check.NoError(t, os.WriteFile(filepath.Join(dir, indexPath("S")), old, 0o600))
	damage, err := Salvage(dir, testStreams)
	check.NoError(t, err)
	check.Equal(t, "damage", damage, nil)
}

func TestACompressedStreamIsChecked(t *testing.T) {
	dir := t.TempDir()
	withServer(t, dir, func(js jetstream.JetStream) {
		_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "S", Subjects: []string{"s.*"}, MaxBytes: 120_000, Compression: jetstream.S2Compression})
		check.NoError(t, err)
		for range 100 {
			_, err := js.Publish(t.Context(), "s.early", bytes.Repeat([]byte{'x'}, 1000))
			check.NoError(t, err)
		}
		check.Eventually(t, "the first block is compressed", func() bool {
			data, _ := os.ReadFile(filepath.Join(dir, blockPath("S", 1)))
			return bytes.HasPrefix(data, []byte(compressedPrefix))
		})
	})
	damage, err := Salvage(dir, testStreams)
	check.NoError(t, err)
	check.Equal(t, "damage", damage, nil)

	path := filepath.Join(dir, blockPath("S", 1))
	data, err := os.ReadFile(path)
	check.NoError(t, err)
	records, err := unpack(data)
	check.NoError(t, err)
	data[len(data)/2] ^= 1
	check.NoError(t, os.WriteFile(path, data, 0o600))
	damage, err = Salvage(dir, testStreams)
	check.NoError(t, err)
	check.Contains(t, check.JSON(damage), "it is compressed, and unreadable", "s.early")
	withServer(t, dir, func(js jetstream.JetStream) {
		stream, err := js.Stream(t.Context(), "S")
		check.NoError(t, err)
		check.Equal(t, "the messages of the other blocks", int(stream.CachedInfo().State.Msgs), 100-len(records)/recordLength(records))
	})
}

// BenchmarkSalvage checks 64 MB that the system has cached: in entries of one pair, as slow games leave, and of a thousand.
func BenchmarkSalvage(b *testing.B) {
	for _, size := range []int{200, 72_000} {
		b.Run(fmt.Sprint(size, " bytes"), func(b *testing.B) {
			const total = 64 << 20
			dir := b.TempDir()
			withServer(b, dir, func(js jetstream.JetStream) {
				_, err := js.CreateStream(b.Context(), jetstream.StreamConfig{Name: "S", Subjects: []string{"s.*"}})
				check.NoError(b, err)
				for range total / (headSize + len("s.a") + size + sumSize) {
					_, err := js.PublishAsync("s.a", make([]byte, size), jetstream.WithStallWait(time.Minute))
					check.NoError(b, err)
				}
				<-js.PublishAsyncComplete()
			})
			b.SetBytes(total)
			for b.Loop() {
				damage, err := Salvage(dir, testStreams)
				check.NoError(b, err)
				check.Equal(b, "damage", damage, nil)
			}
		})
	}
}

func FuzzReadBlock(f *testing.F) {
	data, err := os.ReadFile(filepath.Join(newStore(f), blockPath("S", 1)))
	check.NoError(f, err)
	f.Add(data[:2500])
	f.Add([]byte(compressedPrefix + "\x10\xff\x06\x00\x00S2sTwO12345678"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data, _ = unpack(data)
		covered := 0
		for _, s := range readBlock(data, newChecksum(blockKey("S", 1)), func(r record) { covered += len(r.bytes) }) {
			covered += s.to - s.from
		}
		check.Equal(t, "bytes that are read or called unreadable", covered, len(data))
		checksum := newChecksum("S")
		checksum.Write(data)
		parseIndex("S", checksum.Sum(slices.Clip(data)))
	})
}
