package solve

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large table a page walk for nearly every probe.
func preferHugePages(buckets []bucket) {
	if size := len(buckets) * bucketBytes; size >= 4<<20 {
		// It is only advice, and the table works as well if it is refused.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&buckets[0])), size), unix.MADV_HUGEPAGE)
	}
}
