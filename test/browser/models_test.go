package browser

import (
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestARunsPageSaysWhyItWaitsAndWhatItsModelUsed(t *testing.T) {
	harness.ParallelWaiting(t)
	s := harness.NewService(t)
	s.Stop()
	d := harness.DirWithConfig(t, fmt.Sprintf("games: 2\nengines: [{model: tiny, url: '%s/v1', key_env: KEY}, builtin: greedy]", s.URL))
	d.Env = append(d.Env, "KEY="+harness.ModelKey)
	p := d.Start("run", "t.yaml", "--stay")
	b := newBrowser(t)
	b.open(p.Dashboard().URL + "/tournaments/t")
	b.await("main", `engine "tiny"`, "could not be reached")
	s.Start()
	p.AwaitStderr("The dashboard stays")
	used := harness.Fetch[report.Report](p.Dashboard(), "/tournaments/t").Standings
	for _, standing := range used {
		if standing.Name == "tiny" {
			b.await("main", "Models", "Illegal tries", report.Count(standing.Usage.Tokens))
		}
	}
	b.checkFitsPhone()
}
