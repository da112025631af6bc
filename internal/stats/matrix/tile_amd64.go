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
	addTileAVX(&c[0], stride, &x[0], &y[0], depth)
}

//go:noescape
func addTileAVX(c *float64, stride int, x, y *float64, depth int)
