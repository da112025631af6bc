// Package serve makes a function into an engine: it answers the commands of any
// of Protocols with the function's moves.
package serve

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// The names of the protocols that Run speaks.
const (
	GTP       = "gtp"
	NBoard    = "nboard"
	CodinGame = "codingame"
	UCI       = "uci"
	UGI       = "ugi"
	JSONL     = "jsonl"
)

// Protocols lists the protocols that Run speaks.
func Protocols() []string { return []string{GTP, NBoard, CodinGame, UCI, UGI, JSONL} }

// Bot is the player that Run serves.
type Bot struct {
	Name string
	// NewGame is called at the start of each game. It may be nil.
	NewGame func()
	// Reseed is called before each move of a protocol that has turns but no games. It may be nil.
	Reseed func(seed uint64)
	Move   func(ctx context.Context, p board.Position, limit search.Limit) board.Square
	// MoveTime returns the time to spend on a move. The default is
	// search.EvenMoveTime.
	MoveTime func(p board.Position, left, increment time.Duration) time.Duration
	// LastScore returns the expected lead after the last move, and the depth of the
	// search that found it, or 0 if there was none. LastScore may be nil.
	LastScore func() (discs float64, depth int)
}

// handler answers one protocol's input, a line at a time. handleLine returns
// io.EOF when told to quit.
type handler interface{ handleLine(line string) error }

const (
	maxLine = 64 << 10
	// longestTime caps any time that a controller sends.
	longestTime = 24 * time.Hour
)

// Run answers the commands in r until they end or say to quit. If protocol is
// empty, it is detected from the first line.
func Run(ctx context.Context, r io.Reader, w io.Writer, protocol string, bot Bot) error {
	if bot.MoveTime == nil {
		bot.MoveTime = search.EvenMoveTime
	}
	s := &session{ctx: ctx, bot: bot, raw: w, out: bufio.NewWriter(w)}
	s.newGame(board.Othello.Start())
	// Replies are flushed only before a read, so a batch of commands costs one write.
	lines := bufio.NewScanner(flushingReader{r, s.out})
	lines.Buffer(nil, maxLine)
	var h handler
	for lines.Scan() {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if line == "" {
			continue
		}
		if h == nil {
			h = s.newHandler(cmp.Or(protocol, detectProtocol(line)))
			if background, ok := h.(interface{ finish() }); ok {
				defer background.finish()
			}
		}
		if err := h.handleLine(line); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return errors.Join(err, s.out.Flush())
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a line of input is longer than %d KiB", maxLine>>10)
	}
	return errors.Join(lines.Err(), s.out.Flush())
}

// flushingReader flushes out before each read.
type flushingReader struct {
	io.Reader
	out *bufio.Writer
}

func (f flushingReader) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.Reader.Read(p)
}

// session is the state that all the protocols' handlers share. It keeps only the
// current position of the game, since no protocol asks for a record.
type session struct {
	ctx      context.Context
	bot      Bot
	raw      io.Writer // what out writes to
	out      *bufio.Writer
	position board.Position
}

func detectProtocol(firstLine string) string {
	word, _, _ := strings.Cut(firstLine, " ")
	switch {
	case firstLine == "0" || firstLine == "1":
		return CodinGame
	case word == "nboard" || word == "set" || word == "ping":
		return NBoard
	case word == UCI || word == UGI:
		return word
	case firstLine[0] == '{':
		return JSONL
	}
	return GTP
}

func (s *session) newHandler(protocol string) handler {
	switch protocol {
	case CodinGame:
		return &codinGame{session: s}
	case NBoard:
		return &nboard{session: s}
	case UCI:
		return &uci{session: s, name: UCI, pass: "pass"}
	case UGI:
		return &uci{session: s, name: UGI, pass: "0000"}
	case JSONL:
		return jsonl{s}
	}
	return &gtp{session: s}
}

func (s *session) newGame(start board.Position) {
	s.position = start
	if s.bot.NewGame != nil {
		s.bot.NewGame()
	}
}

func (s *session) chooseMove(p board.Position, limit search.Limit) board.Square {
	return s.chooseMoveUntil(s.ctx, p, limit)
}

func (s *session) chooseMoveUntil(ctx context.Context, p board.Position, limit search.Limit) board.Square {
	if limit.MoveTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit.MoveTime)
		defer cancel()
	}
	return s.bot.Move(ctx, p, limit)
}

func (s *session) lastScore() (discs float64, depth int) {
	if s.bot.LastScore == nil {
		return 0, 0
	}
	return s.bot.LastScore()
}

// withReserve returns how much of a move's time to think for. The rest is for answering.
func withReserve(moveTime time.Duration) time.Duration { return moveTime * 9 / 10 }

func milliseconds(n int64) time.Duration {
	return time.Duration(min(n, longestTime.Milliseconds())) * time.Millisecond
}

// write buffers output. An error shows at the next flush.
func (s *session) write(parts ...string) {
	for _, part := range parts {
		_, _ = s.out.WriteString(part)
	}
}

// parseSeconds reads a time such as 1.5, 15:00 or 1:00:00, and caps it at a day.
func parseSeconds(text string) (time.Duration, bool) {
	var total float64
	for part := range strings.SplitSeq(text, ":") {
		value, err := strconv.ParseFloat(part, 64)
		if err != nil || !(value >= 0) {
			return 0, false
		}
		total = 60*total + value
	}
	return time.Duration(min(total, longestTime.Seconds()) * float64(time.Second)), true
}

// parseBoard reads 64 squares from a1, given the characters for Black and White.
// Any other character is an empty square.
func parseBoard(squares string, black, white byte, turn board.Colour) board.Position {
	p := board.Position{Turn: board.Black}
	for s := range board.Square(64) {
		switch squares[s] {
		case black:
			p.Mover |= s.Bit()
		case white:
			p.Other |= s.Bit()
		}
	}
	if turn == board.White {
		return p.Pass()
	}
	return p
}
