//go:build !amd64 || purego

package train

var useAssembly = false

func sumRows(sum *vector, table []vector, rows []int32, scales []float32) {
	sumRowsPortable(sum, table, rows, scales)
}

func addToRows(step *vector, table []vector, rows []int32, scales []float32) {
	addToRowsPortable(step, table, rows, scales)
}

func addWhere(sum, v, gate *vector) { addWherePortable(sum, v, gate) }

func prefetch([]vector, []float32, []int32) {}
