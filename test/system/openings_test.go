package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestAWrittenPassIsTakenOnlyWhereItIsForced(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok")+"openings: {file: book.txt}\n")
	for _, word := range []string{"pa", "PS", "--", "pass"} {
		d.Write("book.txt", openingToPass+word+"e3\n")
		_, _, games := d.Play()
		harness.CheckTerminations(t, games, "normal")
		check.Equal(t, word, games[0].Moves[:2*games[0].OpeningPlies], openingToPass+"e3")
		d.Write("book.txt", "f5"+word+"d6\n")
		d.Run(2, "run", "t.yaml").StderrHas("book.txt:1:3: ")
	}
}

func TestABookIsUsedUpBeforeItRepeats(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok")+"openings: {file: book.txt}\n")
	// The last two lines are a mirror image and a transposition.
	d.Write("book.txt", "f5d6\nf5f6\nf5d6c3d3c4\ne6f4\nf5d6c4d3c3\n")
	p, r, games := d.Play("--set", "games=12")
	p.StderrHas("book.txt:4: warning: ", "duplicates left out: 2", "6 pairs but there are only 3 different openings")
	check.Contains(t, fmt.Sprint(r.Warnings), "50% of the games repeat")
	seen := map[string]int{}
	for i, g := range games {
		seen[g.Moves[:2*g.OpeningPlies]]++
		if i == 5 {
			check.Equal(t, "the first three pairs", seen, map[string]int{"f5d6": 2, "f5f6": 2, "f5d6c3d3c4": 2})
		}
	}
}

func TestDeterministicProgramsWithoutOpeningsProveNothing(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, fmt.Sprintf("openings: none\nengines: [{name: a, command: &c ['%s']}, {name: b, command: *c}]", programs.Bot(t)))
	p, many, _ := d.Play()
	p.StderrHas("warning: with no openings every pair starts alike")
	_, one, _ := d.Play("--set", "games=2")
	check.Equal(t, "the interval", many.Pairings[0].Estimate, one.Pairings[0].Estimate)
}

// setUpPositions is a book of three positions. In the second, White has to pass first.
const setUpPositions = `--------------------X------XX-----OOX------O-------------------- X;
--------X-------OX------O--XX---X--XX----------------------XO--- O;
-------------------XO------XOO-----OOX-------------------------- O; f6:+2;
`

func TestGamesStartFromThePositionsOfABook(t *testing.T) {
	harness.Parallel(t)
	const book = "games: 6\nopenings: {file: book.obf}\n"
	var want []string
	for _, protocol := range []string{"gtp", "nboard", "codingame"} {
		d := harness.DirWithConfig(t, strings.Replace(harness.BotConfigIn(t, protocol, "ok"), "games: 4\n", book, 1))
		d.AnyStart = true
		d.Write("book.obf", setUpPositions)
		if protocol == "gtp" {
			d.Run(2, "run", "t.yaml").StderrHas("a GTP engine cannot start from the set-up positions")
			continue
		}
		_, r, games := d.Play()
		harness.CheckTerminations(t, games, "normal")
		for _, g := range games {
			check.Contains(t, setUpPositions, g.Start+";")
		}
		check.Equal(t, "warnings", r.Warnings, []string{})
		if want == nil {
			want = transcripts(games)
		}
		check.Equal(t, protocol, transcripts(games), want)
	}
}

func TestTheBalancedBookIsTheDefault(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	check.Contains(t, d.Run(0, "validate", "t.yaml").Stdout.String(), "100,000 from the balanced book, version 2")
	_, _, games := d.Play()
	p, _, _ := d.Play("--set", "openings=balanced")
	p.StderrHas("nothing to play")
	check.Equal(t, "plies", games[0].OpeningPlies, 12)
	d.Run(0, "engine", "openings", "--count", "10", "--depth", "6", "--out", "own.txt")
	_, r, _ := d.Play("--set", "openings.file=own.txt")
	check.Equal(t, "state", r.State, report.Finished)
}

func TestRepeatedGamesAreNotEvidence(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "format: match\nopenings: none\nengines: [{name: a, builtin: greedy}, {name: b, builtin: greedy}]")
	p, many, _ := d.Play()
	p.StderrHas("t.yaml:2:11: warning: with no openings")
	check.Contains(t, fmt.Sprint(many.Warnings), "98% of the games repeat")
	_, one, _ := d.Play("--set", "games=2")
	check.Equal(t, "the interval", many.Pairings[0].Estimate, one.Pairings[0].Estimate)
}
