//go:build !purego

package matrix

import "golang.org/x/sys/cpu"

func addTile(c []float64, stride int, x, y []float64, depth int) {
	if !cpu.X86.HasAVX {
		addTilePortable(c, stride, x, y, depth)
		return
	}
	// The assembly checks no bounds.
	_, _, _ = c[(tileRows-1)*stride+tileColumns-1], x[(depth-1)*tileColumns+tileRows-1], y[depth*tileColumns-1]
	if cpu.X86.HasAVX512F {
		addTileAVX512(&c[0], stride, &x[0], &y[0], depth)
	} else {
		addTileAVX(&c[0], stride, &x[0], &y[0], depth)
	}
}

//go:noescape
func addTileAVX(c *float64, stride int, x, y *float64, depth int)

//go:noescape
func addTileAVX512(c *float64, stride int, x, y *float64, depth int)

func weightedSum(sum *stripColumn, columns []stripColumn, entries []Entry) {
	if !cpu.X86.HasAVX || len(entries) == 0 {
		weightedSumPortable(sum, columns, entries)
		return
	}
	weightedSumAVX(sum, &columns[0], &entries[0], len(entries))
}

//go:noescape
func weightedSumAVX(sum, columns *stripColumn, entries *Entry, count int)
