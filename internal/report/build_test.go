package report

import (
	"strings"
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

func TestStatusLeavesOutTheCompilersWordsOfABisect(t *testing.T) {
	failed := Progress{Name: "t", State: Failed, Reason: BuildFailure("a", "w", "it exited\nsyntax error")}
	for _, failed.Bisecting = range []bool{false, true} {
		var s Status
		s.Tournaments = append(s.Tournaments, Listed{Progress: failed})
		check.Contains(t, s.Text(), `engine "a" did not build`)
		check.Equal(t, "the compiler's words are shown", strings.Contains(s.Text(), "syntax error"), !failed.Bisecting)
	}
}
