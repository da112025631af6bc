//go:build !linux || race

package sandbox

// Other systems have no such limit, and the race detector would run into it.
func limitMemory(int) error { return nil }
