package player

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// With this variable set, the test binary is an engine that plays firstMove.
const asEngine = "OUTFLANK_TEST_AS_ENGINE"

func TestMain(m *testing.M) {
	if os.Getenv(asEngine) == "" {
		m.Run()
		return
	}
	if engine.Serve(func(_ context.Context, p board.Position, _ engine.Limit) board.Square { return firstMove(p) }) != nil {
		os.Exit(1)
	}
}

func firstMove(p board.Position) board.Square { return board.Square(bits.TrailingZeros64(p.Moves())) }

func realEngine(t *testing.T, protocol string) spec.Engine {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return spec.Engine{Name: "real", Protocol: protocol, Command: []string{path}, Env: map[string]string{asEngine: "1"}}
}

// scriptEngine is a shell script that runs the body of a case statement for each line that it reads.
func scriptEngine(t *testing.T, protocol, cases string) spec.Engine {
	t.Helper()
	testenv.Unix(t)
	return spec.Engine{Name: "script", Protocol: protocol, Command: []string{"sh", "-c", `while read line; do case "$line" in quit) exit;; ` + cases + `;; esac; done`}}
}

// gtpEngine accepts every command, and runs onMove when asked for a move.
func gtpEngine(t *testing.T, onMove string) spec.Engine {
	return scriptEngine(t, "gtp", "genmove*) "+onMove+";; *) echo =")
}

// fixture is a player with a trace of its processes.
type fixture struct {
	Player
	trace strings.Builder
}

func (f *fixture) processes() int { return strings.Count(f.trace.String(), " $ [") }

var patient = Options{Timeouts: spec.Timeouts{Start: time.Minute, Move: time.Minute}, StartTries: 1}

func newPlayer(t *testing.T, host *Host, e spec.Engine, options Options) Player {
	t.Helper()
	host.Trust = true
	accepted, _, err := host.Accept(&spec.Tournament{Engines: []spec.Engine{e}}, 0)
	if err == nil {
		accepted.Build, err = accepted.Inspect()
	}
	if err != nil {
		t.Fatal(err)
	}
	p := host.NewPlayer(accepted, options)
	t.Cleanup(p.Close)
	return p
}

func newFixture(t *testing.T, e spec.Engine, options Options) *fixture {
	t.Helper()
	f := new(fixture)
	f.Player = newPlayer(t, &Host{Trace: NewTrace(&f.trace)}, e, options)
	return f
}

// openGame starts a game, and asks p for Black's first move.
func openGame(ctx context.Context, p Player, seed uint64) (referee.Reply, error) {
	if err := p.NewGame(ctx, &GameSetup{Seed: seed, Start: board.Othello.Start()}); err != nil {
		return referee.Reply{}, err
	}
	defer p.EndGame()
	return p.Move(ctx, board.Othello.Start(), nil)
}

// turns lists the positions in which colour is to move, with the moves before
// each, in the game where both sides play firstMove.
func turns(colour board.Colour) (positions []board.Position, histories [][]board.Square) {
	var moves []board.Square
	for p := board.Othello.Start(); p.Moves() != 0 || p.Pass().Moves() != 0; {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		if p.Turn == colour {
			positions, histories = append(positions, p), append(histories, slices.Clone(moves))
		}
		moves = append(moves, firstMove(p))
		p, _ = p.Play(firstMove(p))
	}
	return positions, histories
}

func TestAProcessPlaysEveryGameThatItsProtocolAllows(t *testing.T) {
	for _, c := range []struct {
		protocol  string
		restart   bool
		processes int
	}{{"gtp", false, 1}, {"gtp", true, 2}, {"nboard", false, 1}, {"codingame", false, 2}} {
		e := realEngine(t, c.protocol)
		e.Restart = c.restart
		f := newFixture(t, e, patient)
		for _, colour := range []board.Colour{board.Black, board.White} {
			if err := f.NewGame(t.Context(), &GameSetup{Colour: colour, Start: board.Othello.Start()}); err != nil {
				t.Fatal(err)
			}
			positions, histories := turns(colour)
			for i, p := range positions {
				if reply, err := f.Move(t.Context(), p, histories[i]); err != nil || reply.Move != firstMove(p) {
					t.Fatalf("%s, after %v: got %v, %v", c.protocol, histories[i], reply.Move, err)
				}
			}
			f.EndGame()
			f.Pause()
		}
		f.Close()
		if f.processes() != c.processes {
			t.Errorf("%+v took %d processes", c, f.processes())
		}
	}
}

