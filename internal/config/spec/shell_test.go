package spec

import (
	"os/exec"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAValueStaysTextInAScript(t *testing.T) {
	testenv.Unix(t)
	for _, value := range []string{"plain", "", "two  words", `it's "so"`, "$(echo ran); echo `echo ran` *", `\`, "{other}"} {
		script := `printf '<%s>' {x} "a {x}" 'b {x}' \"{x} {{x}} {unknown} "${x}"`
		command := Values{"x": value, "other": "no"}.ExpandShell(ShellCommand(script))
		out, err := exec.Command(command[0], command[1:]...).Output()
		check.NoError(t, err)
		check.Equal(t, value, string(out), "<"+value+"><a "+value+"><b "+value+`><"`+value+"><{x}><{unknown}><>")
	}
}

func TestAScriptOfSeveralLinesEndsAtItsFirstFailure(t *testing.T) {
	testenv.Unix(t)
	command := ShellCommand("false\necho later")
	if out, err := exec.Command(command[0], command[1:]...).Output(); err == nil || len(out) > 0 {
		t.Errorf("got %q and %v", out, err)
	}
}
