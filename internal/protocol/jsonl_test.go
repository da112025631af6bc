package protocol_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/codingame"
	"github.com/outflank-reversi/outflank/internal/protocol/jsonl"
)

func TestJSONLinesTurns(t *testing.T) {
	const common = `{"id":1,"position":"---------------------------OX------XXX-------------------------- O",` +
		`"start":"---------------------------OX------XO--------------------------- X","moves":"f5","legal":["f4","d6","f6"],`
	for want, limit := range map[string]protocol.Limit{
		`"time_ms":null,"depth":null,"nodes":null,"seed":5}`:                                 {},
		`"time_ms":1,"depth":3,"nodes":900,"seed":5}`:                                        {Depth: 3, Nodes: 900, MoveTime: time.Microsecond},
		`"time_ms":250,"depth":null,"nodes":null,"clock_ms":7500,"increment_ms":0,"seed":5}`: {MoveTime: 250 * time.Millisecond, Clock: time.Minute},
	} {
		turn := turnAfter("f5")
		turn.Start, turn.Seed, turn.Limit, turn.MoveTime = board.Othello.Start(), 5<<33, limit, limit.MoveTime
		if got := strings.Join(begin(jsonl.Protocol, "", board.White, limit).turn(turn).writes, ""); got != common+want+"\n" {
			t.Errorf("sent %s, want it to end in %s", got, want)
		}
	}
}

func TestATurnSaysWhenTheFewestDiscsWin(t *testing.T) {
	turn := turnAfter("f5")
	turn.Rules = board.AntiOthello
	if got := begin(jsonl.Protocol, "", board.White, protocol.Limit{}).turn(turn).lastWrite(); !strings.Contains(got, `,"rules":"anti-othello",`) {
		t.Errorf("sent %s", got)
	}
}

func TestJSONLinesReplies(t *testing.T) {
	replies(t, jsonl.Protocol, map[string]string{
		`{"id":1,"move":"d6"}` + "\n":                     "d6 <nil>",
		"\n\ufeff" + `{"move": "D6", "id": "1"}` + "\r\n": "d6 <nil>",
		`{"id":1,"move":"d6","retry":null}` + "\n":        "d6 <nil>",
		`{"id":1,"retry":"warming up"}` + "\n":            "warming up",
		`{"id":1,"move":"a1"}` + "\n":                     "which is illegal",
		`{"id":1,"move":"pass"}` + "\n":                   "although it has a move",
		`{"id":1,"move":43}` + "\n":                       "which is not a move",
		`{"id":1,"square":"d6"}` + "\n":                   `which has no "move"`,
		`{"id":2,"move":"d6"}` + "\n":                     `lacks the "id"`,
		`{"move":"d6"}` + "\n":                            `lacks the "id"`,
		`{"id":1,"move":"d6"` + "\n":                      "not a JSON object",
		"d6\n":                                            `answered "d6", which is not a JSON object`,
	})
}

func TestRepliesReportMoreThanAMove(t *testing.T) {
	for _, c := range []struct {
		protocol    protocol.Protocol
		reply, want string
	}{
		{jsonl.Protocol, `{"id":1,"move":"d6","eval":-2.345,"depth":7,"note":"caf\u00e9"}`, "{d6 -235 true 7 café}"},
		{jsonl.Protocol, `{"id":1,"move":"d6","eval":1e999,"depth":999,"note":[1]}`, "{d6 6400 true 59 [1]}"},
		{jsonl.Protocol, `{"id":1,"move":"d6","eval":"good","depth":-1,"note":null}`, "{d6 0 false 0 }"},
		{codingame.Protocol, "EXPERT d6 msg  So, MSG again", "{d6 0 false 0 So, MSG again}"},
		{codingame.Protocol, "d6 M S G", "{d6 0 false 0 }"},
	} {
		if game := begin(c.protocol, c.reply+"\n", board.White, protocol.Limit{}).ask("f5"); fmt.Sprint(game.answer) != c.want || game.err != nil {
			t.Errorf("%s gave %v, %v; want %s", c.reply, game.answer, game.err, c.want)
		}
	}
}

func TestJSONLinesRepliesComeInAnyOrder(t *testing.T) {
	output := `{"id":3,"retry":"busy"}` + "\n" + `{"id":1,"move":"d6"}` + "\n" + `{"id":2,"move":"d6"}` + "\n" + `{"id":1,"move":"f4"}` + "\n"
	d := begin(jsonl.Protocol, output, board.White, protocol.Limit{}).Dialogue.(protocol.BatchDialogue)
	if err := d.AskMany([]protocol.Turn{turnAfter("f5"), turnAfter(""), turnAfter("f5")}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for range 4 {
		index, _, err := d.AnswerAny()
		got = append(got, fmt.Sprintf("%d %T", index, err))
	}
	if want := "2 *protocol.Retry, 0 <nil>, 1 *protocol.Violation, -1 *protocol.Violation"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
