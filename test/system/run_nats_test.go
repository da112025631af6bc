package system

import (
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestRunSaysThatItLeavesTheClusterAlone(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 2\n"+harness.InstantGames)
	d.Env = append(d.Env, "OUTFLANK_NATS="+harness.NewStoppedCluster(d).URL)
	d.Run(0, "run", "t.yaml").StderrHas("Playing on this machine")
}
