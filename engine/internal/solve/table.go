package solve

import (
	"math/bits"
	"runtime"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/engine/internal/pages"
)

const (
	maxDoubt    = 3
	noMove      = 64
	ways        = 3
	bucketBytes = 64
	locked      = 1 << 31
)

// entry is what is known about a position.
type entry struct {
	low, high int8  // bounds on the score
	move      uint8 // the move to try first
	worth     uint8 // the logarithm of the nodes that it took, then two bits of doubt
}

func worth(nodes int64, doubt uint8) uint8 { return uint8(bits.Len64(uint64(nodes)))<<2 | doubt }

var unknown = entry{low: -64, high: 64, move: noMove}

// bucket fills one cache line. Its keys are whole positions, so that no
// collision can make a score wrong.
type bucket struct {
	keys    [ways][2]uint64
	entries [ways]entry
	stamp   uint32 // the bucket is empty unless this is the table's epoch
}

// table is a transposition table that is emptied in constant time.
type table struct {
	buckets []bucket
	shift   uint
	epoch   uint32
	shared  bool // threads must lock a bucket
}

func newTable(bytes int) table {
	log := bits.Len(uint(max(bytes/bucketBytes, 2))) - 1
	return table{buckets: pages.Table[bucket](1 << log), shift: uint(64 - log), epoch: 1}
}

func (t *table) reset() {
	t.epoch++
	if t.epoch == locked {
		clear(t.buckets)
		t.epoch = 1
	}
}

func (t *table) bucket(mover, other uint64) *bucket {
	high, low := bits.Mul64(mover^0x9e3779b97f4a7c15, other^0xc2b2ae3d27d4eb4f)
	return &t.buckets[(high^low)*0xd6e8feb86659fd93>>(t.shift&63)]
}

// lock gives the stamp, which is written back to unlock.
func (b *bucket) lock() uint32 {
	for {
		if stamp := atomic.SwapUint32(&b.stamp, locked); stamp != locked {
			return stamp
		}
		runtime.Gosched()
	}
}

// find keeps only the move of an entry that has more doubt than is allowed.
func (t *table) find(mover, other uint64, doubt uint8) (e entry) {
	b := t.bucket(mover, other)
	if t.shared {
		stamp := b.lock()
		e = b.find(mover, other, stamp == t.epoch)
		atomic.StoreUint32(&b.stamp, stamp)
	} else {
		e = b.find(mover, other, b.stamp == t.epoch)
	}
	if e.worth&maxDoubt > doubt {
		e.low, e.high = unknown.low, unknown.high
	}
	return e
}

func (b *bucket) find(mover, other uint64, current bool) entry {
	for i := range b.keys {
		if (b.keys[i][0]^mover)|(b.keys[i][1]^other) == 0 && current {
			return b.entries[i]
		}
	}
	return unknown
}

func (t *table) store(mover, other uint64, e entry) {
	b := t.bucket(mover, other)
	if !t.shared {
		b.store(mover, other, e, b.stamp == t.epoch)
		b.stamp = t.epoch
		return
	}
	b.store(mover, other, e, b.lock() == t.epoch)
	atomic.StoreUint32(&b.stamp, t.epoch)
}

// store replaces the position's own entry, or else the cheapest.
func (b *bucket) store(mover, other uint64, e entry, current bool) {
	if !current {
		b.keys, b.entries = [ways][2]uint64{}, [ways]entry{}
	}
	victim := 0
	for i := range b.keys {
		if (b.keys[i][0]^mover)|(b.keys[i][1]^other) == 0 {
			victim, e.worth = i, max(e.worth, b.entries[i].worth)&^maxDoubt|e.worth&maxDoubt
			break
		}
		if b.entries[i].worth < b.entries[victim].worth {
			victim = i
		}
	}
	b.keys[victim], b.entries[victim] = [2]uint64{mover, other}, e
}
