package deploy

import (
	"os"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestSecretsAreNewPrivateAndNeverOverwritten(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d, script := newDeployDir(t), inRepo(t, "deploy/secrets.sh")
	runTool(d, script, "a")
	runTool(d, script, "b")
	first := d.Read("a/admin.creds")
	check.Equal(t, "a password was made twice", first == d.Read("b/admin.creds"), false)
	info, err := os.Stat(d.Path("a"))
	check.NoError(t, err)
	check.Equal(t, "the mode", info.Mode().Perm(), 0o700)
	d.Command(script, "a").Start().Wait(2).StderrHas("a exists")
	check.Equal(t, "the password", d.Read("a/admin.creds"), first)
}
