package system

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestASummaryIsWrittenWhateverTheOutcome(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "format: match\nsprt: {bounds: [0, 100]}\nengines: [{builtin: random}, {builtin: positional}]")
	begins := func(file, want string) {
		t.Helper()
		if got := d.Read(file); !strings.HasPrefix(got, want) {
			t.Errorf("%s does not begin with %q:\n%s", file, want, got)
		}
	}
	d.Write("step_summary", "Built.")
	d.Run(1, "run", "t.yaml", "--expect", "h1", "--summary", "step_summary")
	begins("step_summary", "Built.\n\n## t: did not pass (H0)\n\nH0 is accepted: random")

	d.Write("s.md", "old")
	d.Run(0, "status", "t", "--summary", "s.md")
	check.Equal(t, "the summary of status", "Built.\n\n"+d.Read("s.md"), d.Read("step_summary"))

	d.Write("broken.yaml", "format: match\ngames: 2\nengines: [{builtin: random}, {name: mine, command: sh -c false}]")
	d.Run(1, "run", "broken.yaml", "--summary", "s.md")
	begins("s.md", "## broken: failed\n\nReason: ")

	d.Run(2, "run", "t.yaml", "--summary", "s.html").StderrHas("ending in .md")
	d.Run(2, "run", "t.yaml", "--summary", "absent/summary").StderrHas("--summary: cannot write")
	d.Run(2, "status", "--summary", "s.md").StderrHas("need a tournament's NAME")
}
