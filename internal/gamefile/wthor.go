package gamefile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// maxNameFileBytes is enough for the most names that a WTHOR name file can count, at
// the longer of the two entry sizes.
const maxNameFileBytes = 2 << 20

// loadWTHORNames reads the name files beside a .wtb file, and gives their paths.
func loadWTHORNames(games string) (names *record.WTHORNames, paths [2]string, err error) {
	dir := filepath.Dir(games)
	entries, _ := os.ReadDir(dir) // if the directory cannot be listed, the usual spelling is tried
	var contents [2][]byte
	for i, name := range [...]string{"WTHOR.JOU", "WTHOR.TRN"} {
		// Capitals sort first, so of two spellings the usual one wins.
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), name) {
				name = entry.Name()
				break
			}
		}
		paths[i] = filepath.Join(dir, name)
		contents[i], err = readNameFile(paths[i])
		if err != nil {
			return nil, paths, input.Errorf("cannot read the names for %s: %v", games, err)
		}
	}
	names, err = record.ParseWTHORNames(contents[0], contents[1])
	if err != nil {
		return nil, paths, input.Errorf("the names beside %s are damaged: %v; put back a whole copy", games, err)
	}
	return names, paths, nil
}

// readNameFile returns nil if the file does not exist.
func readNameFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxNameFileBytes))
}

var numberedName = regexp.MustCompile(`^#\d+$`)

func readWTHOR(r *fileReader, in io.Reader) error {
	names, err := record.ParseWTHORNames(nil, nil)
	if r.path != "-" {
		names, _, err = loadWTHORNames(r.path)
	}
	if err != nil {
		return err
	}
	visit := r.visit
	r.unit, r.visit = "record", func(g *Game) error {
		if numberedName.MatchString(g.Black) || numberedName.MatchString(g.White) {
			r.warn("players go by their numbers, as no WTHOR.JOU beside the file names them")
		}
		if numberedName.MatchString(g.Event) {
			r.warn("events go by their numbers, as no WTHOR.TRN beside the file names them")
		}
		return visit(g)
	}
	return r.deliverRecords(record.ReadWTHOR(in, names))
}

func writeWTHOR(w *fileWriter, games Source) error {
	// Two writers in one directory would give the same numbers to different
	// names. If the directory cannot be locked, go on without the lock.
	lock := flock.New(filepath.Dir(w.path), flock.SetFlag(os.O_RDONLY))
	if lock.Lock() == nil {
		defer lock.Close()
	}
	names, paths, err := loadWTHORNames(w.path)
	if err != nil {
		return err
	}
	reserveNumbers(names, w.path)

	// The header comes first but counts the games, so they wait in a file.
	spool, err := os.CreateTemp("", "outflank-wthor-")
	if err != nil {
		return fmt.Errorf("cannot make a temporary file for %s: %w", w.path, err)
	}
	if os.Remove(spool.Name()) != nil { // remove the open file where the OS allows, so that a kill leaves nothing
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	buffer := bufio.NewWriterSize(spool, 1<<16)
	writer := record.NewWTHORWriter(buffer, names)
	err = w.putRecords(wthorFormat, games, func(g *record.Game) ([]record.Loss, error) {
		if len(g.Moves) > 0 && g.Moves[0].String() != "f5" && g.Start == board.Othello.Start() {
			w.warn("the first move is kept as it is, though some programs expect every WTHOR game to start with f5")
		}
		return writer.Write(g)
	})
	if err := cmp.Or(err, buffer.Flush()); err != nil {
		return err
	}
	now := time.Now()
	if _, err := w.out.Write(writer.Header(now)); err != nil {
		return err
	}
	if _, err := io.Copy(w.out, io.NewSectionReader(spool, 0, 1<<62)); err != nil {
		return err
	}
	// Save the names before the .wtb file is renamed into place: unused names do no
	// harm, but missing ones would.
	players, events := names.Files(now)
	if err := writeNameFile(paths[0], players); err != nil {
		return err
	}
	return writeNameFile(paths[1], events)
}

// reserveNumbers keeps new names from taking the numbers that other .wtb files in the
// directory use, as all of them share the name files.
func reserveNumbers(names *record.WTHORNames, own string) {
	entries, _ := os.ReadDir(filepath.Dir(own))
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(own), entry.Name())
		if entry.Name() == filepath.Base(own) || !strings.EqualFold(filepath.Ext(path), ".wtb") {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if f, err := os.Open(path); err == nil {
			_ = names.Reserve(f) // a file that cannot be read relies on no names
			f.Close()
		}
	}
}

func writeNameFile(path string, content []byte) error {
	if content == nil {
		return nil
	}
	return textfile.Replace(path, 0o666, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
