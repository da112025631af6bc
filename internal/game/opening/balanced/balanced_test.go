package balanced

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

func openings() (all [][]board.Square) {
	for data := Book(); len(data) > 0; data = data[1+data[0]:] {
		var moves []board.Square
		for _, move := range data[1:][:data[0]] {
			moves = append(moves, board.Square(move))
		}
		all = append(all, moves)
	}
	return all
}

func TestOpeningsAreLegalAndDistinct(t *testing.T) {
	seen := map[board.Position]bool{}
	for _, moves := range openings() {
		p := board.Othello.Start()
		for _, move := range moves {
			var legal bool
			p, legal = p.Play(move)
			if !legal || p.Moves() == 0 {
				t.Fatalf("%v: %v is illegal, or leaves no move", moves, move)
			}
		}
		if seen[p.Canonical()] {
			t.Fatalf("%v repeats a position", moves)
		}
		seen[p.Canonical()] = true
	}
	if len(seen) < 100_000 {
		t.Errorf("only %d openings", len(seen))
	}
}

func TestBookIsThatOfItsVersion(t *testing.T) {
	hashes := map[int]string{2: "8f17170b0843b24e16792a7b78694439e81cac8b7365d6d69583573c3f1897bc"}
	if got := fmt.Sprintf("%x", sha256.Sum256(Book())); got != hashes[Version] {
		t.Errorf("the book's hash is %s; a changed book needs a new Version", got)
	}
}

func BenchmarkUnpack(b *testing.B) {
	for b.Loop() {
		unpack(packed)
	}
}
