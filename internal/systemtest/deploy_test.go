package systemtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// inRepo is the path of a file of the checkout.
func inRepo(t testing.TB, name string) string {
	return filepath.Join(testenv.Root(t), filepath.FromSlash(name))
}

func readRepo(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(inRepo(t, name))
	must(t, err)
	return string(data)
}

// tool runs a program that must succeed, and gives its stdout.
func (d *desk) tool(program string, args ...string) string {
	d.Helper()
	p := d.command(program, args...).start()
	defer func() {
		if d.Failed() {
			d.Log(p.stdout.String())
		}
	}()
	return p.wait(0).stdout.String()
}
