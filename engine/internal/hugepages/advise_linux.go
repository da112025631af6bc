package hugepages

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge[T any](table []T) {
	const minBytes = 4 << 20 // always contains a whole, aligned huge page
	if size := len(table) * int(unsafe.Sizeof(table[0])); size >= minBytes {
		// The error is ignored: madvise is only a hint, and many kernels are set to ignore
		// it.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), size), unix.MADV_HUGEPAGE)
	}
}
