package system

import (
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// crashingBaseline has a test whose second engine exits at every move for as long as the file "broken" exists.
func crashingBaseline(t *testing.T) *harness.Dir {
	d := harness.DirWithConfig(t, `format: match
games: 200
sprt: {bounds: [0, 150]}
engines:
  - {name: new, builtin: random}
  - {name: old, command: ./old.sh}
`)
	d.Write("old.sh", fmt.Sprintf(`#!/bin/sh
[ -e broken ] || exec '%s'
while read -r line; do case $line in genmove*) exit 7;; esac; printf '= \n\n'; done
`, programs.Bot(t)))
	d.Write("broken", "")
	return d
}

func TestAVerdictThatForfeitsDecidedFails(t *testing.T) {
	harness.Parallel(t)
	d := crashingBaseline(t)
	p := d.Run(1, "run", "t.yaml", "--expect", "h1").StderrHas("the verdict is h1, but forfeits could have decided it", "--allow-forfeits")
	check.Contains(t, p.Stdout.String(), "H1 is accepted: new is stronger than old. But the forfeits of old could have decided that.")
	_, r, _ := d.Play("--expect", "h1", "--allow-forfeits")
	check.Equal(t, "forfeits_could_decide", r.SPRT.ForfeitsCouldDecide, true)
}