func TestAMoveAllocatesNothing(t *testing.T) {
	testenv.Linux(t)
	p := newPlayer(t, new(Host), realEngine(t, "gtp"), patient)
	if err := p.NewGame(t.Context(), &GameSetup{Start: board.Othello.Start()}); err != nil {
		t.Fatal(err)
	}
	positions, histories := turns(board.Black)
	next := 0
	allocations := testing.AllocsPerRun(len(positions)-1, func() {
		if _, err := p.Move(t.Context(), positions[next], histories[next]); err != nil {
			t.Fatal(err)
		}
		next++
	})
	if allocations != 0 {
		t.Errorf("%v allocations a move", allocations)
	}
}

func TestAFaultSaysWhatTheEngineDidAndCostsItsProcess(t *testing.T) {
	for _, c := range []struct {
		onMove      string
		limit       spec.Limit
		watchdog    time.Duration
		termination referee.Termination
		cause       string
	}{
		{"echo = a1", spec.Limit{}, time.Minute, referee.IllegalMove, `with "a1", which is illegal`},
		{"echo = resign", spec.Limit{}, time.Minute, referee.Resign, "resigned"},
		{"exit 3", spec.Limit{}, time.Minute, referee.Crash, "3"},
		{":", spec.Limit{}, 20 * time.Millisecond, referee.Time, "no move within timeouts.move of 20ms"},
		{":", spec.Limit{MoveTime: 10 * time.Millisecond}, time.Minute, referee.Time, "10ms"},
	} {
		e, options := gtpEngine(t, c.onMove), patient
		e.Limit, options.Timeouts.Move = c.limit, c.watchdog
		f := newFixture(t, e, options)
		for range 2 {
			_, err := openGame(t.Context(), f, 0)
			fault, ok := errors.AsType[*referee.Fault](err)
			if !ok || fault.Termination != c.termination || !strings.Contains(fault.Cause, c.cause) || !strings.Contains(fault.Evidence.Dialogue, "genmove black") {
				t.Errorf("%q gave %#v", c.onMove, err)
			}
		}
		if f.processes() != 2 {
			t.Errorf("%q: two games took %d processes", c.onMove, f.processes())
		}
	}
}

func TestAFaultHidesTheEnv(t *testing.T) {
	e := gtpEngine(t, "echo $KEY >&2; echo = $KEY")
	e.Env = map[string]string{"KEY": "sesame"}
	_, err := openGame(t.Context(), newFixture(t, e, patient), 0)
	fault, _ := errors.AsType[*referee.Fault](err)
	if text := fmt.Sprintf("%#v", fault); strings.Contains(text, "sesame") || !strings.Contains(text, spec.Hidden) {
		t.Errorf("got %s", text)
	}
}

func TestASilentEngineIsTriedAgainAndFailsInItsProtocolsWords(t *testing.T) {
	for protocol, want := range map[string]string{"gtp": "no GTP reply within timeouts.start of 20ms", "nboard": "no pong within timeouts.start of 20ms"} {
		options, notices := patient, 0
		options.Timeouts.Start, options.StartTries, options.OnSlowStart = 20*time.Millisecond, 3, func(string, error) { notices++ }
		f := newFixture(t, scriptEngine(t, protocol, "*) :"), options)
		_, err := openGame(t.Context(), f, 0)
		if _, ok := errors.AsType[*StartError](err); !ok || !strings.HasPrefix(err.Error(), want) || f.processes() != 3 || notices != 1 {
			t.Errorf("%s: got %v, after %d processes and %d notices", protocol, err, f.processes(), notices)
		}
	}
}

