package schedule

import (
	"sort"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
)

// Blocks lays out the bouts of a run that is planned in blocks, from results. Each pair of each bout has
// a turn, in the order in which the bouts were planned. The zero value has no blocks.
type Blocks struct {
	Bouts []Bout
	// Turns counts the pairs in all the bouts.
	Turns int64
	// starts has the index of each block's first bout.
	starts []int
	// byPairing has the indexes of each pairing's bouts, in rising order of repetition.
	byPairing map[int][]int
}

// Bout is a planned bout and its place in the schedule.
type Bout struct {
	*format.Bout
	Pairing, Block int
	FirstTurn      int64
}

// Turn returns the turn of one of the bout's repetitions.
func (b *Bout) Turn(rep int64) int64 { return b.FirstTurn + rep - b.From }

// Len counts the blocks.
func (b *Blocks) Len() int { return len(b.starts) }

// Append adds the next block, and keeps pointers into its bouts.
func (b *Blocks) Append(plan *Plan, block format.Block) {
	if b.byPairing == nil {
		b.byPairing = map[int][]int{}
	}
	number := b.Len()
	b.starts = append(b.starts, len(b.Bouts))
	for i := range block.Bouts {
		bout := &block.Bouts[i]
		pairing := plan.Between(bout.Engines[0], bout.Engines[1])
		b.byPairing[pairing] = append(b.byPairing[pairing], len(b.Bouts))
		b.Bouts = append(b.Bouts, Bout{bout, pairing, number, b.Turns})
		b.Turns += bout.Pairs
	}
}

// Start returns the index of a block's first bout. For block Len() it returns len(Bouts).
func (b *Blocks) Start(block int) int {
	if block == b.Len() {
		return len(b.Bouts)
	}
	return b.starts[block]
}

// Find returns the index of the bout that has a repetition of a pairing, or -1.
func (b *Blocks) Find(pairing int, rep int64) int {
	list := b.byPairing[pairing]
	i := sort.Search(len(list), func(i int) bool { return b.Bouts[list[i]].From+b.Bouts[list[i]].Pairs > rep })
	if i == len(list) || b.Bouts[list[i]].From > rep {
		return -1
	}
	return list[i]
}

// AtTurn returns the bout that has a turn, which must be below Turns.
func (b *Blocks) AtTurn(turn int64) *Bout {
	return &b.Bouts[sort.Search(len(b.Bouts), func(i int) bool { return b.Bouts[i].FirstTurn > turn })-1]
}

// NextRep returns the repetition after a pairing's last planned one, or 0 if the pairing has no bout.
func (b *Blocks) NextRep(pairing int) int64 {
	list := b.byPairing[pairing]
	if len(list) == 0 {
		return 0
	}
	last := b.Bouts[list[len(list)-1]]
	return last.From + last.Pairs
}
