package deploy

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// playAndCompare gives a tournament to a command that takes the arguments of "outflank run", and expects
// the games that the checkout's binary plays.
func playAndCompare(d *harness.Dir, program string, args ...string) {
	d.Helper()
	_, _, want := harness.DirWithConfig(d, harness.ThreeEngines).Play()
	d.Write("t.yaml", harness.ThreeEngines)
	_, _, games := d.Finish(d.Command(program, append(args, "t.yaml", "--json", "--out", "games.jsonl")...).Start())
	check.Equal(d, "games", games, want)
}

// runBuild is runTool without a deadline, because a cold build can outlast check.Timeout.
func runBuild(d *harness.Dir, program string, args ...string) {
	d.Helper()
	p := d.Command(program, args...).Start()
	<-p.Exited
	p.Wait(0)
}

func TestTheBinaryOfAnArchiveRunsATournament(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := newDeployDir(t)
	runBuild(d, inRepo(t, "deploy/release.sh"), "v1.2.3", "new dist", runtime.GOOS+"/"+runtime.GOARCH)
	name := fmt.Sprintf("outflank_v1.2.3_%s_%s", runtime.GOOS, runtime.GOARCH)
	archive := "new dist/" + name + ".tar.gz"
	check.Equal(t, "checksums", d.Read("new dist/SHA256SUMS"), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(d.Read(archive))), name))

	runTool(d, "tar", "-xzf", archive)
	binary := d.Path(name + "/outflank")
	check.Equal(t, "the version", runTool(d, binary, "--version"), "outflank v1.2.3\n")
	check.Equal(t, "the licence", d.Read(name+"/LICENSE"), readRepo(t, "LICENSE"))
	runTool(d, binary, "validate", name+"/configs/quickstart.yaml")
	playAndCompare(d, binary, "run")
}

func TestTheReleaseScriptRefusesBadArguments(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := newDeployDir(t)
	d.Write("old/SHA256SUMS", "")
	for want, args := range map[string][]string{
		"usage:":           {"v1.2.3"},
		"like v1.2.3":      {"1.2", "dist"},
		"like linux/arm64": {"v1.2.3", "dist", "linux/amd64", "macos"},
		"old is not empty": {"v1.2.3", "old"},
	} {
		d.Command(inRepo(t, "deploy/release.sh"), args...).Start().Wait(2).StderrHas(want)
	}
	check.Equal(t, "a directory was made", d.Exists("dist"), false)
}

func TestTheBinaryFromAGitURLRunsATournament(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	const module = "github.com/outflank-reversi/outflank"
	git, d := testenv.Program(t, "git", "git"), newDeployDir(t)
	downloads := filepath.Join(strings.TrimSpace(runTool(d, "go", "env", "GOMODCACHE")), "cache", "download")
	// Git takes the module's URL for a local copy, and may use no other protocol.
	d.Write("gitconfig", fmt.Sprintf("[user]\nname = test\nemail = test@example.org\n[url %q]\ninsteadOf = https://%s\n", "file://"+d.Path("origin"), module))
	d.Env = append(d.Env, "GIT_CONFIG_GLOBAL="+d.Path("gitconfig"), "GIT_ALLOW_PROTOCOL=file")
	runTool(d, git, "init", "--bare", "origin")
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--message", "Copy"}, {"tag", "v0.4.5"}} {
		runTool(d, git, append([]string{"--git-dir", "origin", "--work-tree", testenv.Root(t)}, args...)...)
	}

	// A module cache of its own keeps the made-up version out of the user's.
	// The build flags are the release's, whose compiled packages it can reuse.
	d.Env = append(d.Env, "GOMODCACHE="+d.Path("modules"), "GOPROXY=file://"+downloads, "GONOPROXY="+module, "GOSUMDB=off",
		"GOBIN="+d.Path("bin"), "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0")
	runBuild(d, "go", "install", module+"@v0.4.5")
	check.NoError(t, os.RemoveAll(d.Path("modules")))
	check.Equal(t, "the version", runTool(d, d.Path("bin/outflank"), "--version"), "outflank v0.4.5\n")
	playAndCompare(d, d.Path("bin/outflank"), "run")
}
