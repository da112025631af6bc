// Package filestore checks the files of an embedded NATS server before the server opens them.
//
// Left to itself, NATS cuts a block at its first bad record, which destroys all that follows, and ignores a
// stream whose settings are damaged. It reports neither to its clients.
package filestore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// SetAsideDir is the folder of a data directory that has a copy of each file as it was before Salvage changed it.
const SetAsideDir = "set-aside"

// unrepairedFile lists the damage that has been found since the last repair, as JSON.
var unrepairedFile = filepath.Join(SetAsideDir, "unrepaired.json")

// Damage is a loss from a stream's files.
type Damage struct {
	Stream string `json:"stream"`
	// File is relative to the data directory.
	File  string `json:"file"`
	Fault string `json:"fault"`
	// Subjects are those that are known to have lost messages. There may be others.
	Subjects []string `json:"subjects,omitempty"`
}

// Stream is a stream that a data directory may have.
type Stream struct {
	// Config replaces settings that are damaged.
	Config server.StreamConfig
	// Disposable means that nothing is lost with the stream, so that a damaged one is simply removed.
	Disposable bool
	// DeletesUnrecorded means that nothing else records a deletion from the stream. NATS may carry one out by
	// removing a block, so a block that is missing from the middle proves no loss.
	DeletesUnrecorded bool
}

// Salvage reads every record of the streams, and leaves files from which NATS will read all the sound ones. It
// first copies any file that it or NATS will change into SetAsideDir. It returns the damage that has been found
// since the last call of MarkRepaired. The caller must hold the directory's lock.
func Salvage(dir string, streams []Stream) ([]Damage, error) {
	s := salvage{dir: dir, aside: filepath.Join(dir, SetAsideDir, time.Now().UTC().Format("20060102T150405.000Z"))}
	data, err := os.ReadFile(filepath.Join(dir, unrepairedFile))
	if !errors.Is(err, fs.ErrNotExist) && json.Unmarshal(data, &s.damage) != nil {
		s.damage = []Damage{{File: unrepairedFile, Fault: "this list of earlier damage is unreadable"}}
	}
	streams = slices.DeleteFunc(slices.Clone(streams), func(stream Stream) bool {
		_, err := os.Stat(filepath.Join(dir, StreamDir(stream.Config.Name)))
		return errors.Is(err, fs.ErrNotExist)
	})
	surveys, err := surveyStreams(dir, streams)
	for i := 0; err == nil && i < len(streams); i++ {
		err = s.stream(streams[i], surveys[i])
	}
	if err != nil {
		return nil, fmt.Errorf("checking the store for damage: %w", err)
	}
	return s.damage, nil
}

// MarkRepaired forgets the damage that has been found. The copies stay.
func MarkRepaired(dir string) error { return removeIfThere(filepath.Join(dir, unrepairedFile)) }

type salvage struct {
	dir, aside string
	damage     []Damage
}

func (s *salvage) stream(stream Stream, found survey) error {
	name := stream.Config.Name
	// Settings hold nothing that cannot be written again, and a kill can leave them without their checksum.
	if !hasSoundSettings(s.dir, name) {
		settings, sum := settingsPaths(name)
		if err := s.setAside(settings, sum); err != nil {
			return err
		}
		if err := writeSettings(s.dir, stream.Config); err != nil {
			return err
		}
	}
	if found.unfinished > 0 {
		// NATS will cut the write off. Only the log's marks can tell whether it had been acknowledged. A full disk
		// is the usual cause, and must not keep the store from opening.
		_ = s.setAside(blockPath(name, found.unfinished))
	}
	if len(found.damage) == 0 {
		return nil
	}
	changed := []string{indexPath(name)}
	for _, number := range found.damaged {
		changed = append(changed, blockPath(name, number))
	}
	if err := s.setAside(changed...); err != nil {
		return err
	} else if stream.Disposable {
		return os.RemoveAll(filepath.Join(s.dir, StreamDir(name)))
	}
	// The damage is noted before its traces go, in case the process is killed in between.
	if err := s.note(found.damage); err != nil {
		return err
	}
	err := removeIfThere(filepath.Join(s.dir, indexPath(name)))
	for _, number := range found.damaged {
		if err == nil {
			err = dropUnreadable(s.dir, name, number)
		}
	}
	return err
}

func (s *salvage) note(found []Damage) error {
	for _, d := range found {
		if !slices.ContainsFunc(s.damage, func(known Damage) bool { return reflect.DeepEqual(known, d) }) {
			s.damage = append(s.damage, d)
		}
	}
	data, err := json.MarshalIndent(s.damage, "", "  ")
	if err != nil {
		return err
	}
	return replace(filepath.Join(s.dir, unrepairedFile), data)
}

// setAside copies those of the files that exist.
func (s *salvage) setAside(files ...string) error {
	for _, file := range files {
		if err := copyFile(filepath.Join(s.dir, file), filepath.Join(s.aside, file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is damaged, and is left as it is because no copy could be kept: %w", file, err)
		}
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return write(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

func replace(path string, data []byte) error {
	return write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func write(path string, content func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return textfile.Replace(path, 0o600, content)
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
