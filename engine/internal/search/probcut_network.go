package search

// networkErrors has, for each stage, about how far the network is from a search of a few plies, with eval.Disc to a disc.
var networkErrors = [6]int{160, 165, 140, 115, 85, 50}

// networkPruning has margins that grow with the depth. So no line stays cut off for good as the search deepens, and
// depths beyond the end of the game are ever less selective searches to its end. They were tuned for the strength that a
// number of nodes gives. caution scales those of the shallow search, in percent.
func networkPruning(depth, empties, caution int) pruning {
	stage, tenths := stageOf(empties)
	unit := between(networkErrors[stage], networkErrors[stage+1], tenths)
	static, shallow := unit*(45+32*depth)/100, unit*(8+depth)/30*caution/100
	p := pruning{static: cutMargin{-static, static}, shallow: cutMargin{-shallow, shallow}, solves: solvesAt(depth, empties)}
	// With fewer squares, a solve costs less than a prediction.
	const predictedEmpties = 10
	if depth >= 3 && empties >= predictedEmpties {
		p.shallowDepth = min(depth, empties-4) / 2
	}
	return p
}

// solvesAt reports whether solving costs about as little as a search to depth.
func solvesAt(depth, empties int) bool { return empties <= 8+depth/3 }
