package train

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/outflank-reversi/outflank/engine/board"
)

// A round's file has the format of its kind of training. That must get a new number
// whenever a change makes the same Plan play different games, so that older files are
// refused.
const patternFormat, networkFormat = 1, 3

// header begins a round's file, and the round's games follow. The file is gzipped,
// so gzip's checksum covers both.
type header struct{ Format, Seed, Games, Depth, Round uint64 }

func (t *Trainer) header(round int) header {
	h := header{patternFormat, t.Seed, uint64(t.Games), uint64(t.Depth), uint64(round)}
	if t.Network {
		h.Format = networkFormat
	}
	return h
}

// Save writes the games of the last round played.
func (t *Trainer) Save(w io.Writer) error {
	round := len(t.rounds) - 1
	zipped, _ := gzip.NewWriterLevel(w, gzip.HuffmanOnly)
	return errors.Join(binary.Write(zipped, binary.LittleEndian, t.header(round)),
		binary.Write(zipped, binary.LittleEndian, t.rounds[round]), zipped.Close())
}

var errDamaged = errors.New("this is damaged, or is not a round of training; delete it to play that round again")

// Load reads the next round from a file that Save wrote, in place of playing the
// round.
func (t *Trainer) Load(r io.Reader) error {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return errDamaged
	}
	plain := bufio.NewReader(unzipped)
	round := len(t.rounds)
	var h header
	if binary.Read(plain, binary.LittleEndian, &h) != nil || h.Format != t.header(round).Format || h.Round != uint64(round) {
		return errDamaged
	} else if h != t.header(round) {
		return fmt.Errorf("this is from a training with seed %d, %d games and depth %d; ask for those, or use another folder", h.Seed, h.Games, h.Depth)
	}
	games := make([]labelledGame, t.round(round).games)
	for i := range games {
		if binary.Read(plain, binary.LittleEndian, &games[i]) != nil || !games[i].legal() {
			return errDamaged
		}
	}
	if _, err := plain.ReadByte(); !errors.Is(err, io.EOF) {
		return errDamaged
	}
	t.rounds = append(t.rounds, games)
	return nil
}

func (g *labelledGame) legal() bool {
	p, ok := board.Othello.Start(), int(g.Plies) <= len(g.Moves)
	for ply := 0; ok && ply < int(g.Plies); ply++ {
		p, ok = p.Follow(g.Moves[ply])
	}
	return ok
}
