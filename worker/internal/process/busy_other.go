//go:build !linux

package process

// Busy is known only on Linux.
func Busy() (count int, known bool) { return 0, false }
