package config

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/testrepo"
)

const (
	workingTree = "{build: make, command: ./engine}"
	mainBranch  = "{git: main, build: make, command: ./engine}"
)

func newRepo(t *testing.T) testrepo.Repo {
	t.Helper()
	testenv.Unix(t)
	return testrepo.New(t, t.TempDir())
}

// loadIn reads a config in dir that has the entries and then a built-in.
func loadIn(t *testing.T, dir string, entries ...string) (*Config, error) {
	t.Helper()
	path := filepath.Join(dir, "match.yaml")
	check.NoError(t, os.WriteFile(path, []byte("engines:\n  - "+strings.Join(append(entries, "builtin: greedy"), "\n  - ")+"\n"), 0o644))
	defer os.Remove(path)
	return Load(path, nil, nil)
}

func validIn(t *testing.T, dir string, entries ...string) *Config {
	t.Helper()
	c, err := loadIn(t, dir, entries...)
	check.NoError(t, err)
	check.NoError(t, c.Spec.Check())
	return c
}

// listing has path=content for each file of an engine, with * after an executable's path, and the size of a long content.
func listing(t *testing.T, c *Config, engine int) string {
	t.Helper()
	var files []string
	for _, f := range c.Bundles[c.Spec.Engines[engine].Files] {
		r, err := c.Open(f.Hash)
		check.NoError(t, err)
		data, err := io.ReadAll(r)
		check.NoError(t, err)
		check.NoError(t, r.Close())
		check.Equal(t, f.Path+"'s hash and size", fmt.Sprint(bundle.Hash(data), len(data)), fmt.Sprint(f.Hash, f.Size))
		if len(data) > 20 {
			data = fmt.Append(nil, len(data), " bytes")
		}
		if f.Run {
			f.Path += "*"
		}
		if filepath.Base(f.Path) != ".gitmodules" && f.Path != ".gitattributes" && f.Path != ".gitignore" {
			files = append(files, f.Path+"="+string(data))
		}
	}
	return strings.Join(files, " ")
}

func sourceIn(t *testing.T, dir, entry string) string {
	t.Helper()
	return listing(t, validIn(t, dir, entry), 0)
}

func TestACleanWorkingTreeIsItsCommit(t *testing.T) {
	t.Parallel()
	repo := newRepo(t)
	hash := repo.Commit("Start", ".gitattributes", "*.c text eol=crlf\ntest/ export-ignore\nnet.bin filter=upper\n", ".gitignore", "*.tmp\n",
		"main.c", "a\n", ".flags", "-O2", "test/t", "", "gen.sh", "#!", "net.bin", "net", "big", strings.Repeat("x", 3<<20),
		"alias", "-> gen.sh", "lib/tests", "-> ../test", "lib/loop", "-> ..", "away", "-> /etc", "broken", "-> nothing")
	repo.Git("config", "filter.upper.smudge", "tr a-z A-Z")
	repo.Git("config", "filter.upper.clean", "tr A-Z a-z")
	check.NoError(t, os.Remove(repo.Path("main.c")))
	repo.Git("checkout", "main.c") // now with its other line end
	repo.Write("a.tmp", "ignored", "main.o", "", "engine", "\x7fELF\x00", "outflank-data/x", "", "store/lock", "", "store/format", "",
		"out/CMakeCache.txt", "", "run.log", "", "long.yaml", "limit: {depth: 9}\n", "games.jsonl", `{"id":"0123456789abcdef-0a","pair":`)
	repo.Git("worktree", "add", "inner")

	tree, commit := validIn(t, repo.Dir, workingTree), validIn(t, repo.Dir, mainBranch)
	check.Equal(t, "the files", listing(t, commit, 0), ".flags=-O2 alias*=#! big=3145728 bytes gen.sh*=#! lib/tests/t= main.c=a\n net.bin=NET test/t=")
	check.Equal(t, "the working tree's files", listing(t, tree, 0), listing(t, commit, 0))
	check.Contains(t, commit.Warnings.Error(), `left out: "away", "broken", "lib/loop"`)
	a, b := tree.Spec.Engines[0], commit.Spec.Engines[0]
	check.Equal(t, "the identity", a.Identity(), b.Identity())
	check.Equal(t, "the commit", *a.Commit, spec.Commit{Hash: hash, Subject: "Start", Date: b.Commit.Date, OnMain: true})
	if !b.BuildKnown() || b.Build.Hash != "" || !b.NeedsTrust() {
		t.Errorf("got %+v", b)
	}
	check.Equal(t, "from another worktree", validIn(t, repo.Path("inner"), workingTree).Spec.Engines[0].Identity(), a.Identity())
}

