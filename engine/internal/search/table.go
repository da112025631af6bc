package search

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/hugepages"
)

const noMove = 64

// entry is the result of a search of one position: bounds on its score, and its
// best move.
type entry struct {
	key       uint64
	low, high int16
	age       uint16
	depth     uint8
	move      uint8
}

// table is a transposition table. Each bucket has two entries: one keeps the
// deepest search, and one the latest.
type table struct {
	buckets [][2]entry
	// age counts searches. Entries from before the search numbered oldest count as empty.
	age, oldest uint16
}

// newTable sizes a table for a search of the given number of nodes.
func newTable(nodes int64) table {
	return table{buckets: hugepages.Make[[2]entry](1 << min(19, max(6, bits.Len64(uint64(nodes))-5)))}
}

// reset begins a search, and empties the table unless it is to keep its entries. The
// memory is cleared only when the age wraps round.
func (t *table) reset(keep bool) {
	t.age++
	if t.age == 0 {
		clear(t.buckets)
		t.age = 1
	}
	if !keep || t.age == 1 {
		t.oldest = t.age
	}
}

func hashKey(mover, other uint64) uint64 {
	a, b := bits.Mul64(mover^0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9)
	c, d := bits.Mul64(other^0x2545f4914f6cdd1d, 0x94d049bb133111eb)
	return (a ^ b) + bits.RotateLeft64(c^d, 29)
}

func (t *table) find(key uint64) entry {
	bucket := &t.buckets[key&uint64(len(t.buckets)-1)]
	for i := range bucket {
		if bucket[i].key == key && bucket[i].age >= t.oldest {
			return bucket[i]
		}
	}
	return entry{move: noMove}
}

// store records the score of a search between alpha and beta.
func (t *table) store(key uint64, depth, alpha, beta, score, move int) {
	e := entry{key: key, low: -infinity, high: infinity, age: t.age, depth: uint8(depth), move: uint8(move)}
	if score > alpha {
		e.low = int16(score)
	}
	if score < beta {
		e.high = int16(score)
	}
	bucket := &t.buckets[key&uint64(len(t.buckets)-1)]
	switch {
	case bucket[0].age != t.age || bucket[0].key == key && bucket[0].depth <= e.depth:
		bucket[0] = e
	case bucket[0].depth <= e.depth:
		bucket[0], bucket[1] = e, bucket[0]
	default:
		bucket[1] = e
	}
}
