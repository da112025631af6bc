// Package uci speaks chess's Universal Chess Interface as Othello engines have adapted it, and the Universal Game
// Interface, which differs from it only in spelling. Each turn sends the whole game.
package uci

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// spelling is what differs between the two protocols. Neither defines a pass or a position for Othello, so those
// are what the known engines take.
type spelling struct {
	name string
	// pass is the usual word for a pass, and otherPass the one that a config can choose.
	pass, otherPass string
	// sides has the start of the words for each side's time and increment.
	sides       [2]string
	appendBoard func(out []byte, p board.Position) []byte
}

// UCI and UGI declare what the two protocols can do.
var (
	UCI = declare(spelling{name: "uci", pass: "pass", otherPass: "0000", sides: [2]string{" w", " b"}, appendBoard: appendSquares})
	UGI = declare(spelling{name: "ugi", pass: "0000", otherPass: "pass", sides: [2]string{" p1", " p2"}, appendBoard: appendFEN})
)

func declare(s spelling) protocol.Protocol {
	return protocol.Protocol{
		Name:                s.name,
		Title:               strings.ToUpper(s.name),
		NewDialogue:         func(conn protocol.Conn) protocol.Dialogue { return &dialogue{spelling: s, conn: conn} },
		Takes:               protocol.Takes{Depth: true, Nodes: true, MoveTime: true, Clock: true, Position: true, OwnMoves: true},
		Reports:             protocol.Reports{Eval: true, Depth: true},
		DefaultMoveTime:     time.Second, // a bare "go" may search for ever
		OptionLine:          optionLine,
		Passes:              []string{protocol.PassesSent, s.otherPass},
		StartTimeoutMessage: "no " + s.name + "ok and readyok within timeouts.start of %v; check that it speaks " + strings.ToUpper(s.name) + " and flushes its output",
		PassAdvice:          "A pass is sent among the moves as " + s.pass + `; for an engine that spells it ` + s.otherPass + `, set passes: "` + s.otherPass + `".`,
	}
}

type dialogue struct {
	spelling
	conn    protocol.Conn
	limit   protocol.Limit
	options options

	// game is the position command, with the moves that known counts. position is the board after them.
	game     []byte
	known    int
	position board.Position
	// noMoves is the length of game before its first move.
	noMoves  int
	passWord string
	out      []byte
}

func (d *dialogue) Greet(init []string, limit protocol.Limit) error {
	d.limit, d.options = limit, options{}
	if err := d.conn.Send([]byte(d.name + "\n")); err != nil {
		return err
	}
	if err := d.skipTo(d.name+"ok", d.options.add); err != nil {
		return err
	}
	return d.sendWhenReady(init)
}

// sendWhenReady sends lines, and waits until the engine has dealt with them. It returns a Warning if they set an
// option in a way that the engine did not list.
func (d *dialogue) sendWhenReady(lines []string, more ...string) error {
	d.out = protocol.AppendLines(protocol.AppendLines(protocol.AppendLines(d.out[:0], lines...), more...), "isready")
	if err := d.conn.Send(d.out); err != nil {
		return err
	}
	return cmp.Or(d.skipTo("readyok", func([]byte) {}), d.options.check(lines))
}

func (d *dialogue) skipTo(last string, skipped func(line []byte)) error {
	for {
		line, err := d.conn.ReadLine()
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		if err != nil || string(line) == last {
			return err
		}
		skipped(line)
	}
}

func (d *dialogue) NewGame(g protocol.GameStart) error {
	d.known, d.position, d.passWord = g.Plies, g.Position, d.pass
	if g.Passes == d.otherPass {
		d.passWord = d.otherPass
	}
	if g.Position == g.UsualStart() {
		d.game = append(d.game[:0], "position startpos"...)
	} else {
		d.game = d.appendBoard(append(d.game[:0], "position fen "...), g.Position)
	}
	d.noMoves = len(d.game)
	return d.sendWhenReady(g.Init, d.name+"newgame")
}

func (d *dialogue) addMove(word string) {
	if len(d.game) == d.noMoves {
		d.game = append(d.game, " moves"...)
	}
	d.game = append(append(d.game, ' '), word...)
}

func (d *dialogue) Ask(turn protocol.Turn) error {
	for _, move := range turn.Moves[d.known:] {
		if d.position.Moves() == 0 {
			d.addMove(d.passWord)
		}
		d.position, _ = d.position.Follow(move)
		d.addMove(move.String())
	}
	if d.position.Turn != turn.Position.Turn {
		d.addMove(d.passWord)
	}
	d.known, d.position = len(turn.Moves), turn.Position
	d.out = d.appendGo(append(append(d.out[:0], d.game...), '\n'), turn.Left)
	return d.conn.Send(d.out)
}

// appendGo gives the engine's own clock for both sides, since its opponent may have another or none.
func (d *dialogue) appendGo(out []byte, left time.Duration) []byte {
	number := func(side, word string, n int64) {
		out = strconv.AppendInt(append(append(out, side...), word...), n, 10)
	}
	out = append(out, "go"...)
	// Engines take a time of 0 for no limit.
	if d.limit.Clock > 0 {
		for _, side := range d.sides {
			number(side, "time ", max(1, left.Milliseconds()))
		}
		for _, side := range d.sides {
			number(side, "inc ", d.limit.Increment.Milliseconds())
		}
	}
	if d.limit.MoveTime > 0 {
		number(" ", "movetime ", max(1, d.limit.MoveTime.Milliseconds()))
	}
	if d.limit.Depth > 0 {
		number(" ", "depth ", int64(d.limit.Depth))
	}
	if d.limit.Nodes > 0 {
		number(" ", "nodes ", d.limit.Nodes)
	}
	return append(out, '\n')
}

// Answer skips lines other than info and bestmove, as the protocols ask.
func (d *dialogue) Answer() (protocol.Answer, error) {
	var reports searchReports
	for {
		line, err := d.conn.ReadLine()
		if err != nil {
			return protocol.Answer{}, err
		}
		switch word, rest := protocol.CutWord(line); string(word) {
		case "info":
			reports.add(rest, d.position.Empties())
		case "bestmove":
			square, _ := protocol.CutWord(rest)
			move, _, why := protocol.ParseMove(d.position, square)
			if why == "" {
				return reports.answer(move), nil
			} else if bytes.EqualFold(square, []byte("resign")) {
				return protocol.Answer{}, protocol.ErrResigned
			}
			return protocol.Answer{}, &protocol.Violation{Command: "go", Reply: string(line), Why: why}
		}
	}
}

func (d *dialogue) Quit() bool { return d.conn.Send([]byte("quit\n")) == nil }

// appendSquares writes 64 of X, O and - from a1, and the side to move.
func appendSquares(out []byte, p board.Position) []byte { return append(out, p.String()...) }

// appendFEN writes the rows from 1 to 8, with x, o and counts of empty squares, and the side to move.
func appendFEN(out []byte, p board.Position) []byte {
	text := strings.ToLower(p.String())
	for s := range 64 {
		if s > 0 && s%8 == 0 {
			out = append(out, '/')
		}
		switch {
		case text[s] != '-':
			out = append(out, text[s])
		case s%8 > 0 && text[s-1] == '-':
			out[len(out)-1]++
		default:
			out = append(out, '1')
		}
	}
	return append(out, text[64:]...)
}
