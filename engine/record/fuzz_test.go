package record_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/record"
)

func samePlay(t *testing.T, g *record.Game, again []*record.Game) {
	t.Helper()
	if len(again) != 1 || again[0].Start != g.Start || !slices.Equal(again[0].Moves, g.Moves) || again[0].HasResult != g.HasResult || again[0].Result != g.Result {
		t.Fatalf("%+v came back as %+v", g, again)
	}
}

// fuzzText checks that whatever is read survives being written, and that reading moves on.
func fuzzText(f *testing.F, read reader, seeds map[string][]string) {
	for seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		records := 0
		for g, err := range read(strings.NewReader(text)) {
			records++
			if records > len(text) {
				t.Fatal("more records than bytes")
			}
			if bad, ok := errors.AsType[*record.Error](err); ok && bad.Place > 0 {
				continue
			} else if err != nil {
				t.Fatalf("an error without a place: %v", err)
			}
			ggf, _ := record.AppendGGF(nil, g)
			samePlay(t, g, all(t, record.ReadGGF(bytes.NewReader(ggf))))
			pgn, _ := record.AppendPGN(nil, g)
			samePlay(t, g, all(t, record.ReadPGN(bytes.NewReader(pgn))))
		}
	})
}

func FuzzGGF(f *testing.F) { fuzzText(f, record.ReadGGF, ggfCases) }
func FuzzPGN(f *testing.F) { fuzzText(f, record.ReadPGN, pgnCases) }
func FuzzSGF(f *testing.F) { fuzzText(f, record.ReadSGF, sgfCases) }
func FuzzOBF(f *testing.F) { fuzzText(f, record.ReadOBF, obfCases) }

func FuzzWTHOR(f *testing.F) {
	seed := names(f, nil, nil)
	file := wthorFile(f, seed, opened("Zoë", "b"))
	players, events := seed.Files(time.Time{})
	f.Add(file, players, events, "a name that is much too long")
	f.Fuzz(func(t *testing.T, file, players, events []byte, name string) {
		n, err := record.ParseWTHORNames(players, events)
		if err != nil {
			return
		}
		for g, err := range record.ReadWTHOR(bytes.NewReader(file), n) {
			if err == nil {
				g.Black = name
				samePlay(t, g, all(t, record.ReadWTHOR(bytes.NewReader(wthorFile(t, n, g)), n)))
			}
		}
		_ = n.Reserve(bytes.NewReader(file)) // it may well be no WTHOR file
		if more, _ := n.Files(time.Time{}); more != nil && len(players) > 0 && !bytes.HasPrefix(more[16:], players[16:][:(len(players)-16)/20*20]) {
			t.Fatalf("%q became %q", players, more)
		}
	})
}
