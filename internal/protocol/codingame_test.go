package protocol_test

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/codingame"
)

func TestCodinGameFirstTurn(t *testing.T) {
	game := begin(codingame.Protocol, "", board.White, protocol.Limit{}).ask("f5")
	want := "1\n8\n........\n........\n........\n...10...\n...000..\n........\n........\n........\n3\nf4\nd6\nf6\n"
	if got := strings.Join(game.writes, ""); got != want {
		t.Errorf("sent %q", got)
	}
}

func TestCodinGameReplies(t *testing.T) {
	replies(t, codingame.Protocol, map[string]string{
		"d6\n":               "d6 <nil>",
		" D 6 \r\n":          "d6 <nil>",
		"\ufeffd6\n":         "d6 <nil>",
		"d6 MSG good luck\n": "d6 <nil>",
		"EXPERT d6\n":        "d6 <nil>",
		"pass\n":             "although it has a move",
		"a1\n":               `answered "a1", which is illegal`,
		"thinking\nd6\n":     `answered "thinking", which is not a move`,
		"\nd6\n":             `answered "", which is not a move`,
	})
}

func TestCodinGameExpertsHearOfMovesAndPasses(t *testing.T) {
	for _, c := range []struct {
		colour              board.Colour
		reply, before, next string
		want                string
	}{
		{board.White, "EXPERT c1", toPass[:14], toPass, "pass;"},
		{board.Black, "EXPERT a1", toPass[:12], toPass + "e3", "c1;e3;"},
		{board.White, "c1", toPass[:14], toPass, "2"},
	} {
		game := begin(codingame.Protocol, c.reply+"\n", c.colour, protocol.Limit{}).ask(c.before).ask(c.next)
		if got := strings.Split(game.lastWrite(), "\n")[8]; got != c.want {
			t.Errorf("after %q the ninth line is %q, want %q", c.reply, got, c.want)
		}
	}
}
