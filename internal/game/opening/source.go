package opening

import (
	"errors"
	"math/bits"
	"sync"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening/balanced"
)

// Up to this many capturing plies, random walks would soon repeat a position,
// so all positions are listed and drawn like a book's.
const listedPlies = 8

// Balanced names Outflank's own book.
const Balanced = "balanced"

// OwnBook gives that book, which is for othello, and its stored form.
func OwnBook() (spec.Openings, []byte) {
	book := &Book{data: balanced.Book()}
	return spec.Openings{Book: book.Hash(), Name: Balanced, Version: balanced.Version}, book.data
}

// Default is what a new tournament without openings gets, and its book if it has one.
func Default(rules board.Rules) (o spec.Openings, book []byte) {
	if o.Random = longestListed(rules); rules == board.Othello {
		o, book = OwnBook()
	}
	o.Default = true
	return o, book
}

func longestListed(rules board.Rules) int { return listedPlies + rules.Start().Empties() - 60 }

// Source gives each pair its opening. It is safe for concurrent use.
type Source struct {
	rules board.Rules
	book  *Book // nil for random walks
	plies int
}

// NewSource takes the stored book, if the openings name one.
func NewSource(rules board.Rules, o spec.Openings, stored []byte) (*Source, error) {
	s := &Source{rules: rules, plies: o.Random}
	switch {
	case o.Book != "":
		if known, ok := balancedBooks.Load(o); ok && rules == board.Othello {
			s.book = known.(*Book)
			break
		}
		var err error
		if s.book, err = decode(rules, stored); err != nil {
			return nil, err
		}
		if s.book.Hash() != o.Book {
			return nil, errors.New("the stored openings do not match their hash")
		} else if o.Name == Balanced && o.Version == balanced.Version && rules == board.Othello {
			balancedBooks.Store(o, s.book)
		}
	case o.Random <= longestListed(rules):
		list, _ := listedBooks.LoadOrStore(*s, sync.OnceValue(func() *Book { return listAll(rules, o.Random) }))
		s.book = list.(func() *Book)()
	}
	return s, nil
}

// balancedBooks spares replaying our own book for every run.
var balancedBooks sync.Map // spec.Openings to *Book

var listedBooks sync.Map // Source to func() *Book; at most 22 entries

// Count is the number of different openings, or 0 if there are too many to list.
func (s *Source) Count() int {
	if s.book == nil {
		return 0
	}
	return s.book.Len()
}

// Shortest is the number of plies in the shortest opening from the rules' own start.
func (s *Source) Shortest() int {
	if s.book == nil {
		return s.plies
	}
	shortest := 64
	for i, at := range s.book.offsets {
		if _, setUp := s.book.setUpPositions[i]; !setUp {
			shortest = min(shortest, int(s.book.data[at]))
		}
	}
	return shortest
}

// Append adds the opening of a pair to moves, and gives the board that it starts from.
func (s *Source) Append(moves []board.Square, key spec.Key, rep int64) (board.Position, []board.Square) {
	if s.book != nil {
		n := uint64(s.book.Len())
		i := int(shuffled(uint64(key), uint64(rep)%n, n))
		start, setUp := s.book.setUpPositions[i]
		if !setUp {
			start = s.rules.Start()
		}
		return start, s.book.appendOpening(moves, i)
	}
	// Purposes 0 to 3 seed the engines.
	for try := uint64(4); ; try++ {
		if walk, ok := s.randomWalk(moves, key.Seed(rep, try)); ok {
			return s.rules.Start(), walk
		}
	}
}

// randomWalk fails if it runs into the end of a game.
func (s *Source) randomWalk(moves []board.Square, seed uint64) ([]board.Square, bool) {
	p := s.rules.Start()
	for range s.plies {
		legal := nextMoves(p)
		seed = spec.Mix(seed)
		for skip, _ := bits.Mul64(seed, uint64(bits.OnesCount64(legal))); skip > 0; skip-- {
			legal &= legal - 1
		}
		move := board.Square(bits.TrailingZeros64(legal))
		p, _ = p.Follow(move)
		moves = append(moves, move)
	}
	return moves, !p.Over()
}

// nextMoves looks through a forced pass.
func nextMoves(p board.Position) uint64 {
	if legal := p.Moves(); legal != 0 {
		return legal
	}
	return p.Pass().Moves()
}

// listAll finds one way to each position that many plies deep.
func listAll(rules board.Rules, plies int) *Book {
	book, seen := new(Book), positionSet{}
	var visit func(p board.Position, moves []board.Square)
	visit = func(p board.Position, moves []board.Square) {
		if !seen.add(p) || p.Over() {
			return
		}
		if len(moves) == plies {
			book.add(moves)
			return
		}
		for legal := nextMoves(p); legal != 0; legal &= legal - 1 {
			move := board.Square(bits.TrailingZeros64(legal))
			next, _ := p.Follow(move)
			visit(next, append(moves, move))
		}
	}
	visit(rules.Start(), make([]board.Square, 0, plies))
	return book
}

// shuffled gives place i of a permutation of n things that depends on the
// seed, without storing it: a Feistel network, applied until it lands below n.
func shuffled(seed, i, n uint64) uint64 {
	if n == 1 {
		return 0
	}
	half := max(2, (bits.Len64(n-1)+1)/2)
	mask := uint64(1)<<half - 1
	seed = spec.Mix(seed)
	for {
		left, right := i>>half, i&mask
		for round := range uint64(8) {
			left, right = right, left^spec.Mix(seed+round<<32+right)&mask
		}
		if i = left<<half | right; i < n {
			// The rotation makes each single draw exactly uniform.
			return (i + seed%n) % n
		}
	}
}
