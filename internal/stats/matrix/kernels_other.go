//go:build !amd64 || purego

package matrix

func addTile(c []float64, stride int, x, y []float64, depth int) {
	addTilePortable(c, stride, x, y, depth)
}

func weightedSum(sum *stripColumn, columns []stripColumn, entries []Entry) {
	weightedSumPortable(sum, columns, entries)
}
