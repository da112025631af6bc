package system

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// playsLikeTheCheckout gives a tournament to a command that takes the
// arguments of run.
func (d *desk) playsLikeTheCheckout(program string, args ...string) {
	d.Helper()
	_, _, want := deskWith(d, three).play()
	d.write("t.yaml", three)
	_, _, games := d.finish(d.command(program, append(args, "t.yaml", "--json", "--out", "games.jsonl")...).start())
	equal(d, "games", games, want)
}

// build is tool without a deadline, because a cold build can outlast patience.
func (d *desk) build(program string, args ...string) {
	d.Helper()
	p := d.command(program, args...).start()
	<-p.exited
	p.wait(0)
}

func TestTheBinaryOfAnArchiveRunsATournament(t *testing.T) {
	testenv.Unix(t)
	d := deployDesk(t)
	d.build(inRepo(t, "deploy/release.sh"), "v1.2.3", "new dist", runtime.GOOS+"/"+runtime.GOARCH)
	name := fmt.Sprintf("outflank_v1.2.3_%s_%s", runtime.GOOS, runtime.GOARCH)
	archive := "new dist/" + name + ".tar.gz"
	equal(t, "checksums", d.read("new dist/SHA256SUMS"), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(d.read(archive))), name))

	d.tool("tar", "-xzf", archive)
	binary := d.path(name + "/outflank")
	equal(t, "the version", d.tool(binary, "--version"), "outflank v1.2.3\n")
	equal(t, "the licence", d.read(name+"/LICENSE"), readRepo(t, "LICENSE"))
	d.tool(binary, "validate", name+"/configs/quickstart.yaml")
	d.playsLikeTheCheckout(binary, "run")
}

func TestTheReleaseScriptRefusesBadArguments(t *testing.T) {
	testenv.Unix(t)
	d := deployDesk(t)
	d.write("old/SHA256SUMS", "")
	for want, args := range map[string][]string{
		"usage:":           {"v1.2.3"},
		"like v1.2.3":      {"1.2", "dist"},
		"like linux/arm64": {"v1.2.3", "dist", "linux/amd64", "macos"},
		"old is not empty": {"v1.2.3", "old"},
	} {
		d.command(inRepo(t, "deploy/release.sh"), args...).start().wait(2).said(want)
	}
	equal(t, "a directory was made", d.exists("dist"), false)
}

func TestTheBinaryFromAGitURLRunsATournament(t *testing.T) {
	testenv.Unix(t)
	const module = "github.com/outflank-reversi/outflank"
	git, d := testenv.Program(t, "git", "git"), deployDesk(t)
	downloads := filepath.Join(strings.TrimSpace(d.tool("go", "env", "GOMODCACHE")), "cache", "download")
	// Git takes the module's URL for a local copy, and may use no other protocol.
	d.write("gitconfig", fmt.Sprintf("[user]\nname = test\nemail = test@example.org\n[url %q]\ninsteadOf = https://%s\n", "file://"+d.path("origin"), module))
	d.env = append(d.env, "GIT_CONFIG_GLOBAL="+d.path("gitconfig"), "GIT_ALLOW_PROTOCOL=file")
	d.tool(git, "init", "--bare", "origin")
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--message", "Copy"}, {"tag", "v0.4.5"}} {
		d.tool(git, append([]string{"--git-dir", "origin", "--work-tree", testenv.Root(t)}, args...)...)
	}

	// A module cache of its own keeps the made-up version out of the user's.
	// The build flags are the release's, whose compiled packages it can reuse.
	d.env = append(d.env, "GOMODCACHE="+d.path("modules"), "GOPROXY=file://"+downloads, "GONOPROXY="+module, "GOSUMDB=off",
		"GOBIN="+d.path("bin"), "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0")
	d.build("go", "install", module+"@v0.4.5")
	must(t, os.RemoveAll(d.path("modules")))
	equal(t, "the version", d.tool(d.path("bin/outflank"), "--version"), "outflank v0.4.5\n")
	d.playsLikeTheCheckout(d.path("bin/outflank"), "run")
}
