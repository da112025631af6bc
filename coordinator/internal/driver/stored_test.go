package driver

import (
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

func TestARunThatTodayWouldRefuseIsStillRead(t *testing.T) {
	conn, config := brokertest.Connect(t), coordtest.Config(2, "a", "b")
	config.Engines[0].Threads = spec.MaxThreads + 1
	earlier := lead(t, conn, Config{})
	_, err := earlier.Submit(wire.Caller{}, *config)
	expectRefusal(t, err, "has a setting that is out of range")
	_, err = earlier.findOrCreate("t").change(func() ([]tournament.Event, error) { return []tournament.Event{{Started: config}}, nil })
	must(t, err)
	earlier.finish("w")
	earlier.Close()
	lead(t, conn, Config{}).expect(report.Finished, 2)
}
