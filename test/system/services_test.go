package system

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func urlEngine(s *harness.Service) string {
	return fmt.Sprintf("{name: web, url: '%s/move?token=open-sesame'}", s.URL)
}

func modelEngine(s *harness.Service) string {
	return fmt.Sprintf("{model: tiny, url: '%s/v1', key_env: MODEL_KEY, request: {temperature: 0}}", s.URL)
}

func dirWithKey(t *testing.T, config string) *harness.Dir {
	d := harness.DirWithConfig(t, config)
	d.Env = append(d.Env, "MODEL_KEY="+harness.ModelKey)
	return d
}

func usageOf(r report.Report, engine string) *report.Usage {
	return r.Standings[slices.IndexFunc(r.Standings, func(s report.Standing) bool { return s.Name == engine })].Usage
}

func movesOf(games []harness.Game) (moves []string) {
	for _, g := range games {
		moves = append(moves, g.ID+g.Moves)
	}
	return moves
}

// checkNoFileHas fails the test if any file in the directory holds the secret.
func checkNoFileHas(d *harness.Dir, secret string) {
	check.NoError(d, fs.WalkDir(os.DirFS(d.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(d.Read(path), secret) {
			d.Errorf("%s has the secret", path)
		}
		return err
	}))
}

func TestABusyServicePlaysTheSameGames(t *testing.T) {
	harness.ParallelWaiting(t)
	s := harness.NewService(t)
	d := harness.DirWithConfig(t, "games: 8\nengines: ["+urlEngine(s)+", builtin: greedy]")
	_, _, calm := d.Play()
	var calls atomic.Int64
	s.Interfere.Store(new(func(w http.ResponseWriter) bool {
		switch calls.Add(1) % 40 {
		case 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case 11:
			w.WriteHeader(http.StatusBadGateway)
		case 21:
			fmt.Fprint(w, `{"retry": "loading"}`)
		case 31:
			panic(http.ErrAbortHandler)
		default:
			return false
		}
		return true
	}))
	_, _, troubled := d.Play("--data", "troubled", "--set", "engines.web.concurrency=8", "--slots", "1")
	harness.CheckTerminations(t, troubled, "normal")
	check.Equal(t, "the games", movesOf(troubled), movesOf(calm))
}

func TestARunWaitsForAServiceWhileOtherPairingsGoOn(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Unix(t)
	s := harness.NewService(t)
	s.Stop()
	d := harness.DirWithConfig(t, "games: 10\nengines: ["+urlEngine(s)+", builtin: greedy, builtin: random]")
	const why = `waiting: on worker local, engine "web" at \S+/move\?token=\[hidden\] could not be reached: .*refused`
	p := d.Start("run", "t.yaml", "--slots", "1")
	p.AwaitStderr(why)
	p.Signal(os.Interrupt).Wait(130)

	p = d.Start("run", "t.yaml", "--slots", "1", "--json", "--out", "games.jsonl")
	p.AwaitStderr(why)
	check.Eventually(t, "the built-ins have played", func() bool { return harness.Fetch[report.Report](p.Dashboard(), "/tournaments/t").Games == 10 })
	shown := p.Dashboard().Get("/tournaments/t") + p.Dashboard().Get("/tournaments/t/config.yaml")
	check.Contains(t, shown, "could not be reached", "?token=[hidden]")
	s.Start()
	_, _, games := d.Finish(p)
	harness.CheckTerminations(t, games, "normal")
	check.Equal(t, "the secret is shown", strings.Contains(shown+p.Stderr.String(), "sesame"), false)
}

