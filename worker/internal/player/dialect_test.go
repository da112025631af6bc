package player

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

const plainDialect = `{ask: "{board} {side}", answer: "I play {square}"}`

// shellBot is a script that speaks the protocol, with the given keys of an engine.
func shellBot(t *testing.T, protocol, script string, sets ...string) spec.Engine {
	t.Helper()
	testenv.Unix(t)
	var ofEngine []string
	for _, set := range sets {
		ofEngine = append(ofEngine, "engines.0."+set)
	}
	text := fmt.Sprintf("openings: none\nengines: [{command: [sh, -c, %q, bot], protocol: %s, limit: {move_time: 30s}}]", script, protocol)
	c, err := config.LoadAdditions("-", strings.NewReader(text), ofEngine)
	if err != nil {
		t.Fatal(err)
	}
	e := c.Spec.Engines[0]
	e.Build = spec.Build{}
	return e
}

// outcome puts the result of a move into words.
func outcome(reply referee.Reply, err error) string {
	if fault, ok := errors.AsType[*referee.Fault](err); ok {
		return fmt.Sprintf("%v: %s\n%s", fault.Termination, fault.Cause, fault.Evidence.Dialogue)
	} else if _, ok := errors.AsType[*StartError](err); ok {
		return "cannot start: " + err.Error()
	} else if err != nil {
		return err.Error()
	}
	return "plays " + reply.Move.String()
}

func TestHowADialectsFirstMoveEnds(t *testing.T) {
	const short, noStartup = "limit.move_time=300ms", `{process: each-move, args: ["{board}"], answer: "{square}", startup: 1ms}`
	// umea's board is mirrored, so that its (3,5) is d3.
	for name, c := range map[string]struct {
		protocol, script, want string
		sets                   []string
	}{
		"split":                {plainDialect, `read l; printf 'I pl'; sleep 0.05; echo ay d3; read l`, "plays d3", nil},
		"slow after a banner":  {plainDialect, `echo hello; printf '> '; sleep 2.5; read l; echo; echo I play d3; read l`, "plays d3", []string{"limit.move_time=2s"}},
		"answers on stderr":    {plainDialect, `read l; echo I play d3 >&2; echo d3; read l`, `its last line, "d3", is not like "I play {square}"`, []string{"limit.move_time=1s"}},
		"starts unasked":       {`{tell: "{square}", answer: "{square}"}`, `echo d3; read l`, "plays d3", nil},
		"floods":               {plainDialect, `read l; yes`, "time: no move within", []string{short}},
		"one long line":        {plainDialect, `read l; head -c 10000000 /dev/zero`, "illegal-move: wrote a line longer", nil},
		"passes with a move":   {"caltech", `echo ok; read l; echo -1 -1; read l`, "illegal-move: answered \"-1 -1\", which is a pass", nil},
		"dies before ready":    {"caltech", `exit 4`, "cannot start: exited (exit status 4)", nil},
		"dies on its turn":     {"columbia", `echo me; read l; read l; exit 4`, "crash: exited", nil},
		"never dials":          {"aothello", `echo no such module; exit 1`, `cannot start: exited (exit status 1); stderr ends "no such module"`, nil},
		"no port in a wrapper": {"aothello", `exit 1`, "its wrapper must share the worker's network", []string{"wrapper=env"}},
		"no file in a wrapper": {"nthu", `exit 0`, "cannot start: exited (exit status 0); it created no answer file, for which its wrapper must", []string{"wrapper=env"}},
		"late with no file":    {"nthu", `sleep 30`, "; it created no answer file\n", []string{short}},
		"no line end":          {"umea", `printf '(3,5)'`, "plays d3", nil},
		"slow to start":        {"umea", `sleep 0.3; echo '(3,5)'`, "plays d3", []string{"limit.move_time=10ms"}},
		"late":                 {noStartup, `sleep 30; echo d3`, "and 1ms more to start up", []string{short}},
		"nonsense":             {"umea", `echo banana`, `illegal-move: answered "banana", which is not like "({row},{column})"`, nil},
		"never runs":           {"umea", `echo no main class >&2; exit 1`, `cannot start: exited (exit status 1); stderr ends "no main class"`, nil},
		"fails in a position":  {"umea", `case $1 in W*) exit 1;; esac; echo '(3,4)'`, "crash: exited (exit status 1)", nil},
		"stopped in time":      {"nthu", `printf '0 0\n2 3\n4' > $2; sleep 30; echo 3 2 >> $2`, "plays d3", []string{"limit.move_time=1s"}},
		"crashes after a move": {"nthu", `echo 2 3 > $2; exit 1`, "plays d3", nil},
		"writes no move":       {"nthu", `: > $2; sleep 30`, "time: no move within its move_time of 300ms", []string{short}},
		"writes an illegal":    {"nthu", `echo 2 3 > $2; echo 0 0 >> $2`, "illegal-move: answered \"0 0\", which is a1 and illegal", nil},
		"leaves a pipe":        {"nthu", `mkfifo $2`, "cannot start: exited", nil},
		"anytime on stdout":    {`{process: each-move, ask: "{board}", answer: "{square}", anytime: true}`, `read l; echo a1; echo d3; sleep 30`, "plays d3", []string{"limit.move_time=1s"}},
		"indented JSON":        {"botzone", `read l; printf '{\n "response" : {\n  "y" : 2,\n  "x" : 3\n }\n}\n'`, "plays d3", nil},
		"in the second form":   {"botzone", `read n; [ $n = 1 ] || exit 1; echo 3 2`, "plays d3", nil},
		"in neither form":      {"botzone", `read n; echo "no $n"`, `; in another form of its dialect: answered "no 1"`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newFixture(t, shellBot(t, c.protocol, c.script, c.sets...), patient)
			if got := outcome(openGame(t.Context(), p, 0)); !strings.Contains(got, c.want) {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
		})
	}
}

