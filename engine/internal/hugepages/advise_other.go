//go:build !linux

package hugepages

func adviseHuge[T any]([]T) {}
