// Package serve is an engine's side of the protocols.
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

// The protocols.
const (
	GTP       = "gtp"
	NBoard    = "nboard"
	CodinGame = "codingame"
)

// Bot is what is served.
type Bot struct {
	Name string
	// NewGame may be nil.
	NewGame func()
	Move    func(ctx context.Context, p board.Position, limit search.Limit) board.Square
	// Share, unless nil, replaces search.Share.
	Share func(p board.Position, left, increment time.Duration) time.Duration
	// Verdict, unless nil, gives the lead expected after the last move, and the
	// depth that found it or 0.
	Verdict func() (discs float64, depth int)
}

// A speaker answers one line. It returns io.EOF to quit.
type speaker interface{ hear(line string) error }

const maxLine = 64 << 10

// Run answers until the input ends. An empty protocol is told from the first line.
func Run(ctx context.Context, r io.Reader, w io.Writer, protocol string, bot Bot) error {
	if bot.Share == nil {
		bot.Share = search.Share
	}
	s := &session{ctx: ctx, bot: bot, out: bufio.NewWriter(w)}
	s.newGame(board.Othello.Start())
	// Replies leave only when the input runs dry, so a batch costs one write.
	lines := bufio.NewScanner(flusher{r, s.out})
	lines.Buffer(nil, maxLine)
	var talk speaker
	for lines.Scan() {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if line == "" {
			continue
		}
		if talk == nil {
			talk = s.speaker(cmp.Or(protocol, detectProtocol(line)))
		}
		if err := talk.hear(line); errors.Is(err, io.EOF) {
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

type flusher struct {
	io.Reader
	out *bufio.Writer
}

func (f flusher) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.Reader.Read(p)
}

// session is what the protocols have in common.
type session struct {
	ctx      context.Context
	bot      Bot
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
	}
	return GTP
}

func (s *session) speaker(protocol string) speaker {
	switch protocol {
	case CodinGame:
		return &codinGame{session: s}
	case NBoard:
		return &nboard{session: s}
	}
	return &gtp{session: s}
}

func (s *session) newGame(start board.Position) {
	s.position = start
	if s.bot.NewGame != nil {
		s.bot.NewGame()
	}
}

func (s *session) think(p board.Position, limit search.Limit) board.Square {
	ctx := s.ctx
	if limit.MoveTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit.MoveTime)
		defer cancel()
	}
	return s.bot.Move(ctx, p, limit)
}

// say leaves a failure to the next flush.
func (s *session) say(parts ...string) {
	for _, part := range parts {
		_, _ = s.out.WriteString(part)
	}
}

// seconds reads a time of up to a day, such as 1.5, 15:00 or 1:00:00.
func seconds(text string) (time.Duration, bool) {
	var total float64
	for part := range strings.SplitSeq(text, ":") {
		value, err := strconv.ParseFloat(part, 64)
		if err != nil || !(value >= 0) {
			return 0, false
		}
		total = 60*total + value
	}
	return time.Duration(min(total, 24*60*60) * float64(time.Second)), true
}

// readBoard reads 64 squares from a1, given the marks of Black and White.
func readBoard(squares string, black, white byte, turn board.Colour) board.Position {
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