// snapshot describes every file below dir, those of git too.
func snapshot(t *testing.T, dir string) (text string) {
	check.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			text += fmt.Sprintln(path, info.Size(), info.ModTime())
		}
		return err
	}))
	return text
}

func TestAWorkingTreeHasItsChangesAndIsNotTouched(t *testing.T) {
	t.Parallel()
	repo := newRepo(t)
	repo.Commit("Start", "edited", "1", "staged", "1", "deleted", "1", "assumed", "1", "touched", "1")
	repo.Git("update-index", "--assume-unchanged", "assumed")
	repo.Write("edited", "22", "staged", "22", "assumed", "22", "new file", "22", "-flag", "#!")
	repo.Git("add", "staged")
	check.NoError(t, os.Remove(repo.Path("deleted")))
	check.NoError(t, os.Chtimes(repo.Path("touched"), time.Time{}, time.Unix(1e9, 0))) // git status would refresh the index
	before := snapshot(t, repo.Dir)

	c := validIn(t, repo.Dir, workingTree, mainBranch)
	check.Equal(t, "the working tree", listing(t, c, 0), "-flag*=#! assumed=22 edited=22 new file=22 staged=22 touched=1")
	check.Equal(t, "the commit", listing(t, c, 1), "assumed=1 deleted=1 edited=1 staged=1 touched=1")
	check.Equal(t, "modified", []bool{c.Spec.Engines[0].Commit.Modified, c.Spec.Engines[1].Commit.Modified}, []bool{true, false})
	check.Equal(t, "the repository", snapshot(t, repo.Dir), before)
}

func TestSubmodulesAreAtTheirRecordedRevisions(t *testing.T) {
	t.Parallel()
	inner, lib, repo := newRepo(t), newRepo(t), newRepo(t)
	inner.Commit("inner", "i", "1")
	lib.Git("submodule", "add", inner.Dir, "inner")
	lib.Commit("lib", "l", "1")
	repo.Git("submodule", "add", "--name", "the.lib", lib.Dir, "lib")
	repo.Git("submodule", "update", "--init", "--recursive")
	first := repo.Commit("Start", "m", "1")
	checkout := testrepo.Repo{TB: t, Dir: repo.Path("lib")}
	checkout.Commit("later", "l", "2")
	checkout.Write("inner/i", "3")
	const recorded = "lib/inner/i=1 lib/l=1 m=1"
	check.Equal(t, "the commit", sourceIn(t, repo.Dir, mainBranch), recorded)
	check.Equal(t, "the working tree", sourceIn(t, repo.Dir, workingTree), "lib/inner/i=3 lib/l=2 m=1")

	other := t.TempDir()
	repo.Git("worktree", "add", other)
	check.Equal(t, "a worktree that lacks it", sourceIn(t, other, workingTree), recorded)

	clone := t.TempDir()
	repo.Git("clone", ".", clone)
	for _, entry := range []string{workingTree, mainBranch} {
		_, err := loadIn(t, clone, entry)
		check.Contains(t, fmt.Sprint(err), `the submodule "lib" was never fetched`, "git submodule update")
	}
	check.Equal(t, "without it", sourceIn(t, clone, "{git: main, build: make, command: ./engine, files: ['!lib']}"), "m=1")

	repo.Git("rm", "--force", "lib")
	repo.Commit("Drop it")
	check.Equal(t, "after its removal", sourceIn(t, repo.Dir, "{git: "+first+", build: make, command: ./engine}"), recorded)
}

