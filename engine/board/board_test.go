package board_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

func squares(t *testing.T, names string) (set uint64) {
	t.Helper()
	for _, name := range strings.Fields(names) {
		s, ok := board.ParseSquare(name)
		if !ok {
			t.Fatalf("bad square %q", name)
		}
		set |= s.Bit()
	}
	return set
}

func TestPerft(t *testing.T) {
	for rules, counts := range map[board.Rules][]uint64{
		board.Othello: {4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800},
		board.Reversi: {4, 12, 24, 24, 96, 320, 1536, 6624},
	} {
		for i, want := range counts {
			if got := rules.Start().Perft(i + 1); got != want {
				t.Errorf("%s depth %d: %d leaves, want %d", rules, i+1, got, want)
			}
		}
	}
}

func TestCaptures(t *testing.T) {
	for _, c := range []struct{ black, white, move, flips string }{
		{"e5 d4", "d5 e4", "d6", "d5"},
		{"c6 c4 d3 e3", "d6 d5 e5 d4 e4 c3", "e6", "d6 d5 e5 e4"},
	} {
		p := board.Position{Mover: squares(t, c.black), Other: squares(t, c.white)}
		s, _ := board.ParseSquare(c.move)
		next, ok := p.Play(s)
		if !ok || p.Other&^next.Mover != squares(t, c.flips) {
			t.Errorf("%s in %v gave %v, want %s flipped", c.move, p, next, c.flips)
		}
	}
}

func TestStarts(t *testing.T) {
	side := strings.Repeat("-", 27)
	if got, want := board.Othello.Start().String(), side+"OX------XO"+side+" X"; got != want {
		t.Errorf("othello starts at %s, want %s", got, want)
	}
	for moves, want := range map[string]string{"d4 e4 e5 d5": "OX------XO", "d4 d5 e4 e5": "OO------XX"} {
		p := board.Reversi.Start()
		for _, name := range strings.Fields(moves) {
			s, _ := board.ParseSquare(name)
			p, _ = p.Play(s)
		}
		if p.String() != side+want+side+" O" {
			t.Errorf("reversi %s gave %v", moves, p)
		}
	}
}

func TestSquareNames(t *testing.T) {
	for s := range board.Square(64) {
		if got, ok := board.ParseSquare(strings.ToUpper(s.String())); !ok || got != s {
			t.Errorf("%v read back as %v", s, got)
		}
	}
	for _, bad := range []string{"", "a", "a0", "a9", "i1", "a11", "11", "@1"} {
		if _, ok := board.ParseSquare(bad); ok {
			t.Errorf("%q was taken for a square", bad)
		}
	}
	if _, ok := board.Othello.Start().Play(64 + 37); ok {
		t.Error("a square off the board was played")
	}
}

// naivePlay is a referee that shares nothing with the bitboards: it walks the
// text form square by square, and gives "" for an illegal move.
func naivePlay(text string, at int) string {
	grid, me := []byte(text), text[65]
	you := 'X' + 'O' - me
	if grid[at] != '-' {
		return ""
	}
	legal := false
	if strings.Count(text, "-") > 60 {
		legal = at == 27 || at == 28 || at == 35 || at == 36
	}
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			var run []int
			x, y := at%8+dx, at/8+dy
			inside := func() bool { return x >= 0 && x < 8 && y >= 0 && y < 8 }
			for ; inside() && text[y*8+x] == you; x, y = x+dx, y+dy {
				run = append(run, y*8+x)
			}
			if inside() && text[y*8+x] == me && strings.Count(text, "-") <= 60 {
				for _, i := range run {
					grid[i], legal = me, true
				}
			}
		}
	}
	if !legal {
		return ""
	}
	grid[at], grid[65] = me, you
	return string(grid)
}

// compare checks every square of p and returns the positions that follow it.
func compare(t *testing.T, p board.Position) (children []board.Position) {
	t.Helper()
	for s := range board.Square(64) {
		want := naivePlay(p.String(), int(s))
		next, ok := p.Play(s)
		if ok != (want != "") || ok != (p.Moves()&s.Bit() != 0) || ok && next.String() != want {
			t.Fatalf("%v in %v: got %v (%v), want %q", s, p, next, ok, want)
		}
		if ok {
			children = append(children, next)
		}
	}
	return children
}

func TestGamesAgreeWithNaiveReferee(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for game := range 200 {
		p := []board.Rules{board.Othello, board.Reversi}[game%2].Start()
		for passes := 0; passes < 2; {
			children := compare(t, p)
			if len(children) == 0 {
				p, passes = p.Pass(), passes+1
				continue
			}
			if p.Over() {
				t.Fatalf("%v is over, but has moves", p)
			}
			p, passes = children[rng.IntN(len(children))], 0
		}
		black, white := strings.Count(p.String()[:64], "X"), strings.Count(p.String()[:64], "O")
		want := 0
		if black > white {
			want = 64 - 2*white
		} else if black < white {
			want = 2*black - 64
		}
		if !p.Over() || p.Margin(board.Black) != want || p.Margin(board.White) != -want {
			t.Fatalf("%v: over %v, margin %d, want %d", p, p.Over(), p.Margin(board.Black), want)
		}
	}
}

func TestScatteredBoardsAgreeWithNaiveReferee(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		taken := rng.Uint64() | rng.Uint64() | 0x1818000000
		mover := rng.Uint64() & rng.Uint64() & taken
		compare(t, board.Position{Mover: mover, Other: taken &^ mover})
	}
}

func TestCanonicalJoinsExactlyTheSymmetries(t *testing.T) {
	p := board.Position{Mover: squares(t, "b1 d4 h3"), Other: squares(t, "e4 c7")}
	images := map[board.Position]bool{}
	for symmetry := range 8 {
		var q board.Position
		for s := range board.Square(64) {
			x, y := s%8, s/8
			if symmetry&1 != 0 {
				x = 7 - x
			}
			if symmetry&2 != 0 {
				y = 7 - y
			}
			if symmetry&4 != 0 {
				x, y = y, x
			}
			q.Mover |= (p.Mover >> s & 1) << (y*8 + x)
			q.Other |= (p.Other >> s & 1) << (y*8 + x)
		}
		images[q] = true
		if q.Canonical() != p.Canonical() {
			t.Errorf("symmetry %d has another canonical form", symmetry)
		}
	}
	if !images[p.Canonical()] {
		t.Error("the canonical form is not an image of the position")
	}
}
