//go:build unix && !linux

package process

func readableSoon(int) bool { return false }