func TestAPointerOfLFSStandsForItsFile(t *testing.T) {
	t.Parallel()
	repo, hash := newRepo(t), bundle.Hash([]byte("weights"))
	repo.Commit("Start", "net", "version https://git-lfs.github.com/spec/v1\noid sha256:"+hash+"\nsize 7\n")
	_, err := loadIn(t, repo.Dir, mainBranch)
	check.Contains(t, fmt.Sprint(err), `"net" is in Git LFS`, "git lfs fetch")
	repo.Write(filepath.Join(".git/lfs/objects", hash[:2], hash[2:4], hash), "weights")
	check.Equal(t, "the files", sourceIn(t, repo.Dir, mainBranch), "net=weights")
}

func TestDirAndFilesChooseTheSource(t *testing.T) {
	t.Parallel()
	repo := newRepo(t)
	repo.Commit("Start", ".gitignore", "*.dat\nvendor\n", "Makefile", "m", "src/a.c", "a", "src/b.h", "b", "src/top", "-> ../Makefile", "old/o", "o")
	repo.Git("rm", "-r", "old")
	repo.Commit("More", "docs/d", "d")
	repo.Write("eval.dat", "e", "loose", "l", "vendor/v", "v", "vendor/.hidden", "", "vendor/v.o", "")
	repo.Git("clone", "--bare", ".", "vendor/.bare")
	for keys, want := range map[string]string{
		"git: main, dir: src":                               "a.c=a b.h=b top=m",
		"git: main~1, dir: old":                             "o=o",
		"git: main~1, dir: vendor/.bare":                    "Makefile=m old/o=o src/a.c=a src/b.h=b src/top=m",
		"dir: vendor":                                       "v=v",
		"git: main, files: [docs/d]":                        "Makefile=m docs/d=d src/a.c=a src/b.h=b src/top=m",
		"git: main, files: ['!./docs/', '!src/*.h']":        "Makefile=m src/a.c=a src/top=m",
		"git: main, files: ['!src', src/a.c, '*.dat']":      "Makefile=m docs/d=d eval.dat=e src/a.c=a",
		"git: main~1, files: ['!src', docs]":                "Makefile=m old/o=o",
		"git: main, files: ['!src', vendor, '!vendor/*.o']": "Makefile=m docs/d=d vendor/v=v",
		"dir: vendor, files: ['!v', v.o]":                   "v.o=",
		"git: main, files: [eval.dat]":                      "Makefile=m docs/d=d eval.dat=e src/a.c=a src/b.h=b src/top=m",
		"files: [loose]":                                    "Makefile=m docs/d=d loose=l src/a.c=a src/b.h=b src/top=m",
	} {
		check.Equal(t, keys, sourceIn(t, repo.Dir, "{build: make, command: ./engine, "+keys+"}"), want)
	}
	listed := validIn(t, repo.Dir, "{build: make, command: ./engine, files: [Makefile, src]}")
	check.Contains(t, listed.Warnings.Error(), `source, which has "src" already`)
	for keys, want := range map[string]string{
		"git: main":                                    "has no ./engine; if it has to be built",
		"git: mian, build: make":                       `match.yaml:2:30: the repository`,
		"git: -x, build: make":                         "cannot name a commit",
		"git: main, build: make, dir: old":             "has no files in",
		"git: main, build: make, dir: /":               "is not in a git repository",
		"build: make, dir: nowhere":                    "does not exist",
		"build: make, dir: vendor/.bare":               "without a working tree",
		"build: make, files: []":                       "cannot be empty",
		"build: make, files: [nothing]":                "does not exist",
		"build: make, files: [!docs ]":                 "needs quotes",
		"build: make, files: [../up]":                  "leads out",
		"build: ' '":                                   "build is empty",
		"build: make, bench: {command: ./engine}":      "bench needs the output",
		"build: make, bench: {output: 1}":              "bench needs a command",
		"build: make, bench: ./engine bench":           benchExample,
		"build: make, bench: {command: x, output: ''}": "bench.output",
	} {
		_, err := loadIn(t, repo.Dir, "{command: ./engine, "+keys+"}")
		check.Contains(t, keys+": "+fmt.Sprint(err), want)
	}
}