// playAlong asks p for Black's moves in a game, where Black has to pass twice in a row, and returns the last outcome.
func playAlong(t *testing.T, p Player) (last string) {
	t.Helper()
	moves, _, err := record.ParseTranscript(board.Othello.Start(), twoPasses)
	if err := errors.Join(err, p.NewGame(t.Context(), &GameSetup{Start: board.Othello.Start()})); err != nil {
		t.Fatal(err)
	}
	defer p.EndGame()
	position := board.Othello.Start()
	for i := 0; ; i++ {
		if position = referee.ToMove(position); position.Turn == board.Black {
			reply, err := p.Move(t.Context(), position, moves[:i])
			if last = outcome(reply, err); err != nil {
				return last
			}
		}
		if i == len(moves) {
			return last
		}
		position, _ = position.Play(moves[i])
	}
}

const twoPasses = "d3c3b3b2b1a1f5d6d7c1a3e3"

func TestABotIsAskedForEachOfItsPasses(t *testing.T) {
	const asked = `{ask: "{last}", answer: "{square}", ask_to_pass: true}`
	const kept = `{process: each-move, ask: "{history}", answer: "{square}", ask_to_pass: true, keep_running: stay, ask_again: "{last}"}`
	for _, protocol := range []string{asked, kept} {
		for answers, want := range map[string]string{"pass pass c2": "plays c2", "pass c2": `answered "c2", although it had to pass`} {
			p := newFixture(t, shellBot(t, protocol, `for m in d3 b3 b1 f5 d7 `+answers+`; do read l; echo $m; echo stay; done; read l`), patient)
			if got := playAlong(t, p); !strings.Contains(got, want) || !strings.Contains(p.trace.String(), "> a3\n") {
				t.Errorf("%s got %s; want %s:\n%s", protocol, got, want, &p.trace)
			}
		}
	}
}

func TestGamesInOneFolderHaveTheirOwnFiles(t *testing.T) {
	dir := t.TempDir()
	e := shellBot(t, "nthu", `case $1 in /*) exit 1;; esac; [ -s $1 ] && echo 2 3 > $2`, "dir="+dir, "wrapper=env")
	players := []*fixture{newFixture(t, e, patient), newFixture(t, e, patient)}
	for _, p := range players {
		if err := p.NewGame(t.Context(), &GameSetup{Start: board.Othello.Start()}); err != nil {
			t.Fatal(err)
		}
		if got := outcome(p.Move(t.Context(), board.Othello.Start(), nil)); got != "plays d3" {
			t.Error(got)
		}
	}
	for want := 2; want >= 0; want-- {
		if folders, _ := os.ReadDir(dir); len(folders) != want {
			t.Errorf("%d games have the folders %v", want, folders)
		} else if want > 0 {
			players[want-1].EndGame()
		}
	}
}

func TestAnAnytimeBotIsStoppedWithinTheWatchdog(t *testing.T) {
	options := patient
	options.Timeouts.Move = time.Second
	if got := outcome(openGame(t.Context(), newFixture(t, shellBot(t, "nthu", `echo 2 3 > $2; sleep 100`), options), 0)); got != "plays d3" {
		t.Error(got)
	}
}
