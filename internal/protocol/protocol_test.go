package protocol_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/codingame"
	"github.com/outflank-reversi/outflank/internal/protocol/gtp"
	"github.com/outflank-reversi/outflank/internal/protocol/nboard"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
	"github.com/outflank-reversi/outflank/internal/protocol/uci"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// Black must pass after this opening.
const toPass = "d3c3b3b2f5a3a1c1"

// script is an engine whose whole output is fixed.
type script struct {
	output *bufio.Reader
	writes []string
	quiet  bool
}

func (s *script) Send(data []byte) error {
	if !s.quiet {
		s.writes = append(s.writes, string(data))
	}
	return nil
}

func (s *script) ReadLine() ([]byte, error) {
	line, err := s.output.ReadSlice('\n')
	return bytes.TrimSpace(line), err
}

// talk is a game against a script. Once err is set, later steps do nothing.
type talk struct {
	*script
	protocol.Dialogue
	answer protocol.Answer
	err    error
}

func begin(p protocol.Protocol, output string, colour board.Colour, told protocol.Limit, init ...string) *talk {
	t := &talk{script: &script{output: bufio.NewReader(strings.NewReader(output))}}
	t.Dialogue = p.NewDialogue(t.script)
	t.err = t.Greet(init, told)
	if t.err == nil {
		t.err = t.NewGame(protocol.GameStart{Colour: colour, Position: board.Othello.Start()})
	}
	return t
}

func turnAfter(transcript string) protocol.Turn {
	moves, p, _ := record.ParseTranscript(board.Othello.Start(), transcript)
	if p.Moves() == 0 {
		p = p.Pass()
	}
	return protocol.Turn{Position: p, Moves: moves, Left: 7500 * time.Millisecond, Took: 1250 * time.Millisecond}
}

func (t *talk) ask(transcript string) *talk { return t.turn(turnAfter(transcript)) }

func (t *talk) turn(turn protocol.Turn) *talk {
	if t.err == nil {
		t.err = t.Ask(turn)
	}
	if t.err == nil {
		t.answer, t.err = t.Answer()
	}
	return t
}

func (t *talk) String() string { return fmt.Sprint(t.answer.Move, " ", t.err) }

func (t *talk) lastWrite() string { return t.writes[len(t.writes)-1] }

// replies checks how each output is read as White's answer to f5.
func replies(t *testing.T, p protocol.Protocol, cases map[string]string) {
	t.Helper()
	for output, want := range cases {
		if got := begin(p, output, board.White, protocol.Limit{}).ask("f5").String(); !strings.Contains(got, want) {
			t.Errorf("%q gave %s; want %s", output, got, want)
		}
	}
}

// recording returns each line that a real engine was sent, with what it then wrote.
func recording(t *testing.T, name string) (moves string, colour board.Colour, exchanges [][2]string) {
	for line := range strings.Lines(testenv.Dialogue(t, name)) {
		if rest, ok := strings.CutPrefix(line, "# moves: "); ok {
			moves = rest
		} else if strings.HasPrefix(line, "# engine plays White") {
			colour = board.White
		} else if line[0] == '>' {
			exchanges = append(exchanges, [2]string{strings.TrimSpace(line[1:])})
		} else if line[0] == '<' {
			exchanges[len(exchanges)-1][1] += strings.TrimPrefix(line[1:], " ")
		}
	}
	// We ask no engine for a pass.
	passed := regexp.MustCompile(`(?im)^=+ pa`)
	return moves, colour, slices.DeleteFunc(exchanges, func(e [2]string) bool { return passed.MatchString(e[1]) })
}

