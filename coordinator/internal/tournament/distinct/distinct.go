// Package distinct counts how many of a run's games differ from each other, in bounded memory.
package distinct

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// Up to exactGames different games are counted exactly. Past that, a sample of at most sampledGames is
	// kept.
	exactGames   = 1_000_000
	sampledGames = 1 << 17 // gives a standard error under 0.4%
)

// Counter counts the different games of each pairing. It keeps a hash of every game up to a million, and
// from then on only the hashes that start with `level` zero bits. The order of arrival does not matter.
type Counter struct {
	level int
	// table is an open-addressed hash set, with 0 for a free slot.
	table  []uint64
	size   int
	counts []int64
	// pairingMask selects the low bits of an entry, which hold its pairing.
	pairingMask uint64
}

// New returns an empty counter for so many pairings.
func New(pairings int) *Counter {
	return &Counter{table: make([]uint64, 64), counts: make([]int64, pairings), pairingMask: 1<<bits.Len(uint(pairings-1)) - 1}
}

// HashGame hashes a game's moves. The salt tells apart games with the same moves but other players or
// another start.
func HashGame(g *referee.Game, salt uint64) uint64 { return HashMoves(g.Moves(), salt) }

// HashMoves is HashGame for the moves alone.
func HashMoves(played []board.Square, salt uint64) uint64 {
	var moves [64]byte
	for i, move := range played {
		moves[i&63] = byte(move) + 1
	}
	hash := spec.Mix(salt)
	for at := 0; at < len(played); at += 8 {
		hash = spec.Mix(hash ^ binary.LittleEndian.Uint64(moves[at:]))
	}
	return hash
}

// Add counts a game by its HashGame.
func (c *Counter) Add(pairing int, hash uint64) {
	if bits.LeadingZeros64(hash) < c.level {
		return
	}
	// The bit above the pairing keeps an entry from being 0.
	c.insert(hash&^c.pairingMask | (c.pairingMask + 1) | uint64(pairing))
	for c.size > exactGames || c.level > 0 && c.size > sampledGames {
		c.level++
		c.rebuild(max(4*sampledGames, len(c.table)/2))
	}
}

// Count returns a pairing's number of different games, which is an estimate once SampleEvery is above 1.
func (c *Counter) Count(pairing int) int64 { return c.counts[pairing] << c.level }

// SampleEvery returns n where one game in n is kept. It is 1 while the counts are exact.
func (c *Counter) SampleEvery() int64 { return 1 << c.level }

// Pairings returns the number that New was given.
func (c *Counter) Pairings() int { return len(c.counts) }

func (c *Counter) insert(entry uint64) {
	mask := uint64(len(c.table) - 1)
	at := entry >> 20 & mask
	for ; c.table[at] != 0; at = (at + 1) & mask {
		if c.table[at] == entry {
			return
		}
	}
	c.table[at] = entry
	c.counts[entry&c.pairingMask]++
	c.size++
	if c.size > len(c.table)/2 {
		c.rebuild(2 * len(c.table))
	}
}

func (c *Counter) rebuild(slots int) {
	old := c.table
	c.table, c.size = make([]uint64, slots), 0
	clear(c.counts)
	for _, entry := range old {
		if entry != 0 && bits.LeadingZeros64(entry) >= c.level {
			c.insert(entry)
		}
	}
}

// GobEncode writes the level, the number of pairings and the entries.
func (c *Counter) GobEncode() ([]byte, error) {
	data := make([]byte, 0, 8*(c.size+2))
	data = binary.LittleEndian.AppendUint64(data, uint64(c.level))
	data = binary.LittleEndian.AppendUint64(data, uint64(len(c.counts)))
	for _, entry := range c.table {
		if entry != 0 {
			data = binary.LittleEndian.AppendUint64(data, entry)
		}
	}
	return data, nil
}

// GobDecode reverses GobEncode.
func (c *Counter) GobDecode(data []byte) error {
	damaged := errors.New("damaged set of games")
	if len(data) < 16 || len(data)%8 != 0 {
		return damaged
	}
	level, pairings := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
	if level > 40 || pairings == 0 || pairings > uint64(spec.Pairings(spec.MaxEngines)) {
		return damaged
	}
	*c = *New(int(pairings))
	c.level, c.table = int(level), make([]uint64, max(64, 2<<bits.Len(uint(len(data)/8))))
	for data = data[16:]; len(data) > 0; data = data[8:] {
		entry := binary.LittleEndian.Uint64(data)
		if entry&c.pairingMask >= pairings {
			return damaged
		}
		c.insert(entry)
	}
	return nil
}
