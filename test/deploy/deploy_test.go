package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// newDeployDir skips the test under -race, which has nothing to find in files and scripts.
func newDeployDir(t *testing.T) *harness.Dir {
	if programs.Race() {
		t.Skip("runs without -race only")
	}
	return harness.NewDir(t)
}

// inRepo is the path of a file of the checkout.
func inRepo(t testing.TB, name string) string {
	return filepath.Join(testenv.Root(t), filepath.FromSlash(name))
}

func readRepo(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(inRepo(t, name))
	check.NoError(t, err)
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

// runTool runs a program that must succeed, and gives its stdout.
func runTool(d *harness.Dir, program string, args ...string) string {
	d.Helper()
	p := d.Command(program, args...).Start()
	defer func() {
		if d.Failed() {
			d.Log(p.Stdout.String())
		}
	}()
	return p.Wait(0).Stdout.String()
}

// copyDeploy copies deploy/, and gives one of its directories new passwords.
func copyDeploy(d *harness.Dir, dir string) {
	d.Helper()
	testenv.Unix(d)
	check.NoError(d, os.CopyFS(d.Path("deploy"), os.DirFS(inRepo(d, "deploy"))))
	secrets := filepath.Join("deploy", dir, "secrets")
	check.NoError(d, os.RemoveAll(d.Path(secrets)))
	runTool(d, "deploy/secrets.sh", secrets)
}
