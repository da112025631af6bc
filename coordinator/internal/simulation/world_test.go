package simulation

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/internal/report"
)

func TestMain(m *testing.M) {
	// The live heap is tiny, so by default the collector would run all the time.
	debug.SetGCPercent(2000)
	debug.SetMemoryLimit(512 << 20)
	m.Run()
}

// trials multiplies the usual number of trials by OUTFLANK_TEST_TRIALS.
func trials(quick int) int {
	times, _ := strconv.Atoi(os.Getenv("OUTFLANK_TEST_TRIALS"))
	return quick * max(1, times)
}

// world is engines of known strength. A game's luck is a standard normal variable with three parts: the
// opening's bias for Black, the opening's liking for one of the two engines, and the rest.
type world struct {
	elo []float64
	// openings is the number of pairs after which the openings recur, or 0 for never.
	openings int
	// deterministic makes the rest of the luck recur with the openings.
	deterministic bool
	// tuned replaces elo in a tune.
	tuned func(params map[string]string) float64
	// workers has each worker's share of the jobs, and cheats has the Elo that a worker adds to the first
	// engine.
	workers []int
	cheats  map[string]float64
}

const biasShare, likingShare, drawShare = 0.3, 0.1, 0.04

func normal(seed uint64) float64 {
	return math.Sqrt2 * math.Erfinv((float64(spec.Mix(seed)>>11)+0.5)/(1<<52)-1)
}

// odds has the luck below which a game is lost, and above which it is won.
type odds struct{ lose, win float64 }

// oddsOf returns the odds of an engine that is so many Elo ahead.
func oddsOf(ahead float64) odds {
	score := 1 / (1 + math.Pow(10, -ahead/400))
	draws := drawShare * 4 * score * (1 - score)
	return odds{math.Sqrt2 * math.Erfinv(1-2*score-draws), math.Sqrt2 * math.Erfinv(1-2*score+draws)}
}

// pair returns an engine's margins as Black and as White, and a number that stands for the games' moves.
func (w *world) pair(key spec.Key, rep int64, o odds) (margins [2]int, moves uint64) {
	opening := rep
	if w.openings > 0 {
		opening %= int64(w.openings)
	}
	if w.deterministic {
		rep = opening
	}
	bias, liking := math.Sqrt(biasShare)*normal(key.Seed(opening, 10)), math.Sqrt(likingShare)*normal(key.Seed(opening, 11))
	for i := range margins {
		luck := bias*float64(1-2*i) + liking + math.Sqrt(1-biasShare-likingShare)*normal(key.Seed(rep, uint64(i)))
		if luck > o.win {
			margins[i] = 2 * int(min(32, 1+12*(luck-o.win)))
		} else if luck < o.lose {
			margins[i] = -2 * int(min(32, 1+12*(o.lose-luck)))
		}
	}
	return margins, key.Seed(rep, 12)
}

func (w *world) config(format string, games int64, seed int) *spec.Tournament {
	t := &spec.Tournament{Name: "t", Format: format, Rules: board.Othello, Games: games, Seed: int64(seed), Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second}}
	for i := range w.elo {
		t.Engines = append(t.Engines, spec.Engine{Name: strconv.Itoa(i), Builtin: map[bool]string{false: "random", true: "greedy"}[w.deterministic]})
	}
	t.OpeningCount = w.openings
	return t
}

func (w *world) truth(name string) float64 {
	i, _ := strconv.Atoi(name)
	return w.elo[i]
}

// cluster is a coordinator and its workers, without IO. Jobs come back in a random order.
type cluster struct {
	testing.TB
	*world
	rng     *rand.Rand
	history tournament.History
	score   *scoring.Score
	// restarts makes the coordinator restart now and then. Only then is the log kept.
	restarts bool
	log      []logged
	position uint64
	// broken engines are withdrawn when a job first needs them.
	broken []int
	// odds caches oddsOf(ahead).
	ahead float64
	odds  odds
	// scratch is reused for every pair, as it is too large to clear each time.
	scratch referee.Pair
}

type logged struct {
	pair referee.Pair
	from scoring.Origin
}

func (w *world) cluster(t testing.TB, arrival int) *cluster {
	return &cluster{TB: t, world: w, rng: rand.New(rand.NewPCG(uint64(arrival), 7))}
}

func (c *cluster) must(err error) {
	if err != nil {
		c.Helper()
		c.Fatal(err)
	}
}

func (c *cluster) record(e tournament.Event) {
	if c.restarts {
		// The event must survive the log's JSON.
		data, err := json.Marshal(e)
		c.must(err)
		e = tournament.Event{}
		c.must(json.Unmarshal(data, &e))
	}
	c.position++
	var err error
	c.history, err = c.history.Apply(e, c.position)
	c.must(err)
	if c.score == nil || !c.score.Follow(c.history.Latest()) {
		c.replay()
	}
}

