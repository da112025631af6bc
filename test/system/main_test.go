package system

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "outflank-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OUTFLANK_") && !strings.HasPrefix(name, "OUTFLANK_TEST_") {
			os.Unsetenv(name)
		}
	}
	m.Run()
}

// builder builds a program once, when a test first needs it.
func builder(name string, args ...string) func(testing.TB) string {
	build := sync.OnceValues(func() (string, error) {
		path := filepath.Join(binDir, name)
		var env []string
		if filepath.Ext(name) == ".wasm" {
			env = []string{"GOOS=wasip1", "GOARCH=wasm"}
		} else if runtime.GOOS == "windows" {
			path += ".exe"
		}
		cmd := exec.Command("go", append([]string{"build", "-o", path}, args...)...)
		cmd.Env = append(os.Environ(), env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
		}
		return path, nil
	})
	return func(t testing.TB) string {
		t.Helper()
		path, err := build()
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
}

// Under -race the binary is built with it too, and dies at its first race.
func raceFlag() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprint("-race=", slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
}

var (
	outflank   = builder("outflank", raceFlag(), "../..")
	testBot    = builder("bot", "./testdata/bot")
	wasmBot    = builder("bot.wasm", "./testdata/bot")
	servedBot  = builder("served", "./testdata/served")
	natsServer = builder("nats-server", "github.com/nats-io/nats-server/v2")
)
