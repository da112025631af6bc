package matrix

// addTilePortable adds to a tile of c, whose rows are stride apart, the transpose of x
// times y. x and y have depth rows each, tileColumns apart.
//
// It rounds as the assembly does, so that ratings do not depend on the CPU: each product
// on its own, and the sums in order.
func addTilePortable(c []float64, stride int, x, y []float64, depth int) {
	for i := range tileRows {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for k := range depth {
			a, b := x[k*tileColumns+i], (*[tileColumns]float64)(y[k*tileColumns:])
			s0, s1, s2, s3 = s0+float64(a*b[0]), s1+float64(a*b[1]), s2+float64(a*b[2]), s3+float64(a*b[3])
			s4, s5, s6, s7 = s4+float64(a*b[4]), s5+float64(a*b[5]), s6+float64(a*b[6]), s7+float64(a*b[7])
		}
		for j, sum := range [...]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
			c[i*stride+j] += sum
		}
	}
}