func TestAPlainFolderAndARepositoryWithoutCommits(t *testing.T) {
	t.Parallel()
	for _, folder := range []testrepo.Repo{{TB: t, Dir: t.TempDir()}, newRepo(t)} {
		folder.Write("a.c", "a", "a.o", "", "engine", "\x00", "outflank-data/x", "", "other.yaml", "engines: [{builtin: greedy}]")
		c := validIn(t, folder.Dir, workingTree)
		check.Equal(t, "the files", listing(t, c, 0), "a.c=a")
		check.Equal(t, "the commit", c.Spec.Engines[0].Commit, nil)
	}
}

func engineNames(c *Config) (names []string) {
	for _, e := range c.Spec.Engines {
		names = append(names, e.Name)
	}
	return names
}

func TestCommitsAreNamedApartAndKeepTheirGames(t *testing.T) {
	t.Parallel()
	repo := newRepo(t)
	first := repo.Commit("Start", "bot.py", "1", "t.yaml", "games: 2\n"+two)
	before := validIn(t, repo.Dir, "{python: bot.py, git: main}").Spec.Engines[0]
	repo.Commit("Play more", "t.yaml", "games: 4\n"+two)
	after := validIn(t, repo.Dir, "{python: bot.py, git: main}").Spec.Engines[0]
	check.Equal(t, "the identity after the branch moved", after.Identity(), before.Identity())
	check.Equal(t, "the subject", after.Commit.Subject, "Play more")

	c := validIn(t, repo.Dir, workingTree, mainBranch, "{git: "+first+", build: make, command: ./engine}")
	check.Equal(t, "the names", engineNames(c), []string{"engine", "engine-main", "engine-" + first[:7], "greedy"})

	repo.Write("t.yaml", "engines: ["+workingTree+", "+mainBranch+"]")
	c, err := Load(repo.Path("t.yaml"), nil, nil)
	check.NoError(t, err)
	check.Contains(t, c.Warnings.Error(), `"engine" and "engine-main" have the same source`)
	repo.Write("bot.py", "2")
	c, err = Load(repo.Path("t.yaml"), nil, nil)
	check.NoError(t, err)
	check.Equal(t, "warnings after a change", len(c.Warnings), 0)
}

func TestADescribedCommitLoadsAgain(t *testing.T) {
	t.Parallel()
	repo := newRepo(t)
	hash := repo.Commit("Fix: #1 'quoted'", "a", "1")
	c := validIn(t, repo.Dir, "{git: main, build: 'make -j && strip engine', command: ./engine, bench: {command: [./engine, bench], output: 123}}")
	text, err := Describe(&c.Spec)
	check.NoError(t, err)
	check.Contains(t, string(text), "git: "+hash+" # main: Fix: #1 'quoted'", "build: make -j && strip engine")
	repo.Write("again.yaml", string(text))
	again, err := Load(repo.Path("again.yaml"), nil, nil)
	check.NoError(t, err)
	again.Spec.Engines[0].Commit.Ref = "main"
	check.Equal(t, "the engines", again.Spec.Engines, c.Spec.Engines)
}

func TestOnlyAnAuthorsConfigHasSources(t *testing.T) {
	for _, key := range []string{"git: main", "build: make"} {
		text := "engines: [{command: x, " + key + "}, {command: y}]"
		_, err := LoadPasted(strings.NewReader(text))
		check.Contains(t, fmt.Sprint(err), "needs files, which do not come with a pasted config")
		path := filepath.Join(t.TempDir(), "engines.yaml")
		check.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		_, _, err = LoadRoster(path)
		check.Contains(t, fmt.Sprint(err), "a worker's own engine has no "+strings.Split(key, ":")[0])
	}
}