func TestAnEvalAndADepthReachTheReferee(t *testing.T) {
	e := scriptEngine(t, "nboard", `ping*) echo "pong ${line#ping }";; go) echo search D3 0 0 7; echo === D3/-1.5/0`)
	reply, err := openGame(t.Context(), newFixture(t, e, patient), 0)
	if want := (referee.Evaluation{Eval: -150, Evaluated: true, Depth: 7}); err != nil || reply.Evaluation != want {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestWhatIsSentOnceAndWhatForEachGame(t *testing.T) {
	e := scriptEngine(t, "gtp", "genmove*) echo = d3;; time_settings*) echo '? no';; *) echo =")
	e.Init, e.Params, e.Limit = []string{"seed {seed}", "level {level}"}, map[string]string{"level": "1"}, spec.Limit{Clock: time.Minute}
	var warnings, sent []string
	options := patient
	options.TimeScale, options.Params = 2, map[string]string{"level": "5"}
	options.Warn = func(warning string) { warnings = append(warnings, warning) }
	f := newFixture(t, e, options)
	for _, seed := range []uint64{7 << 33, 8 << 33} {
		if _, err := openGame(t.Context(), f, seed); err != nil {
			t.Fatal(err)
		}
	}
	f.Close()
	for line := range strings.Lines(f.trace.String()) {
		if _, text, ok := strings.Cut(line, "#1 > "); ok {
			sent = append(sent, strings.TrimSpace(text))
		}
	}
	const want = "boardsize 8, level 5, time_settings 120 0 0, clear_board, seed 7, genmove black, clear_board, seed 8, genmove black, quit"
	if got := strings.Join(sent, ", "); got != want {
		t.Errorf("sent %s", got)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "refuses to be told its time") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestAChangedFileIsAnotherBuildAndIsNotRetried(t *testing.T) {
	weights := filepath.Join(t.TempDir(), "weights")
	write := func(content string) {
		if err := os.WriteFile(weights, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("old")
	e, options := gtpEngine(t, "echo = d3"), patient
	e.Command, e.Restart, options.StartTries = append(e.Command, weights), true, 3
	f := newFixture(t, e, options)
	if _, err := openGame(t.Context(), f, 0); err != nil {
		t.Fatal(err)
	}
	write("newer")
	if _, err := openGame(t.Context(), f, 0); !errors.Is(err, ErrOtherBuild) || f.processes() != 1 {
		t.Errorf("got %v, after %d processes", err, f.processes())
	}
}

func TestWhichEnginesAnUntrustingWorkerAccepts(t *testing.T) {
	greedy, _ := engine.Lookup("greedy")
	host := &Host{Roster: spec.Roster{Engines: []spec.Engine{{Name: "lab", Protocol: "gtp", Command: []string{"x"}}}}}
	for _, c := range []struct {
		engine spec.Engine
		want   string
	}{
		{spec.Engine{Builtin: "greedy", Version: greedy.Version}, "<nil>"},
		{spec.Engine{Wasm: "bot.wasm"}, "<nil>"},
		{spec.Engine{Use: "lab"}, "<nil>"},
		{spec.Engine{Command: []string{"sh"}}, "started without --trust"},
		{spec.Engine{Use: "other"}, `needs "other" in the worker's --engines file`},
		{spec.Engine{Builtin: "greedy", Version: greedy.Version + 1}, "run the same Outflank everywhere"},
	} {
		_, _, err := host.Accept(&spec.Tournament{Engines: []spec.Engine{c.engine}}, 0)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v, want %s", c.engine, err, c.want)
		}
	}
}

func TestABuiltinReportsItsDepthAndIsStoppedByTheWatchdog(t *testing.T) {
	search, _ := engine.Lookup("search")
	e := spec.Engine{Builtin: search.Name, Version: search.Version, Limit: spec.Limit{Depth: 3}}
	if reply, err := openGame(t.Context(), newFixture(t, e, patient), 0); err != nil || reply.Depth != 3 || !reply.Evaluated {
		t.Errorf("got %+v, %v", reply, err)
	}
	options := patient
	e.Limit.Depth, options.Timeouts.Move = 60, 10*time.Millisecond
	_, err := openGame(t.Context(), newFixture(t, e, options), 0)
	if fault, ok := errors.AsType[*referee.Fault](err); !ok || fault.Watchdog != 10*time.Millisecond {
		t.Errorf("got %v", err)
	}
}
