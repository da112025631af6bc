package dialect_test

import (
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// A dialect's args follow a command, so users expect braces to mean the same in both. Only a command leaves a
// shell's ${name} alone.
func TestBracesMeanTheSameAsInACommand(t *testing.T) {
	texts := []string{"{depth}", "-d{depth}{depth}", "{{depth}}", "{{{depth}}}", "{{depth}", "{depth}}", `{"depth":{depth}}`, "{}", "{ depth }", "{1}", "{é}"}
	script := (&dialect.Form{Args: texts}).Compile()
	got := script.Arguments(dialect.GameTurn(board.Black, protocol.Limit{Depth: 6}), dialect.Places{})
	check.Equal(t, "arguments", got, spec.Values{spec.Depth: "6"}.ExpandAll(texts))
}
