package pages

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func preferHuge[T any](table []T) {
	const least = 4 << 20 // which is sure to hold a whole huge page
	if size := len(table) * int(unsafe.Sizeof(table[0])); size >= least {
		// It is only advice, and many kernels are set to ignore it.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), size), unix.MADV_HUGEPAGE)
	}
}
