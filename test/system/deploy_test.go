package system

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// deployDesk is for tests of files and scripts, which a second pass under the
// race detector would only repeat.
func deployDesk(t *testing.T) *desk {
	if raceFlag() == "-race=true" {
		t.Skip("runs without -race only")
	}
	return newDesk(t)
}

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

func condaProgram(t testing.TB, name, conda string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		testenv.Missing(t, "needs "+name+", from conda-forge's "+conda)
	}
	return path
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

// copyDeploy copies deploy/, and gives one of its directories new passwords.
func (d *desk) copyDeploy(dir string) {
	d.Helper()
	testenv.Unix(d)
	must(d, os.CopyFS(d.path("deploy"), os.DirFS(inRepo(d, "deploy"))))
	secrets := filepath.Join("deploy", dir, "secrets")
	must(d, os.RemoveAll(d.path(secrets)))
	d.tool("deploy/secrets.sh", secrets)
}

func TestSecretsAreNewPrivateAndNeverOverwritten(t *testing.T) {
	testenv.Unix(t)
	d, script := deployDesk(t), inRepo(t, "deploy/secrets.sh")
	d.tool(script, "a")
	d.tool(script, "b")
	first := d.read("a/admin.creds")
	equal(t, "a password was made twice", first == d.read("b/admin.creds"), false)
	info, err := os.Stat(d.path("a"))
	must(t, err)
	equal(t, "the mode", info.Mode().Perm(), 0o700)
	d.command(script, "a").start().wait(2).said("a exists")
	equal(t, "the password", d.read("a/admin.creds"), first)
}
