package system

import (
	"encoding/json"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report"
)

// game spells the promised names out again, so that renaming one fails here.
type game struct {
	ID            string  `json:"id"`
	Pair          string  `json:"pair"`
	Black         string  `json:"black"`
	White         string  `json:"white"`
	Rules         string  `json:"rules"`
	Start         string  `json:"start"`
	Moves         string  `json:"moves"`
	OpeningPlies  int     `json:"opening_plies"`
	Result        float64 `json:"result"`
	Margin        int     `json:"margin"`
	Termination   string  `json:"termination"`
	Cause         string  `json:"cause"`
	Worker        string  `json:"worker"`
	BlackIdentity string  `json:"black_identity"`
	WhiteIdentity string  `json:"white_identity"`

	MoveMS    []float64  `json:"move_ms"`
	Evals     []*float64 `json:"evals"`
	Depths    []*int     `json:"depths"`
	TimeScale float64    `json:"time_scale"`
	Dialogue  []string   `json:"dialogue"`
	Stderr    []string   `json:"stderr"`
}

// games blanks workers' names and times, so that runs can be compared.
func (d *desk) games(file string) []game {
	d.Helper()
	games := d.wholeGames(file)
	for i := range games {
		games[i].Worker, games[i].MoveMS = "", nil
	}
	return games
}

// wholeGames reads an export, and checks that it is made of proper pairs of legal games.
func (d *desk) wholeGames(file string) (games []game) {
	d.Helper()
	ids := map[string]bool{}
	for line := range strings.Lines(d.read(file)) {
		var g game
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.DisallowUnknownFields()
		must(d, decoder.Decode(&g))
		start, err := record.ParsePosition(g.Start)
		must(d, err)
		_, end, err := record.ParseTranscript(start, g.Moves)
		if err != nil || ids[g.ID] || g.Worker == "" || g.BlackIdentity == g.WhiteIdentity || start != board.Rules(g.Rules).Start() && !d.setUp ||
			g.Termination == "normal" && (!end.Over() || end.Margin(board.Black) != g.Margin) ||
			len(g.MoveMS) != len(g.Moves)/2-g.OpeningPlies || g.Result != float64(1+max(-1, min(1, g.Margin)))/2 {
			d.Fatalf("a bad or repeated game: %s%v", line, err)
		}
		if len(games)%2 == 1 {
			first, n := games[len(games)-1], 2*g.OpeningPlies
			if first.Pair != g.Pair || first.Black != g.White || first.White != g.Black || first.Moves[:n] != g.Moves[:n] {
				d.Fatalf("not a pair: %+v and %+v", first, g)
			}
		}
		ids[g.ID] = true
		games = append(games, g)
	}
	return games
}

// recount checks a report against the games, colours swapped too.
func (d *desk) recount(r report.Report, games []game) {
	d.Helper()
	records, distinct := map[string]report.Record{}, map[[3]string]bool{}
	for _, g := range games {
		distinct[[3]string{g.Black, g.White, g.Moves}] = true
		for name, margin := range map[string]int{g.Black: g.Margin, g.White: -g.Margin} {
			c := records[name]
			c.Games++
			c.MeanMargin += float64(margin)
			switch {
			case margin > 0:
				c.Wins++
			case margin == 0:
				c.Draws++
			case g.Termination != "normal" && g.Termination != "resign" && g.Termination != "adjudicated":
				c.Forfeits++
				fallthrough
			default:
				c.Losses++
			}
			records[name] = c
		}
	}
	equal(d, "games", r.Games, int64(len(games)))
	equal(d, "distinct games", r.DistinctGames, int64(len(distinct)))
	equal(d, "engines", len(r.Standings), len(records))
	for _, s := range r.Standings {
		c := records[s.Name]
		c.Points, c.MeanMargin = float64(c.Wins)+float64(c.Draws)/2, c.MeanMargin/float64(c.Games)
		equal(d, s.Name, s.Record, c)
	}
}

// play runs t.yaml to its end, and checks what comes out.
func (d *desk) play(args ...string) (*process, report.Report, []game) {
	d.Helper()
	return d.finish(d.start(append([]string{"run", "t.yaml", "--json", "--out", "games.jsonl"}, args...)...))
}

func (d *desk) finish(p *process) (*process, report.Report, []game) {
	d.Helper()
	r, games := p.wait(0).report(), d.games("games.jsonl")
	equal(d, "state", r.State, report.Finished)
	d.recount(r, games)
	return p, r, games
}
