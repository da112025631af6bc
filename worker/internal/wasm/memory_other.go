//go:build !linux || race

package wasm

// limitMemory does nothing: only Linux has a suitable limit, and the race detector would exceed it.
func limitMemory(int) error { return nil }
