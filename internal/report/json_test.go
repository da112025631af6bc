package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestZippedPairingsGiveTheSameJSON(t *testing.T) {
	const odd = "<a>\n  \"pairings\": [é"
	for _, pairings := range [][]Pairing{{}, {{Engine: odd}}, {{Engine: "a", LOS: 0.25}, {Opponent: odd, Pentanomial: [5]int64{1, 2, 3, 4, 5}}}} {
		r := Report{Progress: Progress{Name: odd}, Standings: []Standing{{Name: odd}}, Pairings: pairings, Warnings: []string{odd}}
		var want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		zipped, err := ZipPairings(slices.Values(pairings))
		if err != nil || encoder.Encode(r) != nil {
			t.Fatal(err)
		}
		without := r
		without.Pairings = nil
		for _, packed := range []Packed{{Report: r}, {without, zipped}} {
			var got strings.Builder
			if err := packed.WriteJSON(&got); err != nil || got.String() != want.String() {
				t.Errorf("got %s, %v\nwant %s", got.String(), err, want.String())
			}
		}
		if err := (&Packed{without, zipped[:len(zipped)-3]}).WriteJSON(new(strings.Builder)); err == nil {
			t.Error("pairings that were cut short were written")
		}
	}
}
