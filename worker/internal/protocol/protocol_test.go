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
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/worker/internal/protocol"
	"github.com/outflank-reversi/outflank/worker/internal/protocol/codingame"
	"github.com/outflank-reversi/outflank/worker/internal/protocol/gtp"
	"github.com/outflank-reversi/outflank/worker/internal/protocol/nboard"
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

type opener func(protocol.Conn) protocol.Dialogue

// talk is a game with a script, which has met no error until err is set.
type talk struct {
	*script
	protocol.Dialogue
	move    board.Square
	verdict referee.Verdict
	err     error
}

func begin(open opener, output string, colour board.Colour, told spec.Limit, init ...string) *talk {
	t := &talk{script: &script{output: bufio.NewReader(strings.NewReader(output))}}
	t.Dialogue = open(t.script)
	if t.err = t.Greet(init, told); t.err == nil {
		t.err = t.NewGame(protocol.Game{Colour: colour, Start: board.Othello.Start()})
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
		t.move, t.verdict, t.err = t.Answer()
	}
	return t
}

func (t *talk) String() string { return fmt.Sprint(t.move, " ", t.err) }

func (t *talk) lastWrite() string { return t.writes[len(t.writes)-1] }

// replies checks what each output makes of White's first move, after f5.
func replies(t *testing.T, open opener, cases map[string]string) {
	t.Helper()
	for output, want := range cases {
		if got := begin(open, output, board.White, spec.Limit{}).ask("f5").String(); !strings.Contains(got, want) {
			t.Errorf("%q gave %s; want %s", output, got, want)
		}
	}
}

// recording has each line that a real engine was sent, with what it then wrote.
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
	for name, open := range map[string]opener{"gtp-rhino": gtp.New, "edax-gtp": gtp.New, "egaroucid-gtp": gtp.New, "ntest-nboard": nboard.New, "edax-nboard": nboard.New} {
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
				if taken += ofPlay(e[0]); ofPlay(e[0]) != "" || strings.Contains(name, "nboard") || e[0] == "boardsize 8" || e[0] == "clear_board" {
					output += e[1]
				}
			}
			game, asked := begin(open, output, colour, spec.Limit{}), 0
			moves := record.FormatTranscript(turnAfter(transcript).Moves)
			opening, _, _ := strings.Cut(strings.ReplaceAll(taken, "genmove", "go"), "go")
			for at := 2 * (strings.Count(opening, "\n") - strings.Count(opening, "move pa")); at < len(moves); at += 2 {
				if turn := turnAfter(moves[:at]); turn.Position.Turn == colour {
					if asked++; game.turn(turn).String() != moves[at:at+2]+" <nil>" {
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
		open         opener
		ready, reply string
	}{
		"gtp":       {gtp.New, "=\n\n=\n\n", "=\n\n= %v\n\n"},
		"nboard":    {nboard.New, "pong 1\npong 2\n", "status thinking\nsearch %v 1.5 0 8\n=== %[1]v/1.50/0.1\n"},
		"codingame": {codingame.New, "", "EXPERT %v MSG hello\n"},
	} {
		output, turns := c.ready, []protocol.Turn{}
		for transcript := ""; len(turns) < 8; {
			turn := turnAfter(transcript)
			move := board.Square(63 - bits.LeadingZeros64(turn.Position.Moves()))
			if transcript += move.String(); turn.Position.Turn == board.White {
				output, turns = output+fmt.Sprintf(c.reply, move), append(turns, turn)
			}
		}
		game := begin(c.open, output, board.White, spec.Limit{})
		game.quiet = true
		if n := testing.AllocsPerRun(len(turns)-1, func() { game.turn(turns[0]); turns = turns[1:] }); n != 0 || game.err != nil {
			t.Errorf("%s: %v allocations a move, and %v", name, n, game.err)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add("=\n\n=\n\n=\n\n= d6\n\n")
	f.Add("pong 1\npong 2\nsearch D6 1.5 0 100%W\n=== D6/1/2\n")
	f.Add("EXPERT d6 MSG hi\n")
	f.Fuzz(func(t *testing.T, output string) {
		for _, open := range []opener{gtp.New, nboard.New, codingame.New} {
			game := begin(open, output, board.White, spec.Limit{}).ask("f5")
			if game.err == nil && !strings.Contains("d6 f6 f4", game.move.String()) || game.verdict.Depth > 59 {
				t.Fatalf("%v, %+v was let through", game.move, game.verdict)
			}
		}
	})
}