func TestOnlyATrustingWorkerCallsAServiceAndItDrainsWhileWaiting(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Unix(t)
	s := harness.NewService(t)
	var calls atomic.Int64
	s.Interfere.Store(new(func(w http.ResponseWriter) bool {
		if calls.Add(1) < 5 {
			return false
		}
		w.Header().Set("Retry-After", "300")
		harness.APIError(w, http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota.")
		return true
	}))
	c := harness.NewCluster(harness.DirWithConfig(t, "games: 2\nengines: ["+modelEngine(s)+", builtin: greedy]"))
	submitted := c.SubmitAndWait()
	c.StartWorker("wary")
	c.StartWorker("keyless", "--trust")
	c.AwaitStatus("calls a URL, and the worker was started without --trust")
	c.AwaitStatus("needs a key in the variable MODEL_KEY")
	check.Equal(t, "calls", calls.Load(), 0)

	c.Env = append(c.Env, "MODEL_KEY="+harness.ModelKey)
	w := c.StartWorker("one", "--trust")
	c.AwaitStatus(`waiting: on worker one, engine "tiny" at ` + s.URL + "/v1 has no quota left")
	w.Signal(syscall.SIGTERM).Wait(0)
	check.Equal(t, "calls", calls.Load(), 5)

	s.Interfere.Store(nil)
	c.StartWorker("two", "--trust")
	_, _, games := c.Finish(submitted)
	harness.CheckTerminations(t, games, "normal")
	check.Equal(t, "lost jobs", c.Coordinator.Metric("outflank_jobs_lost_total"), 0)
}

func TestAModelsUsageIsReportedAndItsKeyIsNot(t *testing.T) {
	harness.Parallel(t)
	s := harness.NewService(t)
	d := harness.DirWithConfig(t, "games: 10\nrules: anti-othello\nengines: [builtin: greedy, "+modelEngine(s)+"]")
	d.Run(1, "run", "t.yaml").StderrHas("needs a key in the variable MODEL_KEY")
	d.Env = append(d.Env, "MODEL_KEY=sk-wrong-0011223344556677")
	d.Run(1, "run", "t.yaml", "--engine-log", "wrong.log").StderrHas("401 " + http.StatusText(http.StatusUnauthorized) + " (Incorrect API key provided: [hidden])")
	checkNoFileHas(d, "0011223344556677")

	d.Env = append(d.Env, "MODEL_KEY="+harness.ModelKey)
	_, r, games := d.Play("--engine-log", "right.log", "--report", "report.html")
	harness.CheckTerminations(t, games, "normal")
	in, out := s.Answers.Load()*harness.InputTokens, s.Answers.Load()*harness.OutputTokens
	check.Equal(t, "the usage", []*report.Usage{usageOf(r, "tiny"), usageOf(r, "greedy")},
		[]*report.Usage{{Tokens: in + out, InputTokens: in, OutputTokens: out, IllegalTries: max(1, s.Slips.Load())}, nil})
	check.Contains(t, d.Run(0, "run", "t.yaml").Stdout.String(), "Illegal tries", report.Count(in+out))
	check.Contains(t, d.Read("right.log"), `"temperature":0`, "FEWEST discs wins")
	check.Contains(t, strings.Join(games[0].Notes, ""), "The corner a1 would be nice.")
	checkNoFileHas(d, harness.ModelKey)
}

func TestATokenCapPausesTheRunUntilItIsRaised(t *testing.T) {
	harness.Parallel(t)
	s := harness.NewService(t)
	// A Swiss takes no games over, so it shows that the same run goes on.
	d := dirWithKey(t, "format: swiss\nrounds: 1\ngames: 40\ntoken_cap: 30000\nengines: ["+modelEngine(s)+", builtin: greedy]")
	paused := d.Run(1, "run", "t.yaml", "--json", "--slots", "1").StderrHas("paused", "token_cap is 30,000").Report()
	const answer = harness.InputTokens + harness.OutputTokens
	const pair = 80 * answer // at most
	if used, spent := usageOf(paused, "tiny").Tokens, s.Answers.Load()*answer; !paused.AtTokenCap || used < 30000 || spent > 30000+3*pair {
		t.Fatalf("%s after %d tokens, and %d spent", paused.State, used, spent)
	}
	answers := s.Answers.Load()
	d.Run(2, "resume", "t").StderrHas("raise that")
	d.Run(1, "run", "t.yaml").StderrHas("token_cap is 30,000")
	check.Equal(t, "answers", s.Answers.Load(), answers)

	_, r, _ := d.Play("--set", "token_cap=1e7")
	check.Equal(t, "the run, and its tokens", []int64{int64(r.Run), usageOf(r, "tiny").Tokens}, []int64{1, usageOf(paused, "tiny").Tokens + (s.Answers.Load()-answers)*answer})
}

func TestATokenCapIsForAllWorkersAndOutlastsARestart(t *testing.T) {
	harness.Parallel(t)
	s := harness.NewService(t)
	c := harness.NewCluster(dirWithKey(t, "games: 40\ntoken_cap: 50000\nengines: ["+modelEngine(s)+", builtin: greedy]"))
	c.StartWorker("one", "--trust")
	c.StartWorker("two", "--trust")
	c.SubmitAndWait().Wait(1).StderrHas("token_cap is 50,000")
	c.RestartCoordinator()
	c.AwaitStatus("token_cap is 50,000")
	_, r, _ := c.Finish(c.SubmitAndWait("--set", "token_cap=1e7"))
	check.Equal(t, "the run", r.Run, 1)
}

func TestAWorkersOwnServicesPlay(t *testing.T) {
	harness.Parallel(t)
	s := harness.NewService(t)
	d := dirWithKey(t, "games: 2\nengines: [use: web, use: tiny]")
	d.Write("own.yaml", "engines: ["+urlEngine(s)+", "+modelEngine(s)+"]")
	_, _, here := d.Play("--engines", "own.yaml", "--data", "here")
	c := harness.NewCluster(d)
	c.StartWorker("lab", "--engines", "own.yaml")
	_, r, far := c.Finish(c.SubmitAndWait())
	check.Equal(t, "the games", movesOf(far), movesOf(here))
	check.Equal(t, "has usage", []bool{usageOf(r, "tiny") != nil, usageOf(r, "web") != nil}, []bool{true, false})
}

func TestServicesCanBeCheckedAndGauged(t *testing.T) {
	harness.Parallel(t)
	s := harness.NewService(t)
	d := dirWithKey(t, "engines: ["+urlEngine(s)+", "+modelEngine(s)+"]")
	check.Contains(t, d.Run(0, "engine", "check", s.URL+"/move").Stdout.String(), "over http", "Fit to play.")
	check.Contains(t, d.Run(0, "engine", "check", "--config", "t.yaml").Stdout.String(), "web, over http", "tiny, over chat", "Fit to play.")
	check.Contains(t, d.Run(1, "engine", "check", s.URL+"/mvoe").Stdout.String(), "404 Not Found", "check the url")
	check.Contains(t, d.Run(0, "engine", "gauge", "--games", "2", "--set", "model=tiny", "--set", "key_env=MODEL_KEY", s.URL+"/v1").Stdout.String(), "tiny")
	s.Stop()
	check.Contains(t, d.Run(1, "engine", "check", "--timeout", "200ms", s.URL+"/move").Stdout.String(), "could not be reached")
	d.Run(1, "engine", "gauge", "--timeout", "200ms", s.URL+"/move").StderrHas("could not be reached")
}

func TestServicesPlayInRooms(t *testing.T) {
	harness.ParallelWaiting(t)
	s := harness.NewService(t)
	d := dirWithKey(t, "engines: ["+urlEngine(s)+", "+modelEngine(s)+"]")
	d.Env = append(d.Env, "OUTFLANK_ROOM_ENGINES=t.yaml")
	c := harness.NewCluster(d)
	c.StartWorker("one", "--trust")
	site := c.Coordinator.Dashboard()
	v := site.JoinRoom(site.OpenRoom(harness.AsGuest("a"), ""), harness.AsGuest("a"))
	s.Stop()
	v.Send(`{"type": "launch", "bots": ["web", "tiny"]}`)
	v.ReadUntil(func() bool { return strings.Contains(v.Table.Waiting, "could not be reached") })
	s.Start()
	v.ReadUntil(func() bool { return len(v.Table.Moves) >= 4 || v.Table.Ended != "" })
	check.Equal(t, "the game", v.Table.Moves[:4]+v.Table.Ended, "d3c3")
}
