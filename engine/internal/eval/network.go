package eval

import (
	"math"
	"sync"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/hugepages"
)

const (
	// Width is the number of units in each of the network's layers.
	Width = 32
	// Phases is the number of Heads.
	Phases = phases
	// CornerInputs is how many vectors each corner has to itself.
	CornerInputs = cornerLanes + 1 + cornerMoveLanes
	// SharedInputs is how many vectors all four corners add.
	SharedInputs = countFeatures - 4

	cornerLanes = lanes / 4
)

// The network is in fixed point. Each of these is the number of fractional bits.
const (
	VectorBits = 7
	HiddenBits = 10 // of Head.Hidden
	unitBits   = 8  // of the hidden units
	BiasBits   = VectorBits + HiddenBits
	OutputBits = 12
	DirectBits = OutputBits + unitBits - VectorBits

	hiddenShift = BiasBits - unitBits
	// An output of 1 is a lead of OutputDiscs.
	OutputDiscs = 16
	outputOne   = 1 << (OutputBits + unitBits)
	perScore    = outputOne / (OutputDiscs * Disc)
)

// Vector is what one entry adds to a corner's units. It fills a cache line.
type Vector [Width]int16

// Head is the part of the network that depends on the phase.
type Head struct {
	// Hidden has, for each two inputs and each hidden unit, the weights between them.
	Hidden [Width / 2][Width][2]int16
	Bias   [Width]int32
	// Output weighs the hidden units, and Direct the inputs.
	Output, Direct Vector
	// Tempo is added to the score. Without it, a search overrates the side that moves last, which gets to choose among
	// the evaluation's errors.
	Tempo int32
	_     [15]int32 // keeps the next Head on whole cache lines
}

// Network is the evaluation that the search plays by. It reads the patterns and counts of Weights, and patterns of the
// legal moves, but each gives a vector in place of a number. Each corner adds up the vectors of its own quarter turn of
// the patterns, and keeps the positive parts, so patterns that meet there can change each other's worth. The four
// corners' sum goes through a hidden layer.
//
// A Network is safe for concurrent use.
type Network struct {
	Heads   [Phases]Head // first, so that they are aligned
	Vectors []Vector     // by entry
	*networkLayout
}

// quarterTurns has the symmetry that turns a1 into each corner, in the order of the quadrants' count features.
var quarterTurns = [4]int{0, 5, 6, 3}

// networkLayout maps a position to the network's vectors.
type networkLayout struct {
	discs      *indexer // gives each corner a quarter of the lanes
	moves      *moveIndexer
	firstMoves int // the first entry of the move patterns
}

var sharedNetworkLayout = sync.OnceValue(func() *networkLayout {
	l, first, slot := new(indexer), firstPattern, 0
	for _, shape := range shapes {
		// A shape with eight instances lies along both of a corner's edges.
		instances, _ := instancesOf(shape)
		for side := range (len(instances) + 3) / 4 {
			for corner, turn := range quarterTurns {
				l.addLane(corner*cornerLanes+slot, first, imageOf(shape, turn^side*4))
			}
			slot++
		}
		first += powersOf3[len(instances[0])]
	}
	return &networkLayout{l, newMoveIndexer(), first}
})

// NewNetwork returns a network whose weights are all 0.
func NewNetwork() *Network {
	l := sharedNetworkLayout()
	return &Network{Vectors: hugepages.Make[Vector](l.firstMoves + MoveVectors), networkLayout: l}
}

// Score implements Evaluation.
func (n *Network) Score(mover, other uint64) int {
	moves, replies := bitboard.Moves(mover, other), bitboard.Moves(other, mover)
	if moves != 0 {
		return n.score(mover, other, moves, replies)
	}
	if replies != 0 {
		return -n.score(other, mover, replies, moves)
	}
	return Disc * bitboard.Margin(mover, other)
}

func (n *Network) score(mover, other, moves, replies uint64) int {
	var e entries
	n.discs.find(&e, mover, other, moves, replies)
	h := &n.Heads[PhaseOf(mover, other)]
	return clampEstimate(int(n.forward(h, &e, ^(mover|other), moves, replies)/perScore + h.Tempo))
}

func (n *Network) forwardPortable(h *Head, e *entries, empty, moves, replies uint64) (output int32) {
	var in Inputs
	n.list(&in, e, empty, moves, replies)
	var shared, inputs Vector
	n.addVectors(&shared, in.Shared[:])
	for corner := range in.Corners {
		units := shared
		n.addVectors(&units, in.Corners[corner][:])
		for i, unit := range &units {
			inputs[i] += max(0, unit)
		}
	}
	for j, sum := range &h.Bias {
		for i := range h.Hidden {
			sum += int32(inputs[2*i])*int32(h.Hidden[i][j][0]) + int32(inputs[2*i+1])*int32(h.Hidden[i][j][1])
		}
		output += max(0, min(math.MaxInt16, sum>>hiddenShift))*int32(h.Output[j]) + int32(inputs[j])*int32(h.Direct[j])
	}
	return output
}

func (n *Network) addVectors(sum *Vector, entries []int32) {
	for _, entry := range entries {
		for i, v := range &n.Vectors[entry] {
			sum[i] += v
		}
	}
}

// Inputs lists the vectors that a position uses.
type Inputs struct {
	Shared  [SharedInputs]int32
	Corners [4][CornerInputs]int32
	Phase   int
}

// Find sets the inputs to those of a position in which mover has a move.
func (in *Inputs) Find(mover, other uint64) {
	var e entries
	l, moves, replies := sharedNetworkLayout(), bitboard.Moves(mover, other), bitboard.Moves(other, mover)
	l.discs.find(&e, mover, other, moves, replies)
	l.list(in, &e, ^(mover | other), moves, replies)
	in.Phase = PhaseOf(mover, other)
}

func (l *networkLayout) list(in *Inputs, e *entries, empty, moves, replies uint64) {
	in.Shared = [SharedInputs]int32(e.counts[:])
	for corner, ofMoves := range l.moves.find(l.firstMoves, empty, moves, replies) {
		to := in.Corners[corner][:]
		*(*[cornerLanes]int32)(to) = [cornerLanes]int32(e.patterns[corner*cornerLanes:])
		to[cornerLanes] = e.counts[SharedInputs+corner]
		*(*[cornerMoveLanes]int32)(to[cornerLanes+1:]) = ofMoves
	}
}
