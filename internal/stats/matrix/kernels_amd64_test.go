//go:build !purego

package matrix

import (
	"testing"

	"golang.org/x/sys/cpu"
)

func TestTilesAreTheSameWithoutAVX512(t *testing.T) {
	defer func(had bool) { cpu.X86.HasAVX512F = had }(cpu.X86.HasAVX512F)
	cpu.X86.HasAVX512F = false
	TestTilesAreTheSameOnEveryCPU(t)
}
