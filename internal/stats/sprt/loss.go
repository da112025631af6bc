package sprt

// ForLoss returns the test with bounds under which an engine as strong as its opponent passes, and a weaker one
// fails. Bounds that ask for a gain, such as 0 and 5, keep their width and become -5 and 0.
func (t Test) ForLoss() Test {
	if low, high := t.Bounds[0], t.Bounds[1]; low+high >= 0 {
		t.Bounds = [2]float64{low - high, 0}
		if t.CheckBounds() != nil { // twice as far out as the model allows
			t.Bounds[0] = -high
		}
	}
	return t
}
