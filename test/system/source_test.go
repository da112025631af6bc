package system

import (
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/testrepo"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// sourceRepository has a Makefile that makes ./bot, and one commit.
func sourceRepository(d *harness.Dir, subject string) (_ testrepo.Repo, hash string) {
	testenv.Program(d, "make", "make")
	repo := testrepo.New(d, d.Root)
	return repo, repo.Commit(subject, "Makefile", "bot: bot.sh\n\tcp bot.sh bot\n", "bot.sh", "#!/bin/sh\nexec '"+programs.Bot(d)+"'\n")
}

func TestInitOffersAMatchAgainstTheMainBranch(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	plain := d.Run(0, "init", "-").Stdout.String()
	d.Run(2, "init", "--git").StderrHas("is not in a git repository")
	const subject = `[eval] Weigh "corners" 50% more`
	repo, hash := sourceRepository(d, subject)

	d.Run(0, "init").StderrHas("outflank init --git match.yaml")
	comment, isPlain := strings.CutPrefix(d.Read("tournament.yaml"), plain)
	check.Equal(t, "a script gets the usual config", isPlain, true)
	check.Contains(t, comment, "#     git: main")
	check.Contains(t, d.Run(0, "validate", "tournament.yaml").Stdout.String(), "round-robin of 3 engines")

	d.Run(0, "init", "--git", "t.yaml")
	d.Run(0, "validate", "t.yaml").StderrHas("have the same source")
	repo.Write("weights", "2")
	check.Contains(t, d.Run(0, "validate", "t.yaml").Stdout.String(),
		"10m0s to build", "gtp, ./bot, with 3 files", "from:  the working tree, at "+hash[:7]+" "+subject+", with changes", "from:  main, at ", "build: make")

	temporary := t.TempDir()
	d.Env = append(d.Env, "TMPDIR="+temporary)
	run := []string{"--set", "games=2", "--data", "store", "--engine-log", "dialogue", "--standings", "table.csv"}
	_, _, games := d.Play(run...)
	want := map[string]string{"working tree": hash + "-dirty " + subject, "base": hash + " " + subject}
	for _, g := range games {
		check.Equal(t, g.ID, map[string]string{g.Black: g.BlackCommit + " " + g.BlackSubject, g.White: g.WhiteCommit + " " + g.WhiteSubject}, want)
	}
	left, err := os.ReadDir(temporary)
	check.NoError(t, err)
	check.Equal(t, "temporary files, and a build in the checkout", []any{len(left), d.Exists("bot")}, []any{0, false})

	// What the run and an export have written into the working tree is no part of it.
	d.Run(0, "export", "t", "--data", "store", "--out", "old.ggf")
	_, again, _ := d.Play(run...)
	check.Equal(t, "the run", again.Run, 1)
	check.Contains(t, d.Run(0, "convert", "old.ggf", "-", "--to", "pgn").Stdout.String(), `Commit "`+hash+`-dirty"]`, `[BlackSubject "[eval] Weigh \"corners\" 50% more"]`)
}

func TestAPythonBotPlaysItsOlderCommit(t *testing.T) {
	harness.Parallel(t)
	testenv.Python(t)
	d := harness.DirWithConfig(t, "games: 2\nengines: [{python: bot.py}, {python: bot.py, git: HEAD~1}]\n")
	repo := testrepo.New(t, d.Root)
	const bot = "def move(turn):\n    return {'move': turn['legal'][0], 'note': open('version').read()}\n"
	repo.Commit("Old", "bot.py", bot, "version", "old")
	repo.Commit("New", "version", "new")
	_, _, games := d.Play()
	for _, g := range games {
		check.Equal(t, g.Black+"'s version", g.Notes[g.OpeningPlies%2], map[string]string{"bot": "new", "bot-HEAD~1": "old"}[g.Black])
	}
}