func (c *cluster) replay() {
	c.score = scoring.New(c.history.Latest())
	for i := range c.log {
		c.score.Add(&c.log[i].pair, c.log[i].from)
	}
}

func (c *cluster) restart() {
	if c.rng.IntN(2) == 0 {
		c.replay()
		return
	}
	var snapshot bytes.Buffer
	encoder, decoder := gob.NewEncoder(&snapshot), gob.NewDecoder(&snapshot)
	c.must(cmp.Or(encoder.Encode(c.history), encoder.Encode(c.score.Snapshot())))
	c.history = nil
	var stored scoring.Snapshot
	c.must(cmp.Or(decoder.Decode(&c.history), decoder.Decode(&stored)))
	var fits bool
	c.score, fits = scoring.Restore(c.history.Latest(), &stored)
	if !fits {
		c.Fatal("the snapshot does not fit")
	}
}

func (c *cluster) report(anchor string) *report.Report {
	r, err := c.score.Reporter().Report(scoring.ReportOptions{AllPairings: true, Anchor: anchor})
	c.must(err)
	return r
}

func (c *cluster) run(t *spec.Tournament) *report.Report {
	c.record(tournament.Event{Started: t})
	return c.finish()
}

func (c *cluster) finish() *report.Report {
	var window *dispatch.Window
	var out []wire.Job
	slots := 1 + c.rng.IntN(8)
	if !c.restarts && len(c.workers) == 0 {
		// One slot has three jobs out, which still come back in any order. More slots give the same
		// answers, as the tests with restarts show, but play many pairs that a sequential test then drops.
		slots = 1
	}
	for revision := -1; ; {
		for c.history.Latest().State == report.Running {
			event := c.score.Decide()
			if event == nil {
				break
			}
			c.record(*event)
		}
		run := c.history.Latest()
		if run.State != report.Running {
			return c.report("")
		}
		if c.restarts && c.rng.IntN(30) == 0 {
			c.restart()
			revision = -1
		}
		if run.Revision != revision {
			window, out, revision = dispatch.NewWindow(c.score, 0), nil, run.Revision
		}
		out = append(out, window.Fill(slots)...)
		if len(out) == 0 {
			c.Fatalf("nothing to play after %d pairs", c.score.Pairs)
		}
		i := c.rng.IntN(len(out))
		c.play(out[i])
		window.Settle(out[i].ID)
		out = slices.Delete(out, i, i+1)
	}
}

func (c *cluster) play(job wire.Job) {
	c.position++
	from := scoring.Origin{Worker: "w0", Position: c.position}
	if len(c.workers) > 0 {
		for from.Worker = ""; from.Worker == ""; {
			if i := c.rng.IntN(len(c.workers)); c.rng.IntN(slices.Max(c.workers)) < c.workers[i] {
				from.Worker = "w" + strconv.Itoa(i)
			}
		}
	}
	pair := &c.scratch
	for _, span := range job.Spans {
		var elo [2]float64
		for side, engine := range span.Engines {
			elo[side] = c.elo[engine]
			if c.tuned != nil {
				elo[side] = c.tuned(span.Params[side])
			}
			if engine == 0 {
				elo[side] += c.cheats[from.Worker]
			}
			if slices.Contains(c.broken, engine) {
				c.record(c.history.Latest().Withdraw(map[int]string{engine: "broken"}))
				return
			}
		}
		if ahead := elo[0] - elo[1]; c.odds == (odds{}) || ahead != c.ahead {
			c.ahead, c.odds = ahead, oddsOf(ahead)
		}
		for pair.Key, pair.Rep = span.Key, span.From; pair.Rep < span.To; pair.Rep++ {
			margins, moves := c.pair(span.Key, pair.Rep, c.odds)
			for i := range pair.Games {
				g := &pair.Games[i]
				g.Margin, g.Plies, g.Think = margins[i]*(1-2*i), 8, [2]time.Duration{5 * time.Millisecond, 5 * time.Millisecond}
				for ply := range g.Plies {
					g.Squares[ply] = board.Square(moves >> (6 * ply) & 63)
				}
				if c.history.Latest().Spec.Screen != nil {
					// The engines differ on the first move, and the judge foresees the margin there.
					first := referee.Difference{Values: [2]screen.Centidiscs{screen.Centidiscs(100 * g.Margin), 0}}
					g.Screening = &referee.Screening{Start: board.Othello.Start(), Differences: []referee.Difference{first}}
				}
			}
			if c.score.Accept(pair, from) && c.restarts {
				c.log = append(c.log, logged{*pair, from})
			}
		}
	}
}

func spread(n int, width float64) (elo []float64) {
	for i := range n {
		elo = append(elo, width*(float64(i)/float64(n-1)-0.5))
	}
	// The list's order must not give the ranking away.
	rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { elo[i], elo[j] = elo[j], elo[i] })
	return elo
}
