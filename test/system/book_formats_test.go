package system

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestAWTHORFileIsABook(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 2\nopenings: {file: book.wtb}\nengines: [{builtin: greedy}, {builtin: random}]")
	d.Write("game.txt", "f5d6c3d3c4f4f6f3e6e7 40-24\n")
	d.Run(0, "convert", "game.txt", "book.wtb")
	_, _, games := d.Play()
	check.Equal(t, "the opening", games[0].Moves[:2*games[0].OpeningPlies], "f5d6c3d3c4f4f6f3")
}
