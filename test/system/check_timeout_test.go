package system

import (
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestTimeoutMakesRoomForALongMoveTime(t *testing.T) {
	harness.Parallel(t)
	d, bot := harness.NewDir(t), programs.Bot(t)
	const long = "--set=limit.move_time=90s"
	d.Run(2, "engine", "check", long, bot).StderrHas("watchdog of 1m0s; raise --timeout above it")
	d.Run(2, "engine", "check", "--timeout", "80s", long, bot).StderrHas("watchdog of 1m20s")
	d.Run(0, "engine", "check", "--timeout", "2m", long, bot)
	d.Run(0, "engine", "gauge", "--timeout", "2m", "--games", "2", "--protocol", "gtp", long, bot)
}
