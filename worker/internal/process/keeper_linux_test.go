package process

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// startWithEscapedChild starts a program whose child has left its process group, and returns the child's pid too.
func startWithEscapedChild(t *testing.T) (p *Process, child int) {
	t.Helper()
	p = start(t, testenv.Program(t, "setsid", "util-linux")+` sh -c 'echo $$; exec sleep 600' & exec cat`)
	p.Allow(t.Context(), time.Minute, false)
	line, err := p.ReadLine()
	if err == nil {
		_, err = fmt.Sscan(string(line), &child)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p, child
}

// awaitState waits for the kernel to show a process as "sleeping" or "stopped".
func awaitState(t *testing.T, pid int, state string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if strings.Contains(string(status), "("+state+")") {
			return
		}
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("process %d is not %s: %v\n%s", pid, state, err, status)
		}
	}
}

func TestOnlyPauseTreeReachesAChildThatLeftTheGroup(t *testing.T) {
	p, child := startWithEscapedChild(t)
	for _, step := range []struct {
		do             func()
		program, child string
	}{
		{p.PauseGroup, "stopped", "sleeping"},
		{p.ResumeGroup, "sleeping", "sleeping"},
		{p.PauseTree, "stopped", "stopped"},
		{p.ResumeTree, "sleeping", "sleeping"},
	} {
		step.do()
		awaitState(t, p.child.pid, step.program)
		awaitState(t, child, step.child)
	}
}

func TestAChildThatLeftTheGroupEndsWithTheProgram(t *testing.T) {
	p, child := startWithEscapedChild(t)
	p.Kill()
	p.Stop()
	if _, err := os.Stat(fmt.Sprint("/proc/", child)); !os.IsNotExist(err) {
		t.Errorf("process %d is still there: %v", child, err)
	}
}
