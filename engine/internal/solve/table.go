package solve

import (
	"math/bits"
	"runtime"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/engine/internal/hugepages"
)

const (
	maxSelectivity   = 3
	noMove           = 64
	entriesPerBucket = 3
	bucketBytes      = 64
	locked           = 1 << 31 // the stamp of a bucket that a thread has locked
)

// entry is what the transposition table knows about a position.
type entry struct {
	low, high int8  // lower and upper bounds on the score
	move      uint8 // the move to try first
	cost      uint8 // from packCost
}

// packCost puts the logarithm of a search's node count in the upper six bits, and
// its selectivity in the lower two.
func packCost(nodes int64, selectivity uint8) uint8 {
	return uint8(bits.Len64(uint64(nodes)))<<2 | selectivity
}

var unknown = entry{low: -64, high: 64, move: noMove}

// bucket fills one cache line. Its keys are whole positions, so that no
// collision can make a score wrong.
type bucket struct {
	keys    [entriesPerBucket][2]uint64
	entries [entriesPerBucket]entry
	stamp   uint32 // the bucket is empty unless this is the table's epoch
}

// table is a transposition table that is emptied in constant time.
type table struct {
	buckets []bucket
	shift   uint
	epoch   uint32
	shared  bool // several threads use the table, so buckets must be locked
}

func newTable(bytes int) table {
	log := bits.Len(uint(max(bytes/bucketBytes, 2))) - 1
	return table{buckets: hugepages.Make[bucket](1 << log), shift: uint(64 - log), epoch: 1}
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

// lock spins until it holds the bucket, and returns the bucket's stamp. Storing a
// stamp unlocks the bucket.
func (b *bucket) lock() uint32 {
	for {
		if stamp := atomic.SwapUint32(&b.stamp, locked); stamp != locked {
			return stamp
		}
		runtime.Gosched()
	}
}

// find returns a position's entry, or unknown. If the entry comes from a more
// selective search than the caller's, its bounds are dropped and only its move is
// kept.
func (t *table) find(mover, other uint64, selectivity uint8) (e entry) {
	b := t.bucket(mover, other)
	if t.shared {
		stamp := b.lock()
		e = b.find(mover, other, stamp == t.epoch)
		atomic.StoreUint32(&b.stamp, stamp)
	} else {
		e = b.find(mover, other, b.stamp == t.epoch)
	}
	if e.cost&maxSelectivity > selectivity {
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

// store replaces the position's own entry, or else the entry that took the fewest
// nodes. current is false if the bucket is from an earlier epoch.
func (b *bucket) store(mover, other uint64, e entry, current bool) {
	if !current {
		b.keys, b.entries = [entriesPerBucket][2]uint64{}, [entriesPerBucket]entry{}
	}
	victim := 0
	for i := range b.keys {
		if (b.keys[i][0]^mover)|(b.keys[i][1]^other) == 0 {
			victim, e.cost = i, max(e.cost, b.entries[i].cost)&^maxSelectivity|e.cost&maxSelectivity
			break
		}
		if b.entries[i].cost < b.entries[victim].cost {
			victim = i
		}
	}
	b.keys[victim], b.entries[victim] = [2]uint64{mover, other}, e
}
