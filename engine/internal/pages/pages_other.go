//go:build !linux

package pages

func preferHuge[T any]([]T) {}
