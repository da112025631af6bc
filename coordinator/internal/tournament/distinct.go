package tournament

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	exactGames   = 1_000_000
	sampledGames = 1 << 17 // a standard error under 0.4%
)

// Distinct counts the different games of each pairing in bounded memory. It
// keeps a hash of every game up to a million, and from then on only those
// that start with `level` zero bits. The order of arrival does not matter.
type Distinct struct {
	level int
	// table is open-addressed, with 0 for a free slot. The low bits of each
	// hash are replaced by its pairing.
	table   []uint64
	size    int
	counts  []int64
	pairing uint64 // the mask of those bits
}

func newDistinct(pairings int) *Distinct {
	return &Distinct{table: make([]uint64, 64), counts: make([]int64, pairings), pairing: 1<<bits.Len(uint(pairings-1)) - 1}
}

// hashGame covers the moves, and through salt who had which colour.
func hashGame(g *referee.Game, salt uint64) uint64 {
	var moves [64]byte
	for i, move := range g.Moves() {
		moves[i&63] = byte(move) + 1
	}
	hash := spec.Mix(salt)
	for at := 0; at < g.Plies; at += 8 {
		hash = spec.Mix(hash ^ binary.LittleEndian.Uint64(moves[at:]))
	}
	return hash
}

func (d *Distinct) add(pairing int, hash uint64) {
	if bits.LeadingZeros64(hash) < d.level {
		return
	}
	// The bit above the pairing keeps an entry from being 0.
	d.insert(hash&^d.pairing | (d.pairing + 1) | uint64(pairing))
	for d.size > exactGames || d.level > 0 && d.size > sampledGames {
		d.level++
		d.rebuild(max(4*sampledGames, len(d.table)/2))
	}
}

func (d *Distinct) insert(entry uint64) {
	mask := uint64(len(d.table) - 1)
	at := entry >> 20 & mask
	for ; d.table[at] != 0; at = (at + 1) & mask {
		if d.table[at] == entry {
			return
		}
	}
	d.table[at] = entry
	d.counts[entry&d.pairing]++
	if d.size++; d.size > len(d.table)/2 {
		d.rebuild(2 * len(d.table))
	}
}

func (d *Distinct) rebuild(slots int) {
	old := d.table
	d.table, d.size = make([]uint64, slots), 0
	clear(d.counts)
	for _, entry := range old {
		if entry != 0 && bits.LeadingZeros64(entry) >= d.level {
			d.insert(entry)
		}
	}
}

// GobEncode writes the level, the number of pairings and the entries.
func (d *Distinct) GobEncode() ([]byte, error) {
	data := make([]byte, 0, 8*(d.size+2))
	data = binary.LittleEndian.AppendUint64(data, uint64(d.level))
	data = binary.LittleEndian.AppendUint64(data, uint64(len(d.counts)))
	for _, entry := range d.table {
		if entry != 0 {
			data = binary.LittleEndian.AppendUint64(data, entry)
		}
	}
	return data, nil
}

// GobDecode reverses GobEncode.
func (d *Distinct) GobDecode(data []byte) error {
	damaged := errors.New("damaged set of games")
	if len(data) < 16 || len(data)%8 != 0 {
		return damaged
	}
	level, pairings := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
	if level > 40 || pairings == 0 || pairings > uint64(spec.Pairings(spec.MaxEngines)) {
		return damaged
	}
	*d = *newDistinct(int(pairings))
	d.level, d.table = int(level), make([]uint64, max(64, 2<<bits.Len(uint(len(data)/8))))
	for data = data[16:]; len(data) > 0; data = data[8:] {
		entry := binary.LittleEndian.Uint64(data)
		if entry&d.pairing >= pairings {
			return damaged
		}
		d.insert(entry)
	}
	return nil
}
