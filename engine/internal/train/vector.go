package train

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// The network is fitted in float32. For the same weights on every CPU, each product is converted before it is added,
// which keeps the compiler from fusing the two, and the assembly keeps the order of these loops.

type vector [eval.Width]float32

// sumRowsPortable adds each of the table's rows, times its scale, to sum.
func sumRowsPortable(sum *vector, table []vector, rows []int32, scales []float32) {
	for i, row := range rows {
		for j, v := range &table[row] {
			sum[j] += float32(scales[i] * v)
		}
	}
}

// addToRowsPortable adds step, times a row's scale, to each of the table's rows.
func addToRowsPortable(step *vector, table []vector, rows []int32, scales []float32) {
	for i, row := range rows {
		for j, v := range step {
			table[row][j] += float32(scales[i] * v)
		}
	}
}

// addWherePortable adds the elements of v to sum wherever gate is above 0.
func addWherePortable(sum, v, gate *vector) {
	for j := range sum {
		var kept float32
		if gate[j] > 0 {
			kept = v[j]
		}
		sum[j] += kept
	}
}
