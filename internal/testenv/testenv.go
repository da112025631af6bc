// Package testenv finds what some tests need beyond Go itself. When it is
// absent the test skips and says why, except in CI, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Missing ends a test that cannot run on this machine: it skips, or fails if OUTFLANK_TEST_NO_SKIP is
// set.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("OUTFLANK_TEST_NO_SKIP") != "" {
		t.Fatalf("%s, and OUTFLANK_TEST_NO_SKIP is set", why)
	}
	t.Skip(why)
}

// Root gives the path of the top of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the working directory")
	return ""
}

// DataPath gives the path of a reference file in ../shared/data, beside the checkout.
func DataPath(t testing.TB, name string) string {
	t.Helper()
	return shared(t, "data/"+name)
}

func shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs the reference file ../shared/"+name)
	}
	return path
}

// Data reads a reference file.
func Data(t testing.TB, name string) string {
	t.Helper()
	return read(t, DataPath(t, name))
}

// Dialogue reads a recorded exchange with a real engine, from ../shared/protocols.
func Dialogue(t testing.TB, name string) string {
	t.Helper()
	return read(t, shared(t, "protocols/"+name))
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Program gives the path of a program. debian names the package to install if it is missing.
func Program(t testing.TB, name, debian string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/games/" + name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Missing(t, "needs "+name+", from Debian's "+debian)
	return ""
}

// Python gives the path of a Python that can import the modules, which Debian has as python3-NAME.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	const hasModules = "import sys, importlib.util; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
	for _, candidate := range []string{"/usr/bin/python3", "python3"} {
		if path, err := exec.LookPath(candidate); err == nil && exec.Command(path, append([]string{"-c", hasModules}, modules...)...).Run() == nil {
			return path
		}
	}
	Missing(t, "needs Debian's "+strings.Join(append([]string{"python3"}, modules...), " and python3-"))
	return ""
}

// Linux ends the test, as Missing does, on any other system.
func Linux(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		Missing(t, "needs Linux")
	}
}

// Sandbox ends the test, as Missing does, unless bubblewrap can make a sandbox here.
func Sandbox(t testing.TB) {
	t.Helper()
	Linux(t)
	if said, err := exec.Command(Program(t, "bwrap", "bubblewrap"), "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true").CombinedOutput(); err != nil {
		Missing(t, "needs user namespaces: "+string(said))
	}
}

// Unix ends the test, as Missing does, on Windows. It is for tests that send signals or run shell
// scripts.
func Unix(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		Missing(t, "needs Unix signals and sh")
	}
}
