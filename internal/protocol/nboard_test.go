package protocol_test

import (
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/nboard"
)

const pongs = "pong 1\npong 2\n"

func TestNBoardReplies(t *testing.T) {
	replies(t, nboard.Protocol, map[string]string{
		pongs + "=== D6/0.46/0.00\n":                        "d6 <nil>",
		pongs + "=== d6 0.00 0.0\r\n":                       "d6 <nil>",
		pongs + "==== Bot ====\n\nstatus f4\n===D6\n":       "d6 <nil>",
		"hello\npong 1\n=== F4\npong 1\npong 2\n=== D6//\n": "d6 <nil>",
		pongs + "=== PA//0.00\n":                            `answered "go" with "=== PA//0.00", although it has a move`,
		pongs + "=== -- 0.00 0.0\n":                         "although it has a move",
		pongs + "=== A1\n":                                  "which is illegal",
		pongs + "===\n":                                     "which is not a move",
		"=== D6\n":                                          "EOF",
	})
}

func TestNBoardReportsEvalAndDepth(t *testing.T) {
	for output, want := range map[string]protocol.Answer{
		"=== D6//0.01":                            {},
		"=== D6/NaN/0":                            {},
		"=== D6/-1.25/0":                          {Eval: -125, HasEval: true},
		"=== d6 3 0.1":                            {Eval: 300, HasEval: true},
		"search D6C3 +0.50 0 12\n=== D6//0":       {Eval: 50, HasEval: true, Depth: 12},
		"search D6 2 0 9\nsearch F4 1 0 7\n===D6": {Eval: 200, HasEval: true, Depth: 9},
		"search D6 +54.00 0 100%W\n=== D6/54/0":   {Eval: 5400, HasEval: true, Depth: 59},
	} {
		want.Move, _ = board.ParseSquare("d6")
		if game := begin(nboard.Protocol, pongs+output+"\n", board.White, protocol.Limit{}).ask("f5"); game.err != nil || game.answer != want {
			t.Errorf("%q gave %+v, %v", output, game.answer, game.err)
		}
	}
}

func TestNBoardIsSentEveryPass(t *testing.T) {
	for transcript, want := range map[string]string{toPass: "move C1\nmove PA\ngo\n", toPass + "e3": "move C1\nmove PA\nmove E3\ngo\n"} {
		if game := begin(nboard.Protocol, pongs, board.White, protocol.Limit{}).ask(transcript); !strings.HasSuffix(game.lastWrite(), want) {
			t.Errorf("after %s sent %q", transcript, game.lastWrite())
		}
	}
}

func TestNBoardIsToldItsLimit(t *testing.T) {
	told := protocol.Limit{Depth: 6, Clock: 90 * time.Second, Increment: 2100 * time.Millisecond}
	game := begin(nboard.Protocol, pongs+"=== D6\n=== D3\n", board.White, told, "set contempt 0").ask("f5").ask("f5d6c3")
	if game.writes[0] != "nboard 2\nset depth 6\nset contempt 0\nping 1\n" || !strings.Contains(game.writes[1], "TI[1:30/0:02]") ||
		game.lastWrite() != "move D6//1.150\nmove C3\ngo\n" || game.err != nil {
		t.Errorf("sent %q, and got %s", game.writes, game)
	}
}
