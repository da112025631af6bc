package report

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestOnlyTheEngineThatFailedDidNotBuild(t *testing.T) {
	printed := BuildFailure("b", "w", "a compiler\x1b said this")
	p := Progress{State: Failed, Reason: BuildFailure("a", "w", "it exited\n"+printed) + "\n" + BuildFailure("c", "w", "it exited")}
	check.Equal(t, "a, b and c", []bool{p.DidNotBuild("a"), p.DidNotBuild("b"), p.DidNotBuild("c")}, []bool{true, false, true})
	check.Equal(t, "the first line", FirstLine(p.Reason), `engine "a" did not build on worker w: it exited`)
	check.Contains(t, PrintableLines(p.Reason), "it exited\n    engine \"b\"", "a compiler\ufffd said")
	p.State = Running
	check.Equal(t, "a run that goes on", p.DidNotBuild("a"), false)
}
