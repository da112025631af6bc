// Package programs builds the programs that the black-box tests run: Outflank,
// the test bots and a NATS server. Each is built when a test first asks for it,
// into .build/test in the checkout, where all test packages share one copy.
package programs

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// Each of these functions gives the path of an up-to-date program.
var (
	// Outflank is the product. Under "go test -race" it has the race detector too.
	Outflank = lazily(outflank())
	// Bot is an engine whose argument chooses how it misbehaves.
	Bot = lazily(program{file: "bot", pkg: "./test/testdata/bot"})
	// WasmBot is Bot as a WebAssembly module.
	WasmBot = lazily(program{file: "bot.wasm", pkg: "./test/testdata/bot", env: []string{"GOOS=wasip1", "GOARCH=wasm"}})
	// ServedBot is an engine written with engine.Serve.
	ServedBot = lazily(program{file: "served", pkg: "./test/testdata/served"})
	// QueueBot is an engine that waits for the test's permission to begin each game.
	QueueBot = lazily(program{file: "queuebot", pkg: "./test/testdata/queuebot"})
	// BatchBot is an engine that answers many turns at once.
	BatchBot = lazily(program{file: "batchbot", pkg: "./test/testdata/batchbot"})
	// FamilyBot is a strict bot of whichever family with a preset its first argument names.
	FamilyBot = lazily(program{file: "familybot", pkg: "./test/testdata/familybot"})
	// TuneBot is an engine that plays the better the nearer its argument is to 7.
	TuneBot = lazily(program{file: "tunebot", pkg: "./test/testdata/tunebot"})
	// FlawedBot is an engine with a planted weakness.
	FlawedBot = lazily(program{file: "flawedbot", pkg: "./test/testdata/flawedbot"})
	// WindowsOutflank and WindowsBot are for Wine.
	WindowsOutflank = lazily(forWindows("outflank.exe", "."))
	WindowsBot      = lazily(forWindows("bot.exe", "./test/testdata/bot"))
	// NATSServer is the stand-alone server, at the version in go.mod.
	NATSServer = lazily(program{file: "nats-server", pkg: "github.com/nats-io/nats-server/v2"})
)

type program struct {
	file, pkg  string
	flags, env []string
}

func outflank() program {
	if Race() {
		return program{file: "race/outflank", pkg: ".", flags: []string{"-race"}}
	}
	return program{file: "outflank", pkg: "."}
}

// forWindows does without optimisation, as .ci/run does, so that the two share their compiled packages.
func forWindows(file, pkg string) program {
	return program{
		file: "windows/" + file, pkg: pkg, flags: []string{"-gcflags=all=-N -l -dwarf=false"},
		env: []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"},
	}
}

// Race reports whether the tests were built with the race detector.
func Race() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func lazily(p program) func(testing.TB) string {
	var once sync.Once
	var path string
	var err error
	return func(t testing.TB) string {
		t.Helper()
		DependOnCheckout(t)
		root := testenv.Root(t)
		once.Do(func() { path, err = p.build(root) })
		check.NoError(t, err)
		return path
	}
}

// build is quick when nothing has changed, as "go build" then leaves the file
// alone. The lock keeps packages that are tested at once from both linking it.
func (p program) build(root string) (path string, err error) {
	path = filepath.Join(root, ".build", "test", p.file)
	if runtime.GOOS == "windows" && filepath.Ext(path) == "" {
		path += ".exe"
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	// Linking is quicker without debug information, and a commit's stamp would force a link after every commit.
	cmd := exec.Command("go", slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", path}, p.flags, []string{p.pkg})...)
	cmd.Dir, cmd.Env = root, append(os.Environ(), p.env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", p.file, err, out)
	}
	return path, nil
}

var listCheckout sync.Once

// DependOnCheckout makes a change to any file of the checkout run the package's
// tests again. "go test" cannot see what a child process reads, and would report
// a cached pass; but it does note every directory that the test itself lists.
func DependOnCheckout(t testing.TB) {
	t.Helper()
	root := testenv.Root(t)
	listCheckout.Do(func() {
		check.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
			return err
		}))
	})
}
