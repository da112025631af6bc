package harness

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// Game is a line of an export. It repeats the promised JSON names, so that renaming one in the product
// fails the tests.
type Game struct {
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
	BlackCommit   string  `json:"black_commit"`
	WhiteCommit   string  `json:"white_commit"`
	BlackSubject  string  `json:"black_subject"`
	WhiteSubject  string  `json:"white_subject"`

	MoveMS    []float64  `json:"move_ms"`
	Evals     []*float64 `json:"evals"`
	Depths    []*int     `json:"depths"`
	Notes     []string   `json:"notes"`
	TimeScale float64    `json:"time_scale"`
	Dialogue  []string   `json:"dialogue"`
	Stderr    []string   `json:"stderr"`
}

// Games is GamesAsExported without workers' names and times of moves, so that two runs can be compared.
func (d *Dir) Games(file string) []Game {
	d.Helper()
	games := d.GamesAsExported(file)
	for i := range games {
		games[i].Worker, games[i].MoveMS = "", nil
	}
	return games
}

// GamesAsExported reads a .jsonl export, and checks that it is made of proper pairs of legal games.
func (d *Dir) GamesAsExported(file string) (games []Game) {
	d.Helper()
	ids := map[string]bool{}
	for line := range strings.Lines(d.Read(file)) {
		var g Game
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.DisallowUnknownFields()
		check.NoError(d, decoder.Decode(&g))
		start, err := record.ParsePosition(g.Start)
		check.NoError(d, err)
		_, end, err := record.ParseTranscript(start, g.Moves)
		sign := 1
		if g.Rules == "anti-othello" {
			sign = -1
		}
		if err != nil || ids[g.ID] || g.Worker == "" || g.BlackIdentity == g.WhiteIdentity || start != board.Rules(g.Rules).Start() && !d.AnyStart ||
			g.Termination == "normal" && (!end.Over() || end.Margin(board.Black)*sign != g.Margin) ||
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

// CheckReport counts each engine's results from the games, and compares them with the report.
func (d *Dir) CheckReport(r report.Report, games []Game) {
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
	check.Equal(d, "games", r.Games, int64(len(games)))
	check.Equal(d, "distinct games", r.DistinctGames, int64(len(distinct)))
	check.Equal(d, "engines", len(r.Standings), len(records))
	for _, s := range r.Standings {
		c := records[s.Name]
		c.Points, c.MeanMargin = float64(c.Wins)+float64(c.Draws)/2, c.MeanMargin/float64(c.Games)
		check.Equal(d, s.Name, s.Record, c)
	}
}

// Play runs t.yaml to its end, and checks the outcome as Finish does.
func (d *Dir) Play(args ...string) (*Process, report.Report, []Game) {
	d.Helper()
	return d.Finish(d.Start(append([]string{"run", "t.yaml", "--json", "--out", "games.jsonl"}, args...)...))
}

// Finish waits for a command that has "--json --out games.jsonl". It checks that the run finished, and
// that the report agrees with the games.
func (d *Dir) Finish(p *Process) (*Process, report.Report, []Game) {
	d.Helper()
	r, games := p.Wait(0).Report(), d.Games("games.jsonl")
	check.Equal(d, "state", r.State, report.Finished)
	d.CheckReport(r, games)
	return p, r, games
}

// Forfeits gives each engine's number of forfeits, by name.
func Forfeits(r report.Report) map[string]int64 {
	byName := map[string]int64{}
	for _, s := range r.Standings {
		byName[s.Name] = s.Forfeits
	}
	return byName
}

// CheckTerminations ends the test unless every game ended in the given way.
func CheckTerminations(t testing.TB, games []Game, termination string) {
	t.Helper()
	for _, g := range games {
		if g.Termination != termination {
			t.Fatalf("want %s, got %+v", termination, g)
		}
	}
}
