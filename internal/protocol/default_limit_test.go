package protocol_test

import (
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestADepthReplacesADefaultMoveTimeButNotAFamilysTime(t *testing.T) {
	for _, c := range []struct {
		sets config.Sets
		want time.Duration
	}{
		{config.Sets{"protocol=uci"}, time.Second},
		{config.Sets{"protocol=uci", "limit.depth=3"}, 0},
		{config.Sets{"protocol=toronto", "limit.depth=3"}, 10 * time.Second},
	} {
		loaded, err := config.Entry{Command: []string{"bot"}, Sets: c.sets}.Load()
		check.NoError(t, err)
		check.Equal(t, "move_time", loaded.Spec.Engines[0].Limit.MoveTime, c.want)
	}
}
