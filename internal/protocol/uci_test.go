package protocol_test

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/uci"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// uciReady gets through the handshake and the start of a game, in UCI or UGI.
const uciReady = "a banner\nuciok\nugiok\nreadyok\nreadyok\n"

func TestUCIAndUGISendTheGameAndTheLimit(t *testing.T) {
	const passed = "position startpos moves d3 c3 b3 b2 f5 a3 a1 c1 "
	clock := protocol.Limit{Clock: time.Minute, Increment: 100 * time.Millisecond, Depth: 5}
	game := begin(uci.UCI, uciReady+"bestmove e3\n", board.White, clock, "debug on").ask(toPass)
	check.Equal(t, "UCI", game.writes, []string{"uci\n", "debug on\nisready\n", "ucinewgame\nisready\n",
		passed + "pass\ngo wtime 7500 btime 7500 winc 100 binc 100 depth 5\n"})
	check.Contains(t, game.ask(toPass+"e3").lastWrite(), passed+"pass e3\n")

	game = begin(uci.UGI, uciReady, board.Black, clock).ask(toPass + "e3")
	check.Equal(t, "UGI", game.writes, []string{"ugi\n", "isready\n", "uginewgame\nisready\n",
		passed + "0000 e3\ngo p1time 7500 p2time 7500 p1inc 100 p2inc 100 depth 5\n"})

	game = begin(uci.UGI, uciReady, board.Black, protocol.Limit{MoveTime: 500 * time.Microsecond, Nodes: 900}).ask("")
	check.Equal(t, "the first move", game.lastWrite(), "position startpos\ngo movetime 1 nodes 900\n")
}

func TestUCIAndUGISpellASetUpPosition(t *testing.T) {
	p := turnAfter("f5d6c3").Position
	for want, speaks := range map[string]protocol.Protocol{
		"------------------X--------XX------OXX-----O-------------------- O": uci.UCI,
		"8/8/2x5/3xx3/3oxx2/3o4/8/8 o":                                       uci.UGI,
	} {
		game := begin(speaks, uciReady+"readyok\n", board.White, protocol.Limit{Depth: 1})
		check.NoError(t, game.NewGame(protocol.GameStart{Position: p}))
		check.Equal(t, speaks.Name, game.turn(protocol.Turn{Position: p}).lastWrite(), "position fen "+want+"\ngo depth 1\n")
	}
}

func TestUCIReplies(t *testing.T) {
	replies(t, uci.UCI, map[string]string{
		uciReady + "bestmove D6 ponder c3\n":        "d6 <nil>",
		uciReady + "\nthinking\n bestmove\td6 \r\n": "d6 <nil>",
		uciReady + "bestmove resign\n":              "resigned",
		uciReady + "bestmove 0000\n":                `answered "go" with "bestmove 0000", although it has a move`,
		uciReady + "bestmove a1\n":                  "which is illegal",
		uciReady + "bestmove e2e4\n":                "which is not a move",
		uciReady + "bestmove\n":                     "which is not a move",
		"ugiok\nreadyok\nreadyok\nbestmove d6\n":    "EOF",
	})
}

func TestUCIReportsTheMovePlayed(t *testing.T) {
	for info, want := range map[string]string{
		"info depth 1 score cd 5 pv D6\ninfo depth 2 seldepth 9 score cd -177 nodes 4 pv D6 c3\n": "-177 true 2",
		"info depth 4 multipv 1 score cp 30 pv d6\ninfo depth 4 multipv 2 score cp 10 pv f6\n":    "30 true 4",
		"info depth 3 score cp 20\ninfo depth 4 currmove f6\ninfo depth 4\ninfo nodes 7\n":        "20 true 3",
		"info depth 3 score cp 20 pv d6\ninfo depth 4 score cp 90 lowerbound pv d6\n":             "20 true 3",
		"info depth 3 score cp 20 pv d6\ninfo depth 200 score mate 3 pv d6\n":                     "0 false 59",
		"info depth 6 score cp 1000000 pv d6\n":                                                   "0 false 6",
		"info depth 6 score cp 5 pv f6\n":                                                         "0 false 0",
		"info string depth 9 score cp 5\n":                                                        "0 false 0",
	} {
		a := begin(uci.UCI, uciReady+info+"bestmove d6\n", board.White, protocol.Limit{}).ask("f5").answer
		check.Equal(t, info, fmt.Sprint(a.Eval, a.HasEval, a.Depth), want)
	}
}

func TestUCIWarnsOfOptionsThatTheEngineDoesNotTake(t *testing.T) {
	const listed = `option name Hash type spin default 256 min 1 max 1024
option name Own Book type check default false
option name Style type combo default Solid var Solid var Very risky
option name EvalFile type string default
option name Clear Hash type button
`
	for option, want := range map[[2]string]string{
		{"hash", "64"}:          "<nil>",
		{"Own Book", "true"}:    "<nil>",
		{"Style", "very risky"}: "<nil>",
		{"EvalFile", "a value"}: "<nil>",
		{"Clear Hash", ""}:      "<nil>",
		{"Hsah", "64"}:          `does not list the option "Hsah" (it lists Clear Hash, EvalFile, Hash, Own Book, Style)`,
		{"Hash", "2048"}:        `takes only numbers from 1 to 1024 for the option "Hash"`,
		{"Own Book", "yes"}:     "takes only true or false",
		{"Style", "wild"}:       "takes only Solid or Very risky",
	} {
		d := uci.UCI.NewDialogue(&script{output: bufio.NewReader(strings.NewReader(listed + uciReady))})
		err := d.Greet([]string{uci.UCI.OptionLine(option[0], option[1])}, protocol.Limit{})
		if _, warning := err.(protocol.Warning); err != nil && !warning { //nolint:errorlint // it must not be wrapped
			t.Errorf("%q stopped the engine: %v", option, err)
		}
		check.Contains(t, fmt.Sprint(err), want)
	}
}
