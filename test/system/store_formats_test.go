package system

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/version"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func readTree(d *harness.Dir, dir string) map[string]string {
	files := map[string]string{}
	check.NoError(d, fs.WalkDir(os.DirFS(d.Root), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = d.Read(name)
		}
		return err
	}))
	return files
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	harness.Parallel(t)
	newer := fmt.Sprint(version.StoreFormat + 1)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Play()
	d.Write("outflank-data/format", newer)
	before := readTree(d, "outflank-data")
	for _, args := range [][]string{{"run", "t.yaml"}, {"coordinator", "--listen", ":0"}, {"status"}, {"export", "t", "--out", "-"}, {"prune", "--yes"}, {"backup", "b.zip"}} {
		d.Run(2, args...).StderrHas("has format "+newer, "use a later release")
	}
	check.Equal(t, "the directory", readTree(d, "outflank-data"), before)

	c := harness.NewStoppedCluster(d)
	c.StartNATS()
	conn, err := nats.Connect(c.URL)
	check.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	check.NoError(t, err)
	_, err = js.CreateStream(t.Context(), jetstream.StreamConfig{Name: wire.LogStream, Metadata: map[string]string{"outflank.format": newer}})
	check.NoError(t, err)
	before = readTree(d, "nats")
	c.StartAs("admin", "coordinator").Wait(2).StderrHas("has format " + newer)
	check.Equal(t, "the server's store", readTree(d, "nats"), before)
}

// Each testdata/formatN.zip is a data directory in which this config was run with
// each of the settings below. Never regenerate these files: they stand for what users have on disk.
const storedConfig = "name: t\ngames: 6\nengines: [{builtin: random}, {builtin: greedy}]\n"

var storedRuns = map[string][]string{
	"format1": {"name=default", "name=book openings.file=book.txt", "name=walk openings.random=20 rules=reversi"},
	"format2": {
		"name=sprt openings.random=8 format=match games=1000 sprt.bounds=[0,100]", "name=swiss openings.random=8 format=swiss rounds=2",
		"name=pool openings.random=8 format=adaptive adaptive.budget=80", "name=solved adjudicate.empties=8 openings.file=book.obf",
	},
	"format4": {"name=repaired openings.random=8", "name=shared openings.file=book.txt shared_openings=true", "name=walks openings.random=20 shared_openings=true"},
}

func storedDir(t *testing.T) *harness.Dir {
	d := harness.DirWithConfig(t, storedConfig)
	d.Write("book.txt", "f5d6\nf5f6\nf5f4\n")
	d.Write("book.obf", setUpPositions)
	d.AnyStart = true
	return d
}

func withStore(d *harness.Dir, name string) *harness.Dir {
	d.Helper()
	archive, err := zip.OpenReader("testdata/" + name + ".zip")
	check.NoError(d, err)
	defer archive.Close()
	check.NoError(d, os.CopyFS(d.Path("outflank-data"), archive))
	return d
}

// testdata/format3.zip has a coordinator's club, and a schedule that was stopped after its second run.
func TestAStoredClub(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(withStore(harness.NewDir(t), "format3"))
	s := c.Coordinator.Dashboard()
	check.Equal(t, "the ladder", s.Ladder(), []string{"Bob", "Ann"})
	check.Contains(t, s.Get("/ladder/claims"), `"by":"Ann"`, `"disputed":true`)
	check.Contains(t, s.Get("/daily"), `"winner":"Bob"`, `"entrants":["Ann"]`)
	finished, checkSchema := harness.Fetch[harness.Game](s, "/ladder/export"), schemaChecker(s)
	check.Equal(t, "the finished game", finished.Moves, "d3c3b3b2")
	for route, op := range s.Operations() {
		if path, ok := strings.CutPrefix(route, "GET "); ok && (strings.HasPrefix(path, "/ladder") || path == "/rooms" || path == "/daily") {
			text, header := s.Expect(http.StatusOK, http.MethodGet, "/api/v1"+strings.NewReplacer("{id}", finished.ID, "player", "player?player=Ann").Replace(path), "")
			checkSchema(op, "200", text, header)
		}
	}
	ann := s.Field(s.Post(http.StatusOK, "/members/sign-in", `{"name": "Ann", "password": "correct horse"}`, ""), "token")
	for _, room := range harness.Fetch[harness.Page[struct{ ID, Title string }]](s, "/rooms").Items {
		if room.Title == "Ann’s room" {
			a, guest := s.JoinRoom(room.ID, harness.AsMember(ann)), s.JoinRoom(room.ID, harness.AsGuest("guest"))
			check.Equal(t, "the game in progress", a.Table.Moves, "d3c3b3")
			harness.PlayUpTo(4, a, guest)
			ann = ""
		}
	}
	check.Equal(t, "the room was found", ann, "")
	status := c.Status().Tournaments[0]
	check.Equal(t, "the schedule", []any{status.Run, status.Games, status.NextRun.IsZero()}, []any{2, int64(4), true})
	check.Contains(t, s.Get("/tournaments/t/config.yaml"), "seed: 1\n", "level: 1", "time_zone: Asia/Tokyo")
}

