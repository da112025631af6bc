package chaos

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

const (
	dataDir  = "outflank-data"
	logBlock = dataDir + "/jetstream/$G/streams/OUTFLANK_LOG/msgs/1.blk"
)

// storedConfigs are played in this order. The first has a snapshot, because it is played in two runs.
var storedConfigs = []struct{ name, text string }{
	{"league", "games: 120\nopenings: {file: book.txt}\n" + harness.InstantGames},
	{"swiss", "format: swiss\nrounds: 2\ngames: 8\nengines: [{builtin: random}, {builtin: greedy}, {builtin: positional}, {name: r, builtin: random}]\n"},
	{"bot", botWithFiles},
	{"test", "format: match\ngames: 200\nsprt: {bounds: [0, 100]}\nengines: [{builtin: positional}, {builtin: random}]\n"},
}

// soundStore is a directory's files, and the answers that its store gives.
type soundStore struct {
	files map[string]string
	games map[string][]harness.Game
	// roomGames is the export of the games of rooms.
	roomGames string
	// openRoom is in the middle of a game, which has openMoves.
	openRoom, openMoves string
}

func readFiles(d *harness.Dir, dir string) map[string]string {
	files := map[string]string{}
	check.NoError(d, fs.WalkDir(os.DirFS(d.Root), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = d.Read(name)
		}
		return err
	}))
	return files
}

const botWithFiles = "games: 2\nengines: [{name: bot, protocol: gtp, command: sh bot.sh, dir: bot, files: [bot.sh, weights]}, {builtin: greedy}]\n"

// writeBot writes that engine, which starts only if its file of weights is whole.
func writeBot(d *harness.Dir, version string) {
	weights := strings.Repeat(version, 30_000)
	d.Write("bot/weights", weights)
	d.Write("bot/bot.sh", fmt.Sprintf("[ \"$(cat weights | wc -c)\" -eq %d ] && [ -z \"$(sed 's/%s//g' weights)\" ] && exec '%s'\n", len(weights), version, programs.Bot(d)))
}

// playInARoom opens a room, and leaves it in the middle of a game.
func playInARoom(web harness.Dashboard) (room, moves string) {
	room = web.OpenRoom(harness.AsGuest("a"), "")
	a, b := web.JoinRoom(room, harness.AsGuest("a")), web.JoinRoom(room, harness.AsGuest("b"))
	a.Send(`{"type": "launch"}`)
	harness.PlayUpTo(3, a, b)
	return room, a.Table.Moves
}

func newSoundStore(t *testing.T) *soundStore {
	testenv.Unix(t)
	d, s := harness.NewDir(t), &soundStore{games: map[string][]harness.Game{}}
	d.Write("book.txt", "f5d6\nf5f6\nf5f4\n")
	writeBot(d, "first")
	for _, config := range storedConfigs {
		d.Write(config.name+".yaml", config.text)
	}
	d.Run(0, "run", "league.yaml", "--set", "games=60")
	d.Run(0, "run", "test.yaml", "--set", "name=deleted")
	for _, config := range storedConfigs {
		d.Run(0, "run", config.name+".yaml", "--out", "games.jsonl")
		s.games[config.name] = d.Games("games.jsonl")
	}
	c := harness.NewCluster(d)
	web := c.Coordinator.Dashboard()
	ann, bob := web.SignUp("Ann"), web.SignUp("Bob")
	room := web.OpenRoom("{}", ann)
	players := []*harness.RoomClient{web.JoinRoom(room, harness.AsMember(ann)), web.JoinRoom(room, harness.AsMember(bob))}
	players[0].Send(`{"type": "launch"}`)
	harness.PlayUpTo(4, players...)
	players[0].Send(`{"type": "resign"}`)
	check.Eventually(t, "the game is stored", func() bool { return web.Get("/ladder/export") != "" })
	s.openRoom, s.openMoves = playInARoom(web)
	c.Admin("delete", "deleted", "--yes")
	<-c.Coordinator.Signal(syscall.SIGTERM).Exited
	s.roomGames = d.Run(0, "export", "--room-games", "--out", "-").Stdout.String()
	d.Run(0, "verify")
	s.files = readFiles(d, ".")
	check.Equal(t, "a hundred seeds reach every file", 2*len(storeFiles(s.files)) <= 100, true)
	return s
}

// storeFiles lists the files of the data directory that have anything to lose.
func storeFiles(files map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !strings.HasPrefix(name, dataDir) || files[name] == "" })
}

// damage changes one file of the store, and says how. Even seeds strike the log, and odd ones each file in turn.
func damage(seed int, files map[string]string) (file, how string) {
	rng := rand.New(rand.NewPCG(uint64(seed), 2))
	names := storeFiles(files)
	file = []string{logBlock, names[seed/2%len(names)]}[seed%2]
	data, at := []byte(files[file]), rng.IntN(len(files[file]))
	switch rng.IntN(7) {
	case 0, 1, 2:
		data[at] ^= 1 << rng.IntN(8)
		files[file], how = string(data), fmt.Sprint("a bit flipped at ", at)
	case 3, 4:
		clear(data[at&^511 : min(len(data), at&^511+512)])
		files[file], how = string(data), fmt.Sprint("the sector zeroed at ", at)
	case 5:
		files[file], how = string(data[:at]), fmt.Sprint("cut at ", at)
	default:
		delete(files, file)
		how = "deleted"
	}
	if rng.IntN(2) == 0 {
		maps.DeleteFunc(files, func(name, _ string) bool { return path.Base(name) == "index.db" })
		how += ", without indexes"
	}
	return file, how
}

