package system

import (
	"archive/zip"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// shortCourse writes "init --contest" in a language, and gives its config with few games.
func shortCourse(d *harness.Dir, language string) string {
	d.Run(0, "init", "--contest", "--bot", language)
	return strings.NewReplacer("games: 4 ", "games: 2 ", "final_games: 10", "final_games: 2", "of games", "of 2 games", "move_time: 1s", "move_time: 2s").Replace(d.Read("course.yaml"))
}

func TestACourseFromInitToTheGradeBook(t *testing.T) {
	harness.Parallel(t)
	testenv.Python(t)
	d := harness.NewDir(t)
	c := d.OpenContest(shortCourse(d, "python"))
	c.Server.StderrHas("outflank contest invite course roster.csv", "Only this machine can open the links")
	links := c.Host("invite", "roster.csv")
	check.Equal(t, "the links of a second invitation", c.Host("invite", "roster.csv"), links)
	ada := d.Table(links)[0]
	check.Equal(t, "the roster's other column", ada["email"], "ada@example.org")
	c.Links["Alan Turing"] = d.Table(links)[1]["link"]
	check.Contains(t, d.Run(0, "enter", ada["link"], "bot.py").Stdout.String(), "Version 1 passed", "now in play")

	c.Invite("=cmd", "Zoë")
	d.Write("mine/bot.py", "from lib.choice import move\n")
	d.Write("mine/lib/choice.py", harness.LastMoveBot)
	d.Write("mine/.git/config", "")
	d.Run(0, "enter", c.Links["Zoë"], "mine")
	for bot, want := range map[string][]string{
		"def move(turn):\n    return 1 / 0\n":                               {"ZeroDivisionError", "line 2", "a b c d e f g h"},
		"def move(turn):\n    return 'a1'\n":                                {"a1", "a b c d e f g h"},
		"def move(turn)\n":                                                  {"SyntaxError"},
		"import time\ndef move(turn):\n    time.sleep(8)\n":                 {"no move within the limit of 2s"},
		"def move(turn):\n    for _ in range(10**6): print('x' * 100000)\n": {"output limit"},
	} {
		failed := c.Enter("Zoë", "bot.py", bot).Wait(1).StderrHas(want...).StderrHas("Version 1 stays in play")
		if secret := c.Links["Zoë"][strings.LastIndex(c.Links["Zoë"], "/"):]; strings.Contains(failed.Stderr.String(), secret) {
			t.Errorf("the link is in %s", failed.Stderr.String())
		}
	}
	c.Enter("=cmd", "bot.py", "import no_such_module\n").Wait(1).StderrHas("no_such_module", "no working entry yet")
	check.Contains(t, c.Host("status"), "2 of 4 entrants", "No working entry:", "Alan Turing", "no_such_module", "version 1 plays")
	check.Contains(t, d.Run(0, "status").Stdout.String(), "Contest", "open until")
	d.Run(0, "contest", "results", "course").StderrHas("provisional")

	// What was acknowledged is checked after a crash, and enter waits for that.
	waiting := c.Enter("Alan Turing", "bot.py", "import time\ntime.sleep(0.5)\n"+harness.FirstMoveBot)
	waiting.AwaitStderr("Handed in")
	c.Server.Kill()
	c.Serve()
	waiting.Wait(0)

	check.Contains(t, c.Host("close", "--wait"), "course: over", "Ada Lovelace", "level 5")
	c.Server.AwaitStderr("pages stay up")
	c.Enter("Zoë", "bot.py", harness.FirstMoveBot).Wait(2).StderrHas("closed")
	results, ranked := c.Host("results"), map[string]bool{}
	for _, row := range d.Table(results) {
		ranked[row["name"]] = row["rank"] != ""
	}
	check.Equal(t, "who has a rank", fmt.Sprint(ranked), "map['=cmd:false Ada Lovelace:true Alan Turing:true Zoë:true]")
	c.Host("download")
	entries, err := zip.OpenReader(d.Path("entries.zip"))
	check.NoError(t, err)
	defer entries.Close()
	var files []string
	for _, f := range entries.File {
		files = append(files, f.Name)
	}
	check.Equal(t, "the entries", strings.Join(files, " "), "Ada Lovelace/bot.py Alan Turing/bot.py Zoë/bot.py Zoë/lib/choice.py")

	d.Run(0, "backup", "course.zip")
	c.Server.Kill()
	check.Equal(t, "the results of the stopped directory", c.Host("results"), results)
	d.Run(0, "restore", "course.zip", "--data", "restored")
	check.Equal(t, "the restored results", c.Host("results", "--data", "restored"), results)
	again := d.Run(0, "run", "course.yaml", "--stay=false", "--json")
	check.Equal(t, "the state after a restart", harness.DecodeStdout[report.ContestResults](again).State, report.ContestOver)
	check.Equal(t, "the results after a restart", c.Host("results"), results)
}

func TestAContestTakesPythonAndCppTogether(t *testing.T) {
	harness.Parallel(t)
	testenv.Python(t)
	testenv.Program(t, "g++", "g++")
	d := harness.NewDir(t)
	c := d.OpenContest(shortCourse(d, "python,cpp"))
	c.Invite("ann", "bob")
	check.Contains(t, c.HostView().Contest.HandIn, "what the instructions ask for")
	compiled := d.Start("enter", c.Links["bob"], "bot.cpp")
	failed := c.Enter("ann", "bot.py", "import absent\n").Wait(1)
	failed.StderrHas(`File "bot.py", line 1`, "hand it in too")
	check.Equal(t, "the traceback has the host's file", strings.Contains(failed.Stderr.String(), "launch.py"), false)
	c.Enter("ann", "bot.py", "def move(turn):\n    pass\n").Wait(1).StderrHas("move() returned None")
	c.Enter("ann", "mine.py", "def move(turn):\n    print('no reply')\n    return turn['legal'][0]\n").Wait(0)
	compiled.Wait(0)
}

func TestAContestInCppOnACluster(t *testing.T) {
	harness.Parallel(t)
	testenv.Sandbox(t)
	testenv.Program(t, "g++", "g++")
	d := harness.NewDir(t)
	d.Write("course.yaml", shortCourse(d, "cpp"))
	cluster := harness.NewCluster(d)
	cluster.StartWorker("one", "--sandbox")
	submitted := cluster.StartAs("admin", "submit", "course.yaml", "--wait", "--json")
	submitted.AwaitStderr("The contest course is open")
	c := &harness.Contest{Dir: d, Links: map[string]string{}}
	c.Invite("ann") // through the coordinator's data directory
	c.Enter("ann", "bot.cpp", "int main() { return missing; }\n").Wait(1).StderrHas("bot.cpp:1", "missing", "no working entry yet")
	c.Enter("ann", "bot.cpp", "extern \"C\" int getchar();\nint main() { getchar(); *(volatile int *)0 = 1; }\n").Wait(1).StderrHas("segmentation fault", "out of range")
	entry := harness.DecodeStdout[report.Entry](d.Run(0, "enter", c.Links["ann"], "bot.cpp", "--json"))
	check.Equal(t, "the starter", fmt.Sprint(entry.Version, entry.InPlay), "3 true")
	cluster.Admin("contest", "close", "course")
	check.Equal(t, "the rows of the results", len(harness.DecodeStdout[report.ContestResults](submitted.Wait(0)).Rows), 1)
	check.Equal(t, "the rank", d.Table(cluster.Admin("contest", "results", "course"))[0]["rank"], "1")
}

func TestAHostManagesEntrantsAndLinksOutlastRestarts(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	c := d.OpenContest(harness.PythonContest + "  closes: 2090-01-01 12:00 Europe/Paris\n")
	c.Invite("Ann Lee", "bo")
	c.Invite("O'Neil")
	c.Invite("o’neil")
	check.Equal(t, "the link of a name that is typed otherwise", c.Links["o’neil"], c.Links["O'Neil"])
	c.Host("remove", "O'Neil")
	d.Write("twice.csv", "name\ncy\nCy\n")
	d.Run(2, "contest", "invite", "course", "twice.csv").StderrHas("twice.csv:3")
	d.Run(2, "contest", "remove", "course", "cy").StderrHas(`no entrant "cy"`)
	d.Run(2, "contest", "links", "curse").StderrHas("curse")
	check.Contains(t, c.Host("extend", "ann lee", "2090-01-02 09:30"), "Ann Lee may hand in until 2090-01-02 09:30 Europe/Paris")
	c.Host("extend", "Ann Lee", "none")
	c.Host("remove", "bo")
	replaced := c.Host("replace-link", "Ann Lee")
	for _, name := range []string{"Ann Lee", "bo"} {
		c.Enter(name, "bot.py", harness.FirstMoveBot).Wait(2).StderrHas("does not know this link")
	}
	c.Server.Signal(os.Interrupt).Wait(130).StderrHas("same command")
	check.Equal(t, "the links of the stopped directory", c.Host("links"), replaced)

	// The directory's OUTFLANK_HTTP leaves the port open, so that of the links is taken.
	address := strings.TrimPrefix(c.Server.Dashboard().URL, "http://")
	squatter, err := net.Listen("tcp", address)
	check.NoError(t, err)
	d.Run(2, "run", "course.yaml").StderrHas("links lead to that port")
	check.NoError(t, squatter.Close())
	server := d.Start("run", "course.yaml", "--public-url", "https://othello.example.org/")
	server.AwaitStderr("links began with http://" + address)
	check.Equal(t, "the address", server.Dashboard().URL, "http://"+address)
	check.Equal(t, "the links", c.Host("links"), strings.Replace(replaced, "http://"+address, "https://othello.example.org", 1))
	server.Dashboard().Expect(200, "GET", "/contests/course", "", "Host", "othello.example.org")
	server.Kill()
	d.Run(1, "contest", "close", "course", "--wait").StderrHas("nothing is playing")
}

func TestWhatAContestCannotDoIsRefusedBeforeItOpens(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.PythonContest)
	for flags, want := range map[string]string{
		"--http off": "--http is off", "--standings t.csv": "contest results t", "--expect h1": "is a contest", "--watch": "cannot be watched",
		"--public-url example.org": "write it like", "--public-url https://example.org/othello": "has the path",
	} {
		d.Run(2, append([]string{"run", "t.yaml"}, strings.Fields(flags)...)...).StderrHas(want)
	}
	d.Write("bot.py", "mine")
	d.Run(2, "init", "--contest").StderrHas("bot.py already exists")
	d.Env = append(d.Env, "PATH="+d.Path("nothing"))
	d.Run(1, "run", "t.yaml").StderrHas("sandbox")
	check.Equal(t, "whether anything was written", d.Exists("outflank-data") || d.Exists("course.yaml"), false)
}

func TestCommandsReachTheRunThatHoldsTheDataDirectory(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	d := harness.DirWithConfig(t, harness.EndlessMatch)
	run := d.Start("run", "t.yaml", "--slots", "1")
	run.AwaitMetric(harness.CommittedGames, 2)
	check.Contains(t, d.Run(0, "pause", "t").Stdout.String(), "t: paused")
	check.Contains(t, d.Run(0, "status").Stdout.String(), "paused", "local")
	d.Run(2, "verify").StderrHas("in use")
	d.Run(0, "cancel", "t")
	run.Wait(1).StderrHas("cancelled")
}
