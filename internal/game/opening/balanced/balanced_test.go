package balanced

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/command"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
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

func TestGenerateMakesTheBookAgain(t *testing.T) {
	source, err := os.ReadFile("balanced.go")
	if err != nil {
		t.Fatal(err)
	}
	flags := regexp.MustCompile(`go:generate .* engine openings (.*) --out`).FindSubmatch(source)[1]
	var got, want strings.Builder
	cmd := command.NewOpenings(textfile.CanReplace, textfile.Replace)
	cmd.SetArgs(append(strings.Fields(string(flags)), "--count", "50"))
	cmd.SetOut(&got)
	cmd.SetErr(io.Discard)
	if err := cmd.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, moves := range openings()[:50] {
		fmt.Fprintln(&want, record.FormatTranscript(moves))
	}
	if got.String() != want.String() {
		t.Errorf("the command gives\n%sbut the book begins\n%s", &got, &want)
	}
}

func TestPackReversesUnpack(t *testing.T) {
	if again, err := Pack(openings()); err != nil || string(again) != packed {
		t.Errorf("packing the book gives another file; error %v", err)
	}
}

func TestPackRefusesWhatItCannotHold(t *testing.T) {
	var varied [][]board.Square
	for i := range maxPrefixes + 1 {
		varied = append(varied, []board.Square{board.Square(i & 63), board.Square(i >> 6 & 63), board.Square(i >> 12), plies - 1: 0})
	}
	for want, openings := range map[string][][]board.Square{"has 2 plies": {{37, 43}}, "more than 4096 ways": varied} {
		if _, err := Pack(openings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkUnpack(b *testing.B) {
	for b.Loop() {
		unpack(packed)
	}
}
