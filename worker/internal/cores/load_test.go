package cores

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestNoCoreIsSharedWhileAnotherIsFree(t *testing.T) {
	var load Load
	allowed := []int{2, 4, 6}
	check.Equal(t, "the preferred", load.Take(1, allowed, []int{4}), []int{4})
	check.Equal(t, "the free ones", load.Take(2, allowed, []int{4}), []int{2, 6})
	load.Return([]int{6})
	check.Equal(t, "the one returned", load.Take(1, allowed, []int{2}), []int{6})
	check.Equal(t, "more than there are", load.Take(5, allowed, nil), allowed)
}
