package api

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"testing"
)

func TestAPageHoldsTheItemsInItsWindow(t *testing.T) {
	all := []int{0, 1, 2, 3, 4}
	for window, want := range map[Window][]int{
		{Limit: 2}: {0, 1}, {Offset: 3, Limit: 9}: {3, 4}, {Offset: 1, Limit: math.MaxInt}: {1, 2, 3, 4}, {Offset: 9, Limit: 2}: {}, {Offset: 1}: {}, {Limit: -1}: {},
	} {
		page := PageOf(all, window)
		if !slices.Equal(page.Items, want) || page.Total != len(all) || page.Offset != window.Offset || page.Limit != window.Limit {
			t.Errorf("%+v gives %+v", window, page)
		}
		for _, i := range all {
			if window.Contains(i) != slices.Contains(want, i) {
				t.Errorf("%+v is wrong about item %d", window, i)
			}
		}
	}
}

func TestAPageSharesNoMemoryWithItsList(t *testing.T) {
	all := []int{1}
	PageOf(all, Window{Limit: 1}).Items[0] = 2
	if all[0] != 1 {
		t.Error("changing the page changed the list")
	}
}

func TestPagesEncodeTheirItemsAsAList(t *testing.T) {
	for want, page := range map[string]any{
		`{"total":0,"offset":0,"limit":5,"items":[]}`:    PageOf([]int(nil), Window{Limit: 5}),
		`{"total":0,"offset":0,"limit":0,"items":[]}`:    MapPage(Page[int]{}, strconv.Itoa),
		`{"total":3,"offset":1,"limit":1,"items":["8"]}`: MapPage(PageOf([]int{7, 8, 9}, Window{Offset: 1, Limit: 1}), strconv.Itoa),
	} {
		if got, err := json.Marshal(page); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