// namesDamage runs a command, which must either succeed, or fail and say what is damaged.
func namesDamage(d *harness.Dir, what string, args ...string) (*harness.Process, bool) {
	d.Helper()
	p := d.Start(args...)
	<-p.Exited
	if p.Cmd.ProcessState.Success() {
		return p, false
	}
	return p.Wait(1).StderrHas(what + " is damaged"), true
}

func TestDamagedDisk(t *testing.T) {
	t.Parallel()
	sound, first := newSoundStore(t), setting(t, "OUTFLANK_TEST_SEED", 0)
	for i := range setting(t, "OUTFLANK_TEST_DAMAGES", 4) {
		t.Run(fmt.Sprint("seed ", first+i), func(t *testing.T) {
			harness.Parallel(t)
			sound.damageAndRepair(harness.NewDir(t), first+i)
		})
	}
}

func (s *soundStore) damageAndRepair(d *harness.Dir, seed int) {
	files := maps.Clone(s.files)
	file, how := damage(seed, files)
	for name, content := range files {
		d.Write(name, content)
	}
	if file == dataDir+"/format" {
		p := d.Start("verify")
		<-p.Exited
		if !p.Cmd.ProcessState.Success() { // it has become a later format
			p.StderrHas("is damaged; delete that file")
			check.NoError(d, os.Remove(d.Path(file)))
		}
	}
	before := readFiles(d, dataDir)
	verify, found := namesDamage(d, "the store", "verify")
	d.Logf("%s: %s\n%s", file, how, verify.Stdout.String())
	check.Equal(d, "verify changed nothing", maps.Equal(readFiles(d, dataDir), before), true)

	list := d.Run(0, "status").Stdout.String()
	check.Equal(d, "the deleted tournament is listed", strings.Contains(list, "deleted"), false)
	damaged := map[string]bool{}
	for name, want := range s.games {
		what := fmt.Sprintf("tournament %q", name)
		status, named := namesDamage(d, what, "status", name, "--json")
		_, damaged[name] = namesDamage(d, what, "export", name, "--out", "games.jsonl")
		verdicts := []bool{named, strings.Contains(list, what+" is damaged"), strings.Contains(verify.Stdout.String(), what+" is damaged")}
		check.Equal(d, "status, its list and verify find damage to "+name, verdicts, slices.Repeat([]bool{damaged[name]}, 3))
		if !named {
			check.Equal(d, "the games of "+name, d.Games("games.jsonl"), want)
			d.CheckReport(status.Report(), want)
		}
	}
	rooms, clubDamaged := namesDamage(d, "members and the ladder", "export", "--room-games", "--out", "-")
	if !clubDamaged {
		check.Equal(d, "the games of rooms", rooms.Stdout.String(), s.roomGames)
	}
	_, refused := namesDamage(d, "the store", "backup", "b.zip")
	check.Equal(d, "the backup is refused", []bool{refused, !d.Exists("b.zip")}, []bool{found, found})

	d.Run(0, "repair", "--yes")
	d.Run(0, "verify")
	if found && strings.Contains(verify.Stdout.String(), "unreadable, from offset") {
		kept := slices.Collect(maps.Values(readFiles(d, dataDir+"/set-aside")))
		check.Equal(d, "the damaged file is kept", slices.Contains(kept, files[file]), true)
	}
	for name, want := range s.games {
		p, _, games := d.Finish(d.Start("run", name+".yaml", "--json", "--out", "games.jsonl"))
		check.Equal(d, "the games of "+name+" after the repair", games, want)
		if !damaged[name] {
			p.StderrHas("nothing to play")
		}
	}
	d.Run(0, "export", "--room-games", "--out", "-")
	d.Run(0, "backup", "b.zip")
	s.checkFilesAndRooms(d, file, verify.Stdout.String())
}

// checkFilesAndRooms uses what the same configs did not need again: the engine's files, and the open room.
func (s *soundStore) checkFilesAndRooms(d *harness.Dir, file, findings string) {
	_, r, _ := d.Finish(d.Start("run", "bot.yaml", "--set", "games=4", "--json", "--out", "games.jsonl"))
	check.Equal(d, "the forfeits of more games", harness.Forfeits(r), map[string]int64{"bot": 0, "greedy": 0})

	if role, isToken := strings.CutSuffix(path.Base(file), ".token"); isToken {
		d.Run(0, "token", role)
	}
	c := harness.NewCluster(d)
	check.Equal(d, "the metric", c.Coordinator.Metric("outflank_store_damaged"), 0)
	if !strings.Contains(findings, fmt.Sprintf("room %q is damaged", s.openRoom)) {
		check.Equal(d, "the open room's moves", c.Coordinator.Dashboard().JoinRoom(s.openRoom, harness.AsGuest("a")).Table.Moves, s.openMoves)
	}
}

