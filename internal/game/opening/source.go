package opening

import (
	"errors"
	"math/bits"
	"sync"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening/balanced"
)

// Balanced is the name, in configs, of the book that Outflank ships.
const Balanced = "balanced"

// BalancedBook returns the balanced book, which is for othello: its entry in a spec, and its stored form.
func BalancedBook() (spec.Openings, []byte) {
	book := &Book{data: balanced.Book()}
	return spec.Openings{Book: book.Hash(), Name: Balanced, Version: balanced.Version}, book.data
}

// Default returns the openings of a new tournament whose config names none, and their stored book if they have one.
func Default(rules board.Rules) (o spec.Openings, book []byte) {
	o.Random = longestListed(rules)
	if rules == board.Othello {
		o, book = BalancedBook()
	}
	o.Default = true
	return o, book
}

// Source gives each pair its opening. It is safe for concurrent use.
type Source struct {
	rules board.Rules
	book  *Book // nil for random walks
	plies int
	// shared, unless it is 0, takes the place of each pairing's key.
	shared spec.Key
}

// NewSource returns the source of the openings o. If o names a book, stored must be that book's stored form.
func NewSource(rules board.Rules, o spec.Openings, stored []byte) (*Source, error) {
	s := &Source{rules: rules, plies: o.Random, shared: o.Shared}
	o.Shared = 0 // the caches hold one book for all orders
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
		list, _ := listedBooks.LoadOrStore(Source{rules: rules, plies: o.Random}, sync.OnceValue(func() *Book { return listAll(rules, o.Random) }))
		s.book = list.(func() *Book)()
	}
	return s, nil
}

// balancedBooks caches the decoded balanced book, which is too large to check again for every run.
var balancedBooks sync.Map // spec.Openings to *Book

// listedBooks caches the results of listAll.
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

// None is Append for a pairing whose engines cannot both play an opening.
func (s *Source) None(moves []board.Square) (board.Position, []board.Square) {
	return s.rules.Start(), moves
}

// Append appends the opening of a pair to moves. It also returns the position that the opening starts from.
func (s *Source) Append(moves []board.Square, key spec.Key, rep int64) (board.Position, []board.Square) {
	if s.shared != 0 {
		key = s.shared
	}
	if s.book != nil {
		n := uint64(s.book.Len())
		i := int(shuffled(uint64(key), uint64(rep)%n, n))
		start, setUp := s.book.setUpPositions[i]
		if !setUp {
			start = s.rules.Start()
		}
		return start, s.book.appendOpening(moves, i)
	}
	// The pair's seeds 0 to 3 are for its engines.
	for try := uint64(4); ; try++ {
		if walk, ok := s.randomWalk(moves, key.Seed(rep, try)); ok {
			return s.rules.Start(), walk
		}
	}
}

// shuffled returns element i of a permutation of 0 to n-1 that the seed decides, without storing the permutation.
// It applies a Feistel network until the result is below n.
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
		i = left<<half | right
		if i < n {
			// The rotation makes each single draw exactly uniform.
			return (i + seed%n) % n
		}
	}
}