// Each engine's own bytes must yield its moves, and it must be sent the very
// moves and passes that it took when they were recorded.
func TestRecordedGames(t *testing.T) {
	for name, p := range map[string]protocol.Protocol{"gtp-rhino": gtp.Protocol, "edax-gtp": gtp.Protocol, "egaroucid-gtp": gtp.Protocol, "ntest-nboard": nboard.Protocol, "edax-nboard": nboard.Protocol} {
		for _, file := range []string{name + ".game.txt", name + ".game2.txt"} {
			transcript, colour, exchanges := recording(t, file)
			var output, taken, sent string
			ofPlay := func(line string) string {
				if word, _, _ := strings.Cut(line, " "); slices.Contains([]string{"play", "genmove", "move", "go"}, word) {
					return strings.ToLower(line) + "\n"
				}
				return ""
			}
			for _, e := range exchanges {
				taken += ofPlay(e[0])
				if ofPlay(e[0]) != "" || strings.Contains(name, "nboard") || e[0] == "boardsize 8" || e[0] == "clear_board" {
					output += e[1]
				}
			}
			game, asked := begin(p, output, colour, protocol.Limit{}), 0
			moves := record.FormatTranscript(turnAfter(transcript).Moves)
			opening, _, _ := strings.Cut(strings.ReplaceAll(taken, "genmove", "go"), "go")
			for at := 2 * (strings.Count(opening, "\n") - strings.Count(opening, "move pa")); at < len(moves); at += 2 {
				if turn := turnAfter(moves[:at]); turn.Position.Turn == colour {
					asked++
					if game.turn(turn).String() != moves[at:at+2]+" <nil>" {
						t.Fatalf("%s: after %s got %s", file, moves[:at], game)
					}
				}
			}
			for line := range strings.Lines(strings.Join(game.writes, "")) {
				sent += ofPlay(strings.TrimSpace(line))
			}
			if asked == 0 || len(game.writes) != 2+asked || !strings.HasPrefix(taken, sent) {
				t.Errorf("%s: %d writes for %d moves:\n%s\nrecorded:\n%s", file, len(game.writes), asked, sent, taken)
			}
		}
	}
}

func TestAMoveAllocatesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		protocol     protocol.Protocol
		ready, reply string
	}{
		"gtp":       {gtp.Protocol, "=\n\n=\n\n", "=\n\n= %v\n\n"},
		"nboard":    {nboard.Protocol, "pong 1\npong 2\n", "status thinking\nsearch %v 1.5 0 8\n=== %[1]v/1.50/0.1\n"},
		"uci":       {uci.UCI, uciReady, "info depth 8 score cp 150 nodes 9 pv %v\nbestmove %[1]v\n"},
		"codingame": {codingame.Protocol, "", "EXPERT %v MSG hello\n"},
	} {
		output, turns := c.ready, []protocol.Turn{}
		for transcript := ""; len(turns) < 8; {
			turn := turnAfter(transcript)
			move := board.Square(63 - bits.LeadingZeros64(turn.Position.Moves()))
			transcript += move.String()
			if turn.Position.Turn == board.White {
				output, turns = output+fmt.Sprintf(c.reply, move), append(turns, turn)
			}
		}
		game := begin(c.protocol, output, board.White, protocol.Limit{})
		game.quiet = true
		if n := testing.AllocsPerRun(len(turns)-1, func() { game.turn(turns[0]); turns = turns[1:] }); n != 0 || game.err != nil {
			t.Errorf("%s: %v allocations a move, and %v", name, n, game.err)
		}
	}
}

func TestEveryProtocolIsDeclaredInFull(t *testing.T) {
	names := map[string]bool{}
	for _, p := range registry.All() {
		if p.Name == "" || names[p.Name] || p.Title == "" || p.NewDialogue == nil || strings.Count(p.StartTimeoutMessage, "%v") != 1 {
			t.Errorf("%+v needs a name of its own, a title, a dialogue, and a start timeout message with one %%v", p)
		}
		if p.DefaultDepth > 0 && !p.Takes.Depth || p.FirstMoveExtra > 0 && !p.NoHandshake {
			t.Errorf("%s declares something that cannot apply to it", p.Name)
		}
		names[p.Name] = true
	}
}

func FuzzReplies(f *testing.F) {
	f.Add("=\n\n=\n\n=\n\n= d6\n\n")
	f.Add("pong 1\npong 2\nsearch D6 1.5 0 100%W\n=== D6/1/2\n")
	f.Add("option name A type spin min 1 max 2\n" + uciReady + "info depth 3 score cp 5 pv d6\nbestmove d6\n")
	f.Add("EXPERT d6 MSG hi\n")
	f.Add(`{"id":1,"move":"d6","eval":1.5,"depth":8,"note":"hi"}` + "\n")
	f.Fuzz(func(t *testing.T, output string) {
		for _, p := range registry.All() {
			game := begin(p, output, board.White, protocol.Limit{}).ask("f5")
			if game.err == nil && !strings.Contains("d6 f6 f4", game.answer.Move.String()) || game.answer.Depth > 59 {
				t.Fatalf("%+v was let through", game.answer)
			}
			if game.answer.HasEval && !p.Reports.Eval || game.answer.Depth > 0 && !p.Reports.Depth {
				t.Fatalf("%s reported %+v, which it does not declare", p.Name, game.answer)
			}
		}
	})
}
