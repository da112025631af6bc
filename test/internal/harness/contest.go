package harness

import (
	"encoding/csv"
	"net/url"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// PythonContest is a small contest of Python bots, whose time limit a busy machine cannot overrun. More keys of
// contest can be appended, indented by two spaces.
const PythonContest = `games: 2
limit: {move_time: 10s}
engines: [{builtin: greedy}]
contest:
  entry: {python: bot.py}
  final_games: 2
`

// Entries for PythonContest that play differently.
const (
	FirstMoveBot = "def move(turn):\n    return turn['legal'][0]\n"
	LastMoveBot  = "def move(turn):\n    return turn['legal'][-1]\n"
)

// Contest is the contest "course", which "outflank run course.yaml" serves from a directory.
type Contest struct {
	*Dir
	Server *Process
	// Links has each entrant's link, by name.
	Links map[string]string

	args []string
}

// OpenContest writes config to course.yaml, runs it with the flags in args, and waits until it is open. It skips the
// test if this machine has no sandbox.
func (d *Dir) OpenContest(config string, args ...string) *Contest {
	d.Helper()
	testenv.Sandbox(d)
	d.Write("course.yaml", config)
	c := &Contest{Dir: d, Links: map[string]string{}, args: append([]string{"run", "course.yaml", "--http", "127.0.0.1:" + ReservePort(d)}, args...)}
	c.Serve()
	return c
}

// Serve starts the contest's process, which must not be running, with the command that opened it.
func (c *Contest) Serve() {
	c.Helper()
	c.Server = c.Start(c.args...)
	check.Eventually(c, "the contest is served", func() bool {
		select {
		case <-c.Server.Exited:
			c.Fatal("the contest's process has ended")
		default:
		}
		return strings.Contains(c.Server.Stderr.String(), "Your page:")
	})
}

// Host runs "outflank contest VERB course ARGS" in a second terminal, expects success, and gives stdout.
func (c *Contest) Host(verb string, args ...string) string {
	c.Helper()
	return c.Run(0, append([]string{"contest", verb, "course"}, args...)...).Stdout.String()
}

// Invite invites entrants, and puts their links in Links.
func (c *Contest) Invite(names ...string) {
	c.Helper()
	roster := "name\n"
	for _, name := range names {
		roster += `"` + strings.ReplaceAll(name, `"`, `""`) + "\"\n"
	}
	c.Write("roster.csv", roster)
	for i, row := range c.Table(c.Host("invite", "roster.csv")) {
		c.Links[names[i]] = row["link"]
	}
}

// LinkPath gives the path of an entrant's link, which is also that of their view below /api/v1.
func (c *Contest) LinkPath(name string) string {
	c.Helper()
	u, err := url.Parse(c.Links[name])
	check.NoError(c, err)
	return u.EscapedPath()
}

// Enter starts "outflank enter" for an entrant, with one file, which it writes into a new folder.
func (c *Contest) Enter(name, file, content string) *Process {
	c.Helper()
	folder := &Dir{TB: c.TB, Root: c.TempDir()}
	folder.Write(file, content)
	return c.Start("enter", c.Links[name], folder.Path(file))
}

// HostView gives what "outflank contest status" reports.
func (c *Contest) HostView() report.HostView {
	c.Helper()
	return DecodeStdout[report.HostView](c.Run(0, "contest", "status", "course", "--json"))
}

// Table reads CSV, and gives each row's cells by heading.
func (d *Dir) Table(text string) (table []map[string]string) {
	d.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	check.NoError(d, err)
	for _, row := range rows[min(1, len(rows)):] {
		cells := map[string]string{}
		for i, heading := range rows[0] {
			cells[heading] = row[i]
		}
		table = append(table, cells)
	}
	return table
}