func TestStoredFormat(t *testing.T) {
	harness.Parallel(t)
	for format, runs := range storedRuns {
		old, fresh := withStore(storedDir(t), format), storedDir(t)
		old.Run(0, "verify")
		for _, run := range runs {
			p, storedReport, stored := old.Play(harness.SetFlags(run)...)
			p.StderrHas(": nothing to play, ")
			// A stored run keeps the default openings of the release that made it.
			_, r, games := fresh.Play(harness.SetFlags(strings.Replace(run, "=default", "=default openings.random=8", 1))...)
			check.Equal(t, "games", stored, games)
			check.Equal(t, "report", storedReport, r)
			if !strings.Contains(run, "format=") {
				_, _, more := old.Play(harness.SetFlags(run + " games=8")...)
				check.Equal(t, "the first of more games", more[:6], stored)
			}
		}
	}
}

// Beside its storedRuns, of which "repaired" had lost its tail, testdata/format4.zip has a deleted tournament, an open room,
// and "voided", in which search forfeited four games that were then voided. testdata/backup4.zip is its backup.
func TestAStoreAndABackupOfFormat4(t *testing.T) {
	harness.Parallel(t)
	stored, restored := withStore(storedDir(t), "format4"), storedDir(t)
	backup, err := filepath.Abs("testdata/backup4.zip")
	check.NoError(t, err)
	restored.Run(0, "restore", backup)
	restored.Run(0, "verify")
	clusters := []*harness.Cluster{harness.NewCluster(stored), harness.NewCluster(restored)}
	var exports [2][]harness.Game
	for i, c := range clusters {
		listed := map[string]string{}
		for _, p := range c.Status().Tournaments {
			listed[p.Name] = fmt.Sprint(p.State, " ", p.Games)
			c.Admin("export", p.Name, "--out", p.Name+".jsonl")
			exports[i] = append(exports[i], c.Games(p.Name+".jsonl")...)
		}
		check.Equal(t, "the tournaments", listed, map[string]string{"repaired": "finished 6", "shared": "finished 6", "walks": "finished 6", "voided": "running 2"})
		check.Contains(t, c.Coordinator.Dashboard().Get("/tournaments/walks/config.yaml"), "shared_openings: true")
	}
	check.Equal(t, "the number of games", len(exports[0]), 20)
	check.Equal(t, "the restored games", exports[1], exports[0])
	check.Contains(t, clusters[0].Coordinator.Dashboard().Get("/rooms"), "Ann’s room")
}

// testdata/search1.zip has runs of version 1 of search: this config, and "cut", which was interrupted.
func TestRunsOfAnEarlierBuiltinStayApart(t *testing.T) {
	harness.Parallel(t)
	d := withStore(harness.DirWithConfig(t, "name: t\ngames: 6\nopenings: {random: 8}\nengines: [{builtin: search, limit: {depth: 2}}, {builtin: greedy}]\n"), "search1")
	p, r, fresh := d.Play()
	p.StderrHas("t@2: 6 games to play")
	check.Equal(t, "the run", r.Run, 2)
	d.Run(0, "export", "t@1", "--out", "old.jsonl")
	var margins []int
	for i, g := range d.Games("old.jsonl") {
		margins = append(margins, g.Margin)
		if g.ID == fresh[i].ID {
			t.Errorf("both versions have a game %s", g.ID)
		}
	}
	check.Equal(t, "the stored margins", margins, []int{56, -42, 50, -52, 30, -44})

	c := harness.NewCluster(d)
	c.StartWorker("w")
	c.AwaitStatus("needs version 1 of the built-in search; run the same Outflank everywhere, and submit the config again")
	_, r, _ = d.Finish(c.SubmitAndWait("--set", "name=cut"))
	check.Equal(t, "the run that follows it", r.Run, 2)
	check.Equal(t, "the interrupted run's games", c.StartAs("admin", "status", "cut@1", "--json").Wait(0).Report().Games, 2)
}

func TestAGameWithFieldsOfALaterReleaseCounts(t *testing.T) {
	harness.Parallel(t)
	c, ctx := harness.NewCluster(harness.DirWithConfig(t, harness.FakeWorkerMatch)), t.Context()
	c.Admin("submit", "t.yaml")
	w := c.NewFakeWorker(ctx, "later", 1)
	jobs := w.Conn.Puller()
	var job wire.Job
	check.Eventually(t, "there is a job", func() bool {
		check.NoError(t, w.SendHeartbeat(ctx))
		_, job = w.PullJob(ctx, jobs)
		return len(job.Spans) > 0
	})
	// A false result makes the encoder end the last game with an extension, which is then replaced.
	pair := w.Pair(job.Spans[0].Key, job.Spans[0].From)
	truth := referee.ResultOf(pair.Games[1].Margin)
	pair.Games[1].Result = truth%referee.BlackWon + 1
	result := w.Result(job.ID, pair)
	w.SendResult(ctx, paircodec.AppendField(append(result[:len(result)-2], byte(truth)), []byte("\x07\x05hello")))
	check.Eventually(t, "the pair counts", func() bool { return c.Played("t") == 2 })
	c.Admin("export", "t", "--out", "games.jsonl")
	check.Equal(t, "its margin in the store", c.Games("games.jsonl")[1].Margin, pair.Games[1].Margin)
}
