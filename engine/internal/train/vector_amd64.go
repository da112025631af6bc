//go:build !purego

package train

import "golang.org/x/sys/cpu"

var useAssembly = cpu.X86.HasAVX2

// The assembly jumps to the portable functions unless useAssembly is set.
var _ = [...]any{&useAssembly, sumRowsPortable, addToRowsPortable, addWherePortable}

//go:noescape
func sumRows(sum *vector, table []vector, rows []int32, scales []float32)

//go:noescape
func addToRows(step *vector, table []vector, rows []int32, scales []float32)

//go:noescape
func addWhere(sum, v, gate *vector)

// prefetch starts to load rows, and their rates, into the CPU's cache.
//
//go:noescape
func prefetch(table []vector, rates []float32, rows []int32)
