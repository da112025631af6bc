package protocol_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/gtp"
)

func TestGTPIsNeverSentAPass(t *testing.T) {
	game := begin(gtp.Protocol, strings.Repeat("=\n\n", 11), board.Black, protocol.Limit{}).ask(toPass + "e3")
	if want := "play black a1\nplay white c1\nplay white e3\ngenmove black\n"; len(game.writes) != 3 || !strings.HasSuffix(game.lastWrite(), want) {
		t.Errorf("sent %q", game.writes)
	}
}

func TestGTPCanBeSentPasses(t *testing.T) {
	for transcript, want := range map[string]string{
		toPass:        "play black c1\nplay white pass\ngenmove black\n",
		toPass + "e3": "play black c1\nplay white pass\nplay black e3\ngenmove white\n",
	} {
		game, turn := begin(gtp.Protocol, strings.Repeat("=\n\n", 3), board.Black, protocol.Limit{}), turnAfter(transcript)
		game.err = game.NewGame(protocol.GameStart{View: protocol.Swapped, Passes: protocol.PassesSent})
		turn.Position = protocol.Swapped.Position(turn.Position)
		if sent := game.turn(turn).lastWrite(); !strings.HasPrefix(sent, "play white d3\n") || !strings.HasSuffix(sent, want) {
			t.Errorf("sent %q", sent)
		}
	}
}

func TestGTPReplies(t *testing.T) {
	const ready = "=\n\n=\n\n=\n\n" // to boardsize, clear_board and play
	replies(t, gtp.Protocol, map[string]string{
		ready + "= D6\n\n":                                     "d6 <nil>",
		ready + "\n\n=d6\r\n\r\n":                              "d6 <nil>",
		ready + "=\nd6\n\n":                                    "d6 <nil>",
		"= \n= \n= \n= d6\n":                                   "d6 <nil>",
		"=== Bot ===\nhi\n\n" + ready + "= d6\n":               "d6 <nil>",
		"? unknown\n\n= a\nboard\n\n=\n\n= d6\n":               "d6 <nil>",
		ready + "*** SEARCH STILL RUNNING ? (0) ***\n= d6\n\n": "d6 <nil>",
		ready + "= resign\n\n":                                 "resigned",
		ready + "= PASS\n\n":                                   `answered "genmove white" with "PASS", although it has a move`,
		ready + "= a1\n\n":                                     `with "a1", which is illegal`,
		ready + "= d66\n\n":                                    `with "d66", which is not a move`,
		ready + "=\n\n":                                        `with "", which is not a move`,
		ready + "thinking...\n":                                `with "thinking...", which is not a GTP reply`,
		"=\n\n=\n\n? illegal move\n\n= d6\n\n":                 `answered "play black f5" with "? illegal move"`,
		"=\n\n? unknown command\n\n=\n\n= d6\n\n":              `answered "clear_board" with "? unknown command"`,
		ready + "= d6":                                         "EOF",
	})
}

func TestGTPIsToldItsTime(t *testing.T) {
	for told, want := range map[protocol.Limit]string{
		{Clock: time.Minute}:        "boardsize 8\nlevel 3\ntime_settings 60 0 0\nclear_board\nplay black f5\ntime_left white 7 0\ngenmove white\n",
		{MoveTime: 2 * time.Second}: "boardsize 8\nlevel 3\ntime_settings 0 2 1\nclear_board\nplay black f5\ntime_left white 2 1\ngenmove white\n",
	} {
		game := begin(gtp.Protocol, strings.Repeat("=\n\n", 5)+"? unknown command\n\n= d6\n\n", board.White, told, "level 3").ask("f5")
		if got := strings.Join(game.writes, ""); got != want || game.err != nil {
			t.Errorf("sent %q, and got %s", got, game)
		}
	}
	if game := begin(gtp.Protocol, "=\n\n? unknown command\n\n", board.White, protocol.Limit{Clock: time.Minute}); !errors.Is(game.err, protocol.ErrNoClock) {
		t.Errorf("a refused clock gave %v", game.err)
	}
}
