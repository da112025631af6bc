package eval

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomNetwork has weights of up to spread either way. With a large spread, its sums overflow.
func randomNetwork(spread int) *Network {
	rng, n := rand.New(rand.NewPCG(5, 6)), NewNetwork()
	fill := func(values []int16) {
		for i := range values {
			values[i] = int16(rng.IntN(2*spread) - spread)
		}
	}
	for entry := range n.Vectors {
		fill(n.Vectors[entry][:])
	}
	for phase := range n.Heads {
		h := &n.Heads[phase]
		fill(h.Output[:])
		fill(h.Direct[:])
		for j := range Width {
			h.Bias[j] = int32(rng.IntN(1 << BiasBits))
			for i := range h.Hidden {
				fill(h.Hidden[i][j][:])
			}
		}
	}
	return n
}

func TestTheNetworksAssemblyAndGoAgree(t *testing.T) {
	if !useAssembly {
		t.Skip("this build or CPU runs no assembly")
	}
	for _, n := range []*Network{BuiltinNetwork(), randomNetwork(1 << 15)} {
		for _, p := range positions(50) {
			var fast, portable entries
			n.discs.find(&fast, p.Mover, p.Other, p.Moves(), p.Pass().Moves())
			n.discs.findPortable(&portable, p.Mover, p.Other, p.Moves(), p.Pass().Moves())
			h, empty := &n.Heads[PhaseOf(p.Mover, p.Other)], ^(p.Mover | p.Other)
			if a, b := n.forward(h, &fast, empty, p.Moves(), p.Pass().Moves()), n.forwardPortable(h, &portable, empty, p.Moves(), p.Pass().Moves()); fast != portable || a != b {
				t.Fatalf("%v: %d from %v in assembly, %d from %v in Go", p, a, fast, b, portable)
			}
		}
	}
}

func TestTheNetworkScoresQuarterTurnsAlike(t *testing.T) {
	turn := func(discs uint64) (turned uint64) {
		for ; discs != 0; discs &= discs - 1 {
			s := bits.TrailingZeros64(discs)
			turned |= 1 << (s%8*8 + 7 - s/8)
		}
		return turned
	}
	n := BuiltinNetwork()
	for _, p := range positions(20) {
		if want, got := n.Score(p.Mover, p.Other), n.Score(turn(p.Mover), turn(p.Other)); got != want {
			t.Fatalf("%v scores %d, and %d once it is turned", p, want, got)
		}
	}
}

func TestAMovePatternShowsWhoCanPlayWhere(t *testing.T) {
	for _, p := range positions(20) {
		moves, replies := p.Moves(), p.Pass().Moves()
		got := sharedNetworkLayout().moves.find(0, ^(p.Mover | p.Other), moves, replies)
		for corner, turn := range quarterTurns {
			for lane, shape := range moveShapes {
				want := lane
				for _, s := range slices.Backward(imageOf(shape, turn)) {
					want *= 5
					if (p.Mover|p.Other)&s.Bit() == 0 {
						want += 1 + int(moves>>s&1) + 2*int(replies>>s&1)
					}
				}
				if int(got[corner][lane]) != want {
					t.Fatalf("%v: %s at corner %d has the entry %d, want %d", p, shape, corner, got[corner][lane], want)
				}
			}
		}
	}
}

func TestANetworkSurvivesItsFile(t *testing.T) {
	n := NewNetwork()
	n.Heads, n.Vectors[1][0], n.Vectors[2][Width-1], n.Vectors[len(n.Vectors)-1][3] = BuiltinNetwork().Heads, -128, 128, -30_000
	var file bytes.Buffer
	if err := n.Encode(&file); err != nil {
		t.Fatal(err)
	}
	if again, err := decodeNetwork(bytes.NewReader(file.Bytes())); err != nil || again.Heads != n.Heads || !slices.Equal(again.Vectors, n.Vectors) {
		t.Errorf("it came back changed, with the error %v", err)
	}
	for name, other := range map[string][]byte{"a file cut short": file.Bytes()[:file.Len()-9], "the pattern weights": builtinFile} {
		if _, err := decodeNetwork(bytes.NewReader(other)); err == nil {
			t.Errorf("%s was taken for a network", name)
		}
	}
}

func TestTheBuiltinWeightsTakeUnderEightMegabytes(t *testing.T) {
	if size := len(builtinFile) + len(builtinNetworkFile); size >= 8_000_000 {
		t.Errorf("they take %d bytes", size)
	}
}

func BenchmarkUnpackNetwork(b *testing.B) {
	for b.Loop() {
		if _, err := decodeNetwork(bytes.NewReader(builtinNetworkFile)); err != nil {
			b.Fatal(err)
		}
	}
}
