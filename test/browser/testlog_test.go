package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// testCommits makes a commit for each subject, and plays it against two fixed opponents.
func testCommits(d *harness.Dir, subjects ...string) {
	git := func(date string, args ...string) {
		p := d.Command(testenv.Program(d, "git", "git"), append([]string{"-C", "repo", "-c", "user.name=A", "-c", "user.email=a@example.com"}, args...)...)
		p.Cmd.Env = append(p.Cmd.Env, "GIT_COMMITTER_DATE="+date, "GIT_CONFIG_GLOBAL=/dev/null")
		p.Start().Wait(0)
	}
	d.Write("t.yaml", `format: gauntlet
games: 40
engines:
  - {name: mine, dir: repo, git: main, command: sh engine.sh, protocol: gtp}
  - builtin: random
  - {name: "`+markup+`", builtin: greedy}
`)
	for i, subject := range subjects {
		d.Write("repo/engine.sh", fmt.Sprintf("exec '%s' engine serve greedy # version %d\n", programs.Outflank(d), i))
		date := fmt.Sprintf("2026-03-%02dT12:00:00Z", 1+4*i)
		git(date, "init", "-b", "main")
		git(date, "add", ".")
		git(date, "commit", "-m", subject)
		d.Run(0, "run", "t.yaml", "--set", fmt.Sprint("note=nightly ", i))
	}
}

func TestTheTestLogIsSearchedAndPlotted(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	testCommits(d, "Begin", markup, "Search more")
	b, site := newBrowser(t), harness.NewCluster(d).Coordinator.Dashboard().URL
	defer b.closePage()
	b.open(site)
	b.click("nav a", "Log")
	b.await(".test-log li", "t@1", "nightly 0", "Begin", "t@3", "Search more")
	b.showsMarkupAsText(".test-log li")
	b.await(".picked", "Search more", "40 games", "t@3")
	check.Equal(t, "points and intervals", []int{len(b.texts(".chart circle")), len(b.texts(".chart .error"))}, []int{3, 3})
	b.checkFitsPhone()

	b.click(".chart > svg", "") // the middle commit is in the middle
	b.await(".picked", markup, "t@2")
	b.click("button", "Earlier")
	b.await(".picked", "Begin", "t@1")
	other := evaluate[string](b, `document.querySelector('option:not(:checked)').textContent`)
	evaluate[bool](b, `(() => { const s = document.querySelector('select'); s.selectedIndex = 1; return s.dispatchEvent(new Event('change')); })()`)
	b.await(".card header", "against "+strings.TrimSuffix(other, ": 3 commits"))

	b.fill("input[name=search]", "NIGHTLY begin")
	b.until("one run is left", func() bool { return len(b.texts(".test-log li")) == 1 })
	b.click(".test-log a", "t@1")
	b.await("#app", "nightly 0", "Commits", "Begin", "This is an earlier run")
	b.checkFitsPhone()
}

func TestAnOpenPageAndTheMetricsGainEachCheckpoint(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.NewDir(t))
	c.StartWorker("one")
	b, config := newBrowser(t), "games: 40\nengines:\n  - builtin: random\n"
	defer b.closePage()
	for i := 1; i <= 3; i++ {
		config += fmt.Sprintf("  - {name: net%d, builtin: random, step: %d000}\n", i, i)
		c.Write("t.yaml", config)
		r := c.SubmitAndWait().Wait(0).Report()
		if i == 1 {
			b.open(c.Coordinator.Dashboard().URL + "/tournaments/t")
		}
		b.until("the curve has the new checkpoint", func() bool { return len(b.texts(`[data-key="Elo by step"] circle`)) == i })
		for _, s := range r.Standings {
			if s.Step != nil {
				labels := fmt.Sprintf(`{engine=%q,step="%d",tournament="t"}`, s.Name, *s.Step)
				for name, want := range map[string]float64{"step": float64(*s.Step), "elo": *s.Elo, "elo_low": *s.Low, "elo_high": *s.High} {
					check.Equal(t, name+labels, c.Coordinator.Metric("outflank_checkpoint_"+name+labels), want)
				}
			}
		}
	}
}
