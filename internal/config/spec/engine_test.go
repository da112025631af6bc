package spec

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

func TestExpand(t *testing.T) {
	v := Values{"a": "{b}", "b": "2"}
	for text, want := range map[string]string{"{a}{b}": "{b}2", "{{a}}": "{a}", "${a}": "${a}", "{c}": "{c}", `{"a": {b}}`: `{"a": 2}`} {
		if got := v.Expand(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestALimitThatCannotBeTakenIsAWarning(t *testing.T) {
	short, long := Limit{MoveTime: 150 * time.Millisecond}, Limit{Clock: time.Minute}
	clock := func(main, increment int) Limit {
		return Limit{Clock: time.Duration(main) * time.Millisecond, Increment: time.Duration(increment) * time.Millisecond}
	}
	for _, c := range []struct {
		protocol, command string
		asked, kept       Limit
		warning           string
	}{
		{"gtp", "x", Limit{Depth: 3}, Limit{}, "cannot take a limit on depth over gtp"},
		{"gtp", "x {depth}", Limit{Depth: 3, Nodes: 9}, Limit{Depth: 3}, "cannot take a limit on nodes"},
		{"gtp", "x", short, short, "cannot be told a move_time of 150ms"},
		{"gtp", "x {move_time_s}", short, short, ""},
		{"gtp", "x", long, long, ""},
		{"gtp", "x", clock(900, 0), clock(900, 0), "cannot be told a clock of 900ms"},
		{"gtp", "x", clock(2000, 100), clock(2000, 100), "has 0 left whenever its clock of 2s+100ms is under 1s; allow 10s or more"},
		{"gtp", "x", clock(1000, 1000), clock(1000, 1000), ""},
		{"gtp", "x", clock(10_000, 100), clock(10_000, 100), ""},
		{"nboard", "x {nodes}", Limit{Nodes: 9}, Limit{Depth: 8, Nodes: 9}, ""},
		{"nboard", "x", Limit{Depth: 3}, Limit{Depth: 3}, ""},
		{"nboard", "x", Limit{}, Limit{Depth: 8}, "needs a depth over nboard"},
		{"codingame", "x", short, short, ""},
		{"codingame", "x", long, long, "cannot be told a clock of 1m0s"},
	} {
		e := Engine{Protocol: c.protocol, Command: strings.Fields(c.command)}
		warnings := e.FitLimit(c.asked)
		if e.Limit != c.kept || len(warnings) != min(1, len(c.warning)) || !strings.Contains(fmt.Sprint(warnings), c.warning) {
			t.Errorf("%+v kept %+v, with %q", c, e.Limit, warnings)
		}
	}
}

func TestAProtocolIsSentOnlyWhatItTakes(t *testing.T) {
	all := Limit{Depth: 3, Nodes: 9, MoveTime: 2 * time.Second}
	clock := Limit{MoveTime: time.Second, Clock: time.Minute, Increment: time.Second}
	for _, c := range []struct {
		engine Engine
		want   protocol.Limit
	}{
		{Engine{Protocol: "gtp", Limit: all}, protocol.Limit{MoveTime: 2 * time.Second}},
		{Engine{Protocol: "gtp", Limit: all, Command: []string{"x", "{move_time}"}}, protocol.Limit{}},
		{Engine{Protocol: "gtp", Limit: clock}, protocol.Limit{Clock: time.Minute, Increment: time.Second}},
		{Engine{Protocol: "gtp", Limit: Limit{Clock: 999 * time.Millisecond}}, protocol.Limit{}},
		{Engine{Protocol: "nboard", Limit: all}, protocol.Limit{Depth: 3}},
		{Engine{Protocol: "nboard", Limit: all, Init: []string{"a", "set depth 5"}}, protocol.Limit{}},
		{Engine{Protocol: "codingame", Limit: clock}, protocol.Limit{}},
	} {
		if got := c.engine.LimitToSend(); got != c.want {
			t.Errorf("%+v is sent %+v, want %+v", c.engine, got, c.want)
		}
	}
}

func TestScalingMustNotChangeWhetherATimeIsSent(t *testing.T) {
	e := Engine{Protocol: "gtp", Limit: Limit{MoveTime: 1500 * time.Millisecond}}
	if err := e.CheckTimeScale(0.5); err == nil || !strings.Contains(err.Error(), "across 1s, below which gtp") {
		t.Errorf("halving gave %v", err)
	}
	builtin := Engine{Builtin: "search", Limit: e.Limit}
	for i, err := range []error{e.CheckTimeScale(0), e.CheckTimeScale(2), builtin.CheckTimeScale(0.5)} {
		if err != nil {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestWhichOpeningsAProtocolCanStartFrom(t *testing.T) {
	positions, reversi := &Tournament{Rules: board.Othello, Openings: Openings{Positions: true}}, &Tournament{Rules: board.Reversi}
	for _, c := range []struct {
		protocol   string
		tournament *Tournament
		plies      int
		want       string
	}{
		{"gtp", &Tournament{Rules: board.Othello}, 0, "<nil>"},
		{"gtp", positions, 8, "a GTP engine cannot start from the set-up positions"},
		{"gtp", reversi, 8, "a GTP engine cannot start from the empty board"},
		{"nboard", positions, 0, "<nil>"},
		{"nboard", reversi, 4, "<nil>"},
		{"codingame", reversi, 3, "cannot place the first four discs"},
		{"", reversi, 0, "<nil>"},
	} {
		e := Engine{Protocol: c.protocol}
		if got := fmt.Sprint(e.CheckOpenings(c.tournament, c.plies)); !strings.Contains(got, c.want) {
			t.Errorf("%q with %d plies: got %s, want %s", c.protocol, c.plies, got, c.want)
		}
	}
}

// A submitter could send such an entry without going through package config.
func TestAWorkersEngineTakesOnlyNumbersFromAConfig(t *testing.T) {
	roster := Roster{Engines: []Engine{{Name: "lab", Protocol: "gtp", Command: []string{"x", "{level}", "{book}"}, Params: map[string]string{"level": "1", "book": "b.dat"}}}}
	asked := Engine{Name: "n", Use: "lab", Params: map[string]string{"level": "-2.5"}, Env: map[string]string{"A": "b"}, Wrapper: []string{"sh"}, Init: []string{"i"}, Dir: "/", Files: "f"}
	e, _, err := roster.Resolve(&asked)
	if got := e.Values(0).ExpandAll(e.Command); err != nil || fmt.Sprint(got, e.Env, e.Wrapper, e.Init, e.Dir+e.Files) != "[x -2.5 b.dat] map[] [] []" || roster.Engines[0].Params["level"] != "1" {
		t.Errorf("got %+v, %v", e, err)
	}
	for name, value := range map[string]string{"level": "1\nquit", "book": "1", "other": "1"} {
		if _, _, err := roster.Resolve(&Engine{Use: "lab", Params: map[string]string{name: value}}); err == nil {
			t.Errorf("%s: %q was let through", name, value)
		}
	}
}

func TestAModuleCannotAskForMoreThanTheSandbox(t *testing.T) {
	sound := Engine{Wasm: "bot.wasm", Protocol: "gtp", Files: "f", MemoryMiB: 1}
	if err := sound.check(); err != nil {
		t.Fatal(err)
	}
	for i, spoil := range []func(*Engine){
		func(e *Engine) { e.Wasm = "../bot.wasm" }, func(e *Engine) { e.Command = []string{"sh"} }, func(e *Engine) { e.Wrapper = []string{"sh"} },
		func(e *Engine) { e.MemoryMiB = MaxMemoryMiB + 1 }, func(e *Engine) { e.Files = "" },
	} {
		e := sound
		spoil(&e)
		if e.check() == nil {
			t.Errorf("change %d passed", i)
		}
	}
}
