package tournaments

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config"
)

func TestValidateDescribesAContest(t *testing.T) {
	const course = `name: course
engines: [{builtin: greedy}]
contest:
  entry: {command: ./bot, protocol: jsonl, build: make}
  closes: 2001-03-01 17:00 Europe/Paris
  marks: [works: 1 point, beats greedy in 60% of games: 20 points]
`
	for format, wants := range map[string][]string{
		"round-robin": {
			"contest for up to 999 entrants", "sandboxed in 512 MiB", "1s a move", "build: make", "2001-03-01 17:00 Europe/Paris, which has passed", "4 games a pairing",
			"7,650 for 30 entrants and 221,000 for 200", "Marks:     works: 1 point\n           beats greedy in 60% of games: 20 points (100 games",
		},
		"adaptive": {"Standings: 100 games an engine", "200 games an engine", "60,000 for 200"},
	} {
		c, err := config.Load("-", strings.NewReader(course), []string{"format=" + format})
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if got := describeConfig(c); !strings.Contains(got, want) {
				t.Errorf("%s\nlacks %q", got, want)
			}
		}
	}
}
