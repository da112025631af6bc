package gtp

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// script is an engine whose whole output is fixed.
type script struct {
	output *bufio.Reader
	writes []string
}

func (s *script) Send(data []byte) error {
	s.writes = append(s.writes, string(data))
	return nil
}

func (s *script) ReadLine() ([]byte, error) {
	line, err := s.output.ReadBytes('\n')
	return bytes.TrimSpace(line), err
}

func ask(output, transcript string) (*script, board.Square, error) {
	conn := &script{output: bufio.NewReader(strings.NewReader(output))}
	moves, p, _ := record.ParseTranscript(board.Othello.Start(), transcript)
	if p.Moves() == 0 {
		p = p.Pass()
	}
	var move board.Square
	s, err := Greet(conn)
	if err == nil {
		err = s.NewGame()
	}
	if err == nil {
		move, err = s.Move(p, moves)
	}
	return conn, move, err
}

func TestAPassIsNeverSent(t *testing.T) {
	conn, move, err := ask(strings.Repeat("=\n\n", 11)+"= F6\n\n", "d3c3b3b2f5a3a1c1e3")
	want := "play black a1\nplay white c1\nplay white e3\ngenmove black\n"
	if len(conn.writes) != 3 || !strings.HasSuffix(conn.writes[2], want) {
		t.Errorf("sent %q; got %v, %v", conn.writes, move, err)
	}
}

func TestReplies(t *testing.T) {
	const ready = "=\n\n=\n\n=\n\n" // to boardsize, clear_board and play
	for output, want := range map[string]string{
		ready + "= D6\n\n":                        "d6 <nil>",
		ready + "\n\n=d6\r\n\r\n":                 "d6 <nil>",
		ready + "=\nd6\n\n":                       "d6 <nil>",
		"= \n= \n= \n= d6\n":                      "d6 <nil>",
		"=== Bot ===\nhi\n\n" + ready + "= d6\n":  "d6 <nil>",
		"? unknown\n\n= a\nboard\n\n=\n\n= d6\n":  "d6 <nil>",
		ready + "= resign\n\n":                    "resigned",
		ready + "= PASS\n\n":                      `answered "genmove white" with "PASS", although it has a move`,
		ready + "= a1\n\n":                        `with "a1", which is illegal`,
		ready + "= d66\n\n":                       `with "d66", which is not a move`,
		ready + "=\n\n":                           `with "", which is not a move`,
		ready + "thinking...\n":                   `with "thinking...", which is not a GTP reply`,
		"=\n\n=\n\n? illegal move\n\n= d6\n\n":    `answered "play black f5" with "? illegal move"`,
		"=\n\n? unknown command\n\n=\n\n= d6\n\n": `answered "clear_board" with "? unknown command"`,
		ready + "= d6":                            "EOF",
	} {
		if _, move, err := ask(output, "f5"); !strings.Contains(fmt.Sprint(move, " ", err), want) {
			t.Errorf("%q gave %v, %v; want %s", output, move, err, want)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add("=\n\n=\n\n=\n\n= d6\n\n")
	f.Fuzz(func(t *testing.T, output string) {
		if _, move, err := ask(output, "f5"); err == nil && !strings.Contains("d6 f6 f4", move.String()) {
			t.Fatalf("%v was let through", move)
		}
	})
}
