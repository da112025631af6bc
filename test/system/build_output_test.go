package system

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestAFailedBuildsOutputIsPrintedOnce(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "games: 2\nengines: [{name: new, command: ./engine, protocol: jsonl, build: sh build.sh}, {builtin: random}]")
	d.Write("build.sh", "echo first line; echo middle line; echo last line; exit 1")
	p := d.Run(1, "run", "t.yaml").StderrHas("middle line")
	check.Equal(t, "stdout has it too", strings.Contains(p.Stdout.String(), "middle line"), false)
	check.Contains(t, d.Run(0, "status", "t").Stdout.String(), "middle line")
}
