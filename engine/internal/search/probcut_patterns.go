package search

// patternPruning cuts a node off if a prediction lies a standard deviation outside the window, or the evaluation 1.8 of
// them wherever a shallow search could be tried next.
func patternPruning(depth, empties int) (p pruning) {
	static := 100
	if depth >= 3 {
		// The two depths have the same parity, because these weights overrate the side that moves last.
		p.shallowDepth, static = depth/4*2+depth%2, 180
	}
	stage, tenths := stageOf(empties)
	fitted := min(depth, maxFittedDepth-depth%2)
	from, to := patternFits[stage][fitted], patternFits[stage+1][fitted]
	p.static, p.shallow = marginBetween(from.static, to.static, tenths, static), marginBetween(from.shallow, to.shallow, tenths, 100)
	return p
}

// marginBetween returns the margin of so many percent of a standard deviation.
func marginBetween(from, to residual, tenths, percent int) cutMargin {
	bias, width := between(from.bias, to.bias, tenths), between(from.deviation, to.deviation, tenths)*percent/100
	return cutMargin{-width - bias, width - bias}
}

// residual is the mean and standard deviation of a deep score minus its
// prediction, with eval.Disc to a disc.
type residual struct{ bias, deviation int }

// Deeper searches use the deepest fit of the same parity.
const maxFittedDepth = 10

// patternFits has the residuals of the static evaluation and of the shallow search, by stage and depth. They were
// measured by full-width searches of 60 to 540 positions each, and must not change, since the levels play by them.
var patternFits = [6][maxFittedDepth + 1]struct{ static, shallow residual }{
	{ // 0 to 9 empty squares
		1:  {residual{-53, 158}, residual{-53, 158}},
		2:  {residual{-19, 183}, residual{-19, 183}},
		3:  {residual{-53, 207}, residual{0, 149}},
		4:  {residual{-42, 226}, residual{-22, 136}},
		5:  {residual{-54, 233}, residual{-1, 119}},
		6:  {residual{-57, 241}, residual{-38, 163}},
		7:  {residual{-35, 227}, residual{14, 132}},
		8:  {residual{-35, 227}, residual{-1, 107}},
		9:  {residual{7, 222}, residual{-4, 82}},
		10: {residual{7, 222}, residual{-8, 112}},
	},
	{ // 10 to 19 empty squares
		1:  {residual{96, 150}, residual{96, 150}},
		2:  {residual{8, 171}, residual{8, 171}},
		3:  {residual{68, 203}, residual{-28, 151}},
		4:  {residual{41, 212}, residual{33, 137}},
		5:  {residual{60, 237}, residual{-8, 124}},
		6:  {residual{56, 239}, residual{48, 171}},
		7:  {residual{53, 235}, residual{-19, 156}},
		8:  {residual{55, 239}, residual{12, 148}},
		9:  {residual{56, 240}, residual{-7, 138}},
		10: {residual{92, 229}, residual{42, 157}},
	},
	{ // 20 to 29 empty squares
		1:  {residual{101, 128}, residual{101, 128}},
		2:  {residual{-8, 145}, residual{-8, 145}},
		3:  {residual{90, 161}, residual{-11, 115}},
		4:  {residual{-1, 171}, residual{7, 105}},
		5:  {residual{91, 183}, residual{1, 100}},
		6:  {residual{4, 192}, residual{11, 133}},
		7:  {residual{102, 211}, residual{6, 129}},
		8:  {residual{21, 211}, residual{11, 103}},
		9:  {residual{116, 200}, residual{-14, 88}},
		10: {residual{30, 230}, residual{-3, 117}},
	},
	{ // 30 to 39 empty squares
		1:  {residual{86, 104}, residual{86, 104}},
		2:  {residual{-5, 110}, residual{-5, 110}},
		3:  {residual{75, 129}, residual{-11, 90}},
		4:  {residual{10, 138}, residual{15, 79}},
		5:  {residual{84, 160}, residual{9, 75}},
		6:  {residual{14, 169}, residual{19, 113}},
		7:  {residual{95, 171}, residual{12, 85}},
		8:  {residual{26, 168}, residual{8, 85}},
		9:  {residual{83, 154}, residual{10, 65}},
		10: {residual{0, 159}, residual{-10, 77}},
	},
	{ // 40 to 49 empty squares
		1:  {residual{53, 70}, residual{53, 70}},
		2:  {residual{-2, 72}, residual{-2, 72}},
		3:  {residual{50, 89}, residual{-2, 63}},
		4:  {residual{4, 97}, residual{6, 61}},
		5:  {residual{54, 110}, residual{4, 57}},
		6:  {residual{7, 115}, residual{9, 81}},
		7:  {residual{53, 141}, residual{5, 86}},
		8:  {residual{-1, 149}, residual{-2, 74}},
		9:  {residual{71, 141}, residual{16, 59}},
		10: {residual{18, 143}, residual{5, 85}},
	},
	{ // 50 to 59 empty squares
		1:  {residual{12, 33}, residual{12, 33}},
		2:  {residual{-15, 37}, residual{-15, 37}},
		3:  {residual{8, 42}, residual{-4, 37}},
		4:  {residual{-18, 46}, residual{-3, 30}},
		5:  {residual{8, 52}, residual{-1, 28}},
		6:  {residual{-25, 61}, residual{-10, 40}},
		7:  {residual{1, 66}, residual{-6, 42}},
		8:  {residual{-32, 70}, residual{-12, 39}},
		9:  {residual{-12, 75}, residual{-8, 33}},
		10: {residual{-55, 92}, residual{-28, 60}},
	},
}