// NATS's own files cannot show either loss: a room's blocks also go when it closes, and a kill leaves no index.
func TestALostRoomIsNamed(t *testing.T) {
	harness.Parallel(t)
	const blocks = dataDir + "/jetstream/$G/streams/OUTFLANK_ROOMS/msgs/"
	c := harness.NewCluster(harness.NewDir(t))
	web := c.Coordinator.Dashboard()
	room, _ := playInARoom(web)
	<-c.Coordinator.Signal(syscall.SIGTERM).Exited
	whole := c.Read(blocks + "1.blk")

	for fault, block := range map[string]string{"it is lost": "", "its latest state is lost": whole[:len(whole)-1]} {
		d := harness.NewDir(t)
		for name, content := range readFiles(c.Dir, dataDir) {
			if !strings.HasPrefix(name, blocks) {
				d.Write(name, content)
			}
		}
		if block != "" {
			d.Write(blocks+"1.blk", block)
		}
		want := fmt.Sprintf("room %q is damaged: %s", room, fault)
		check.Contains(t, d.Run(1, "verify").Stdout.String(), want)
		damaged := harness.NewCluster(d)
		damaged.Coordinator.StderrHas("a room is damaged", room)
		check.Equal(t, "the metric", damaged.Coordinator.Metric("outflank_store_damaged"), 1)
		damaged.Coordinator.Kill()
		check.Contains(t, d.Run(0, "repair", "--yes").Stdout.String(), want)
		d.Run(0, "verify")
	}
}

func TestACoordinatorServesADamagedStore(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 40\nopenings: {random: 8}\n"+harness.InstantGames)
	d.Play()
	d.Write("later.yaml", "games: 10\nopenings: {file: book.txt}\n"+harness.InstantGames)
	d.Write("book.txt", "f5d6\nf5f6\n")
	d.Run(0, "run", "later.yaml")
	flip := func(file, before string, offset int) {
		data := []byte(d.Read(file))
		data[strings.Index(string(data), before)+offset] ^= 1
		d.Write(file, string(data))
	}
	flip(logBlock, "local", 20)
	flip(dataDir+"/jetstream/$G/streams/OBJ_outflank-files/msgs/1.blk", "$O.outflank-files.C.", 43)

	c := harness.NewCluster(d)
	c.Coordinator.StderrHas("the store is damaged")
	check.Equal(t, "the metrics", []float64{c.Coordinator.Metric("outflank_store_damaged"), c.Coordinator.Metric("outflank_damaged_tournaments")}, []float64{1, 1})
	ready, _ := c.Coordinator.Get("/readyz")
	check.Equal(t, "/readyz", ready, 200)
	web := c.Coordinator.Dashboard()
	check.Contains(t, web.Get("/tournaments"), `tournament \"t\" is damaged`)
	for _, page := range []string{"", "/export"} {
		text, _ := web.Expect(500, "GET", "/api/v1/tournaments/t"+page, "")
		check.Contains(t, text, `tournament \"t\" is damaged`)
	}
	check.Contains(t, c.StartAs("admin", "verify").Wait(1).Stdout.String(), `tournament "t" is damaged`, `tournament "later" needs a book`)
	c.StartAs("admin", "submit", "t.yaml").Wait(1).StderrHas(`tournament "t" is damaged`)
	c.StartAs("admin", "repair", "--yes").Wait(2).StderrHas("stop it first")
	c.StartWorker("one")
	c.Admin("submit", "later.yaml", "--set", "games=20", "--wait") // this stores the book again
	c.Coordinator.Kill()

	d.Run(2, "repair").StderrHas("pass --yes")
	d.Run(0, "repair", "--yes")
	c.StartCoordinator()
	check.Equal(t, "the metric after the repair", c.Coordinator.Metric("outflank_store_damaged"), 0)
}

func TestALostBookIsNamed(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 4\nopenings: {file: book.txt}\n"+harness.InstantGames)
	d.Write("book.txt", "f5d6\nf5f6\n")
	d.Play()
	check.NoError(t, os.RemoveAll(d.Path(dataDir+"/jetstream/$G/streams/OBJ_outflank-files")))
	check.Contains(t, d.Run(1, "verify").Stdout.String(), `tournament "t" needs a book`)
	d.Run(1, "backup", "b.zip").StderrHas(`a file of tournament "t"`)
	d.Run(0, "repair", "--yes")
	d.Run(0, "backup", "b.zip")
	d.Run(0, "restore", "b.zip", "--data", "new")
	d.Run(0, "verify", "--data", "new")
	d.Run(0, "run", "t.yaml").StderrHas("nothing to play")
	check.Contains(t, d.Run(0, "verify").Stdout.String(), "1 stored file")
}
