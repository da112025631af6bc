package system

import (
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestCheckAndGaugeBuildAnEngineFirst(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	writeScript(d, "source", fmt.Sprintf("exec '%s'", programs.Bot(t)))
	writeScript(d, "broken", "echo 'error: no such type' >&2; exit 1")
	const build = "--set=build=cp source engine"
	checked := func(status int, flags ...string) string {
		return d.Run(status, append(append([]string{"engine", "check", "--protocol=gtp"}, flags...), "./engine")...).Stdout.String()
	}
	check.Contains(t, checked(0, build), "building engine", "Fit to play.")
	check.Contains(t, checked(1, "--set=build=./broken"), "FAIL  builds", "no such type")
	check.Contains(t, checked(1, "--set=build=cp source other"), "FAIL  builds", "made no ./engine")
	check.Contains(t, checked(1, build, "--set=bench={command: echo 5 nodes, output: 6 nodes}"), "FAIL  passes its bench", `got "5 nodes"`)
	d.Run(0, "engine", "gauge", "--protocol=gtp", "--games=2", build, "./engine")
	d.Run(1, "engine", "gauge", "--protocol=gtp", "--set=build=./broken", "./engine").StderrHas("no such type")
	d.Run(2, "engine", "check", build, "./engine").StderrHas("give --protocol")
	check.Contains(t, d.Run(0, "engine", "check", "--set=bench={command: echo 5 nodes, output: 5 nodes}", "./source").Stdout.String(), "It speaks gtp")
	check.Equal(t, "a build in the author's folder", d.Exists("engine"), false)
}
