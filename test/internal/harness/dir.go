package harness

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// Dir is a user's working directory, in which a test writes files and runs commands.
type Dir struct {
	testing.TB
	Root string
	// Env is added to the environment of the processes that start from now on.
	Env []string
	// AnyStart lets exported games start from any position, and not only from the start of their rules.
	AnyStart bool
}

// NewDir makes an empty directory. Its processes serve HTTP on a free port, and do not measure the
// machine's speed.
func NewDir(t testing.TB) *Dir {
	// A killed process leaves its socket in TMPDIR, and t.TempDir may be too long a path for one.
	temp, err := os.MkdirTemp("", "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	return &Dir{TB: t, Root: t.TempDir(), Env: []string{
		"GORACE=halt_on_error=1 atexit_sleep_ms=0", "OUTFLANK_HTTP=127.0.0.1:0", "OUTFLANK_CACHE=cache", "OUTFLANK_SPEED=1", "TMPDIR=" + temp,
	}}
}

// DirWithConfig makes a directory with a config in t.yaml.
func DirWithConfig(t testing.TB, config string) *Dir {
	d := NewDir(t)
	d.Write("t.yaml", config)
	return d
}

// Path gives the full path of a file in the directory.
func (d *Dir) Path(name string) string { return filepath.Join(d.Root, name) }

// Write writes an executable file, and makes the folders above it.
func (d *Dir) Write(name, content string) {
	d.Helper()
	if err := os.MkdirAll(filepath.Dir(d.Path(name)), 0o755); err != nil {
		d.Fatal(err)
	}
	// A process that another test forked now would inherit the open file, and so
	// make running it fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(d.Path(name), []byte(content), 0o755); err != nil {
		d.Fatal(err)
	}
}

// Read gives the content of a file, which must exist.
func (d *Dir) Read(name string) string {
	d.Helper()
	data, err := os.ReadFile(d.Path(name))
	if err != nil {
		d.Fatal(err)
	}
	return string(data)
}

// Exists reports whether the directory has a file or folder of that name.
func (d *Dir) Exists(name string) bool {
	_, err := os.Stat(d.Path(name))
	return err == nil
}
