package system

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// openingToPass is an opening after which Black must pass.
const openingToPass = "d3c3b3b2f5a3a1c1"

// The bot misbehaves only as Black, so its games as White show that nothing
// else is affected.
func TestAFaultLosesThatGameAndNothingElse(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ mode, termination, cause, only string }{
		{"illegal", "illegal-move", "which is illegal", ""},
		{"flips-nothing", "illegal-move", "which is illegal", ""},
		{"pass", "illegal-move", "although it has a move", ""},
		{"blank", "illegal-move", "which is not a", ""},
		{"nonsense", "illegal-move", `"hello \x1b[2J there"`, "gtp codingame jsonl"},
		{"long-line", "illegal-move", "longer than 64 KiB", ""},
		{"crash", "crash", `exit status 7); stderr ends "out of cheese"`, ""},
		{"exits-between-moves", "crash", "exit status 0", ""},
		{"kills-itself", "crash", "exited", "gtp"},
		{"hang", "time", "no move within timeouts.move of 2s", ""},
		{"stderr-only", "time", "no move within", "gtp"},
		{"resign", "resign", "resigned", "gtp uci"},
		{"split", "normal", "", ""},
		{"noisy", "normal", "", ""},
		{"one-game", "normal", "", "gtp nboard uci"},
	} {
		for _, protocol := range strings.Fields(cmp.Or(c.only, "gtp nboard codingame jsonl uci")) {
			t.Run(c.mode+" in "+protocol, func(t *testing.T) {
				args := []string{"--slots", "1"}
				if c.termination == "time" {
					harness.ParallelWaiting(t)
					args = append(args, "--set", "timeouts.move=2s")
				} else {
					harness.Parallel(t)
				}
				_, _, games := harness.DirWithConfig(t, harness.BotConfigIn(t, protocol, c.mode)).Play(args...)
				check.Equal(t, "games", len(games), 4)
				for _, g := range games {
					if g.White == "bot" || c.termination == "normal" {
						harness.CheckTerminations(t, []harness.Game{g}, "normal")
						continue
					}
					check.Contains(t, g.Cause, c.cause)
					if g.Termination != c.termination || g.Margin != -64 || len(g.Dialogue) == 0 {
						t.Errorf("got %+v", g)
					}
				}
			})
		}
	}
}

// forfeitOf gives the first game that did not end normally.
func forfeitOf(t testing.TB, games []harness.Game) harness.Game {
	t.Helper()
	at := slices.IndexFunc(games, func(g harness.Game) bool { return g.Termination != "normal" })
	if at < 0 {
		t.Fatal("no game was forfeited")
	}
	return games[at]
}

func TestAForfeitKeepsTheLastLines(t *testing.T) {
	t.Parallel() // a smoke test, which -short runs too
	_, _, games := harness.DirWithConfig(t, harness.BotConfig(t, "nonsense")).Play()
	lines := forfeitOf(t, games).Dialogue
	if !slices.Contains(lines, "> genmove black") || lines[len(lines)-1] != "< hello \x1b[2J there" {
		t.Errorf("kept %q", lines)
	}
	d := harness.DirWithConfig(t, harness.BotConfig(t, "crash"))
	_, _, games = d.Play("--engine-log", "engines.log")
	check.Equal(t, "stderr", forfeitOf(t, games).Stderr, []string{"out of cheese"})
	check.Contains(t, d.Read("engines.log"), " bot#1 $ [", " bot#1 > boardsize 8\n", " bot#1 < =\n", " ! out of cheese\n")

	_, _, games = harness.DirWithConfig(t, harness.BotConfig(t, "long-line")).Play()
	if kept := len(strings.Join(forfeitOf(t, games).Dialogue, "\n")); kept > 2048 {
		t.Errorf("kept %d bytes of a 10 MB line", kept)
	}
}

func TestDeathInTheHandshakeNamesTheSignalAndTheWorker(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	eachProtocol(t, func(t *testing.T, protocol string) {
		d := harness.DirWithConfig(t, "format: match\nengines: [{name: bot, command: ./bot, protocol: "+protocol+"}, {builtin: greedy}]")
		d.Write("bot", "#!/bin/sh\nkill -SEGV $$\n")
		p := d.Run(1, "run", "t.yaml", "--json").StderrHas(`engine "bot" did not start on worker local: exited (signal: segmentation fault`)
		check.Equal(t, "games", p.Report().Games, 0)
	})
}

// The bot exits if it is ever asked to move for the wrong side.
func TestTheRightSideMovesAfterAPass(t *testing.T) {
	harness.Parallel(t)
	const book = "games: 4\nopenings: {file: book.txt}\n"
	var want []string
	for _, protocol := range []string{"gtp", "nboard", "codingame", "uci", "ugi"} {
		d := harness.DirWithConfig(t, strings.Replace(harness.BotConfigIn(t, protocol, "ok"), "games: 4\n", book, 1))
		d.Write("book.txt", openingToPass+"\n"+openingToPass+"e3\n")
		_, _, games := d.Play()
		harness.CheckTerminations(t, games, "normal")
		if protocol == "gtp" {
			want = transcripts(games)
		}
		check.Equal(t, protocol, transcripts(games), want)
	}
}

// transcripts gives the games' moves in sorted order, for comparing games that have different names and
// IDs.
func transcripts(games []harness.Game) (list []string) {
	for _, g := range games {
		list = append(list, g.Moves)
	}
	slices.Sort(list)
	return list
}

func TestAnEngineThatMovesWhenItMustPassForfeits(t *testing.T) {
	harness.Parallel(t)
	for _, protocol := range []string{"gtp", "nboard"} { // a CodinGame bot is never told that it must pass
		d := harness.DirWithConfig(t, harness.BotConfigIn(t, protocol, "will-not-pass")+"openings: {file: book.txt}\n")
		d.Write("book.txt", openingToPass+"e3\n")
		_, _, games := d.Play("--set", "games=2")
		for _, g := range games {
			if g.Black == "bot" && (g.Termination != "illegal-move" || g.Margin != -64) {
				t.Errorf("%s: got %+v", protocol, g)
			}
		}
	}
}
