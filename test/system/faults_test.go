package system

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// Black must pass after this opening.
const toPass = "d3c3b3b2f5a3a1c1"

// The bot misbehaves only as Black, so its games as White show that nothing
// else is affected.
func TestAFaultLosesThatGameAndNothingElse(t *testing.T) {
	for _, c := range []struct{ mode, termination, cause, only string }{
		{"illegal", "illegal-move", "which is illegal", ""},
		{"flips-nothing", "illegal-move", "which is illegal", ""},
		{"pass", "illegal-move", "although it has a move", ""},
		{"blank", "illegal-move", "which is not a move", ""},
		{"nonsense", "illegal-move", `"hello \x1b[2J there"`, "gtp codingame"},
		{"long-line", "illegal-move", "longer than 64 KiB", ""},
		{"crash", "crash", `exit status 7); stderr ends "out of cheese"`, ""},
		{"exits-between-moves", "crash", "exit status 0", ""},
		{"kills-itself", "crash", "exited", "gtp"},
		{"hang", "time", "no move within timeouts.move of 2s", ""},
		{"stderr-only", "time", "no move within", "gtp"},
		{"resign", "resign", "resigned", "gtp"},
		{"split", "normal", "", ""},
		{"noisy", "normal", "", ""},
		{"one-game", "normal", "", "gtp nboard"},
	} {
		t.Run(c.mode, func(t *testing.T) {
			t.Parallel()
			for _, protocol := range strings.Fields(cmp.Or(c.only, "gtp nboard codingame")) {
				args := []string{"--slots", "1"}
				if c.termination == "time" {
					args = append(args, "--set", "timeouts.move=2s")
				}
				_, _, games := deskWith(t, botConfigOver(t, protocol, c.mode)).play(args...)
				equal(t, "games", len(games), 4)
				for _, g := range games {
					if g.White == "bot" || c.termination == "normal" {
						allEnd(t, []game{g}, "normal")
					} else if contains(t, g.Cause, c.cause); g.Termination != c.termination || g.Margin != -64 || len(g.Dialogue) == 0 {
						t.Errorf("%s: got %+v", protocol, g)
					}
				}
			}
		})
	}
}

func forfeitOf(t testing.TB, games []game) game {
	t.Helper()
	at := slices.IndexFunc(games, func(g game) bool { return g.Termination != "normal" })
	if at < 0 {
		t.Fatal("no game was forfeited")
	}
	return games[at]
}

func TestAForfeitKeepsTheLastLines(t *testing.T) {
	_, _, games := deskWith(t, botConfig(t, "nonsense")).play()
	lines := forfeitOf(t, games).Dialogue
	if !slices.Contains(lines, "> genmove black") || lines[len(lines)-1] != "< hello \x1b[2J there" {
		t.Errorf("kept %q", lines)
	}
	d := deskWith(t, botConfig(t, "crash"))
	_, _, games = d.play("--engine-log", "engines.log")
	equal(t, "stderr", forfeitOf(t, games).Stderr, []string{"out of cheese"})
	contains(t, d.read("engines.log"), " bot#1 $ [", " bot#1 > boardsize 8\n", " bot#1 < =\n", " ! out of cheese\n")

	_, _, games = deskWith(t, botConfig(t, "long-line")).play()
	if kept := len(strings.Join(forfeitOf(t, games).Dialogue, "\n")); kept > 2048 {
		t.Errorf("kept %d bytes of a 10 MB line", kept)
	}
}

func TestDeathInTheHandshakeNamesTheSignalAndTheWorker(t *testing.T) {
	testenv.Unix(t)
	eachProtocol(t, func(t *testing.T, protocol string) {
		d := deskWith(t, "format: match\nengines: [{name: bot, command: ./bot, protocol: "+protocol+"}, {builtin: greedy}]")
		d.write("bot", "#!/bin/sh\nkill -SEGV $$\n")
		p := d.run(1, "run", "t.yaml", "--json").said(`engine "bot" did not start on worker local: exited (signal: segmentation fault`)
		equal(t, "games", p.report().Games, 0)
	})
}

// The bot exits if it is ever asked to move for the wrong side.
func TestTheRightSideMovesAfterAPass(t *testing.T) {
	const book = "games: 4\nopenings: {file: book.txt}\n"
	var want []string
	for _, protocol := range []string{"gtp", "nboard", "codingame"} {
		d := deskWith(t, strings.Replace(botConfigOver(t, protocol, "ok"), "games: 4\n", book, 1))
		d.write("book.txt", toPass+"\n"+toPass+"e3\n")
		_, _, games := d.play()
		allEnd(t, games, "normal")
		if protocol == "gtp" {
			want = transcripts(games)
		}
		equal(t, protocol, transcripts(games), want)
	}
}

// transcripts gives the same list for the same games under other names and ids.
func transcripts(games []game) (list []string) {
	for _, g := range games {
		list = append(list, g.Moves)
	}
	slices.Sort(list)
	return list
}

func TestAnEngineThatMovesWhenItMustPassForfeits(t *testing.T) {
	for _, protocol := range []string{"gtp", "nboard"} { // CodinGame's never hears of it
		d := deskWith(t, botConfigOver(t, protocol, "will-not-pass")+"openings: {file: book.txt}\n")
		d.write("book.txt", toPass+"e3\n")
		_, _, games := d.play("--set", "games=2")
		for _, g := range games {
			if g.Black == "bot" && (g.Termination != "illegal-move" || g.Margin != -64) {
				t.Errorf("%s: got %+v", protocol, g)
			}
		}
	}
}

func TestAWrittenPassIsTakenOnlyWhereItIsForced(t *testing.T) {
	d := deskWith(t, botConfig(t, "ok")+"openings: {file: book.txt}\n")
	for _, word := range []string{"pa", "PS", "--", "pass"} {
		d.write("book.txt", toPass+word+"e3\n")
		_, _, games := d.play()
		allEnd(t, games, "normal")
		equal(t, word, games[0].Moves[:2*games[0].OpeningPlies], toPass+"e3")
		d.write("book.txt", "f5"+word+"d6\n")
		d.run(2, "run", "t.yaml").said("book.txt:1:3: ")
	}
}

func TestABookIsUsedUpBeforeItRepeats(t *testing.T) {
	d := deskWith(t, botConfig(t, "ok")+"openings: {file: book.txt}\n")
	// The last two are a mirror image and a transposition.
	d.write("book.txt", "f5d6\nf5f6\nf5d6c3d3c4\ne6f4\nf5d6c4d3c3\n")
	p, r, games := d.play("--set", "games=12")
	p.said("book.txt:4: warning: ", "duplicates left out: 2", "6 pairs but there are only 3 different openings")
	contains(t, fmt.Sprint(r.Warnings), "50% of the games repeat")
	seen := map[string]int{}
	for i, g := range games {
		if seen[g.Moves[:2*g.OpeningPlies]]++; i == 5 {
			equal(t, "the first three pairs", seen, map[string]int{"f5d6": 2, "f5f6": 2, "f5d6c3d3c4": 2})
		}
	}
}

func TestDeterministicProgramsWithoutOpeningsProveNothing(t *testing.T) {
	d := deskWith(t, fmt.Sprintf("openings: none\nengines: [{name: a, command: &c ['%s']}, {name: b, command: *c}]", testBot(t)))
	p, many, _ := d.play()
	p.said("warning: with no openings every pair starts alike")
	_, one, _ := d.play("--set", "games=2")
	equal(t, "the interval", many.Pairings[0].Estimate, one.Pairings[0].Estimate)
}