func TestDeviceIsAPlaceholderUnlessItIsAParam(t *testing.T) {
	e := valid(t, two+"  - {command: 'x --gpu {device}', env: {GPU: '{device}'}}").Spec.Engines[2]
	check.Equal(t, "left to the worker", e.Values(0).ExpandAll(e.Command), []string{"x", "--gpu", "{device}"})
	e = valid(t, two+"  - {command: 'x --gpu {device}', params: {device: cpu}}").Spec.Engines[2]
	check.Equal(t, "with a param", e.Values(0).ExpandAll(e.Command), []string{"x", "--gpu", "cpu"})
}

func TestCheckpointsShareTheProgramBesideTheConfig(t *testing.T) {
	t.Parallel()
	repo, elsewhere := newRepo(t), testrepo.Repo{TB: t, Dir: t.TempDir()}
	repo.Commit("Start", "engine", "#!", "play.py", "p")
	repo.Write("nets/step-1.bin", "1", "nets/step-2.bin", "2", "own/step-1.bin", "1", "own/engine", "#!own", "runs/a/net", "a", "runs/b/net", "b")
	elsewhere.Write("step-3.bin", "3")
	repo.Write("linked", "-> "+elsewhere.Dir, ".git/info/exclude", "own\nlinked\nruns\n")
	const command = ", command: './engine --net {file}'}"
	for entry, want := range map[string]string{
		"{glob: nets/step-*.bin" + command:                         "./nets/step-1.bin: engine*=#! nets/step-1.bin=1",
		"{glob: nets/step-*.bin, files: [play.py]" + command:       "./nets/step-1.bin: engine*=#! nets/step-1.bin=1 play.py=p",
		"{glob: nets/*.bin, command: 'python3 -u play.py {file}'}": "./nets/step-1.bin: nets/step-1.bin=1 play.py=p",
		"{glob: nets/*.bin, python: play.py, env: {N: '{file}'}}":  "./nets/step-1.bin: nets/step-1.bin=1 play.py=p",
		"{glob: runs/*/net" + command:                              "./runs/a/net: engine*=#! runs/a/net=a",
		"{glob: linked/step-*.bin" + command:                       "./linked/step-3.bin: engine*=#! linked/step-3.bin=3",
		"{glob: " + elsewhere.Path("*.bin") + command:              "./outflank-match/step-3.bin: engine*=#! outflank-match/step-3.bin=3",
		"{glob: nets/step-*.bin, build: make" + command:            "./nets/step-1.bin: engine*=#! nets/step-1.bin=1 play.py=p",
		"{glob: nets/step-*.bin, git: main" + command:              "./nets/step-1.bin: engine*=#! nets/step-1.bin=1 play.py=p",
		// A program beside the match comes first, and no bot is played by another's program.
		"{glob: own/step-*.bin" + command:       "./step-1.bin: engine*=#!own step-1.bin=1",
		"{glob: runs/*/net, command: ./engine}": "./net: ",
	} {
		c, err := loadIn(t, repo.Dir, entry)
		check.NoError(t, err)
		check.Equal(t, entry, c.Spec.Engines[0].Params["file"]+": "+listing(t, c, 0), want)
	}
}

func TestEachFolderOfAGlobIsASource(t *testing.T) {
	t.Parallel()
	class := testrepo.Repo{TB: t, Dir: t.TempDir()}
	ann := testrepo.New(t, class.Path("bots/ann"))
	ann.Commit("Ann's", "Makefile", "a")
	class.Write("bots/bob/Makefile", "b")
	c := validIn(t, class.Dir, "{glob: bots/*/Makefile, build: make, command: ./bot}")
	check.Equal(t, "the files", listing(t, c, 0)+" "+listing(t, c, 1), "Makefile=a Makefile=b")
	check.Equal(t, "the commit of a folder that git was not asked about", c.Spec.Engines[0].Commit, nil)
	c = validIn(t, class.Dir, "{glob: bots/*/Makefile, git: main, build: make, command: ./bot}")
	check.Equal(t, "Ann's files", listing(t, c, 0), "Makefile=a")
	check.Contains(t, c.Spec.Engines[1].Unfit, "is not in a git repository")
}
