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

// storeFormat rises whenever a plan would play other games.
const storeFormat = 1

// header begins the file of a round. Its games follow, and gzip checks the whole.
type header struct{ Format, Seed, Games, Depth, Round uint64 }

func (t *Trainer) header(round int) header {
	return header{storeFormat, t.Seed, uint64(t.Games), uint64(t.Depth), uint64(round)}
}

// Save writes the last round.
func (t *Trainer) Save(w io.Writer) error {
	round := len(t.rounds) - 1
	packer, _ := gzip.NewWriterLevel(w, gzip.HuffmanOnly)
	return errors.Join(binary.Write(packer, binary.LittleEndian, t.header(round)),
		binary.Write(packer, binary.LittleEndian, t.rounds[round]), packer.Close())
}

var errDamaged = errors.New("this is damaged, or is not a round of training; delete it to play that round again")

// Load adds the next round from what Save wrote, in place of playing it.
func (t *Trainer) Load(r io.Reader) error {
	unpacker, err := gzip.NewReader(r)
	if err != nil {
		return errDamaged
	}
	plain := bufio.NewReader(unpacker)
	round, first := t.Played()
	var h header
	if binary.Read(plain, binary.LittleEndian, &h) != nil || h.Format != storeFormat || h.Round != uint64(round) {
		return errDamaged
	} else if h != t.header(round) {
		return fmt.Errorf("this is from a training with seed %d, %d games and depth %d; ask for those, or use another folder", h.Seed, h.Games, h.Depth)
	}
	games := make([]game, t.before(round+1)-first)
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

func (g *game) legal() bool {
	p, ok := board.Othello.Start(), int(g.Plies) <= len(g.Moves)
	for ply := 0; ok && ply < int(g.Plies); ply++ {
		p, ok = p.Follow(g.Moves[ply])
	}
	return ok
}
