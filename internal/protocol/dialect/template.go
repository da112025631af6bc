package dialect

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Script is a Form that is ready to use.
type Script struct {
	*Form
	args                            [][]part
	begin, tell, ask, askAgain, end []part
	ready, keepRunning              pattern
	answers                         []pattern
	// squares spells each square, and then a pass.
	squares [pass + 1]string
}

// pass stands for a pass among squares.
const pass board.Square = 64

// Places has the values of the placeholders that only the worker can choose.
type Places struct {
	AskFile, AnswerFile string
	Port                int
}

// Compile prepares a form that has passed Check.
func (f *Form) Compile() *Script {
	s := &Script{
		Form: f, begin: split(f.Begin), tell: split(f.Tell), ask: split(f.Ask), askAgain: split(f.AskAgain), end: split(f.End),
		ready: f.compilePattern(f.Ready), keepRunning: f.compilePattern(f.KeepRunning),
	}
	for _, arg := range f.Args {
		s.args = append(s.args, split(arg))
	}
	for _, answer := range f.Answer {
		s.answers = append(s.answers, f.compilePattern(answer))
	}
	spelling := split(f.Square)
	for at := range pass {
		for _, p := range spelling {
			s.squares[at] += p.text + coordinate(p.name, int(at))
		}
	}
	s.squares[pass] = f.Pass
	return s
}

func coordinate(name string, at int) string {
	switch x, y := at%8, at/8; name {
	case letter:
		return "abcdefgh"[x : x+1]
	case capitalLetter:
		return "ABCDEFGH"[x : x+1]
	case columnFrom1:
		return strconv.Itoa(x + 1)
	case rowFrom1:
		return strconv.Itoa(y + 1)
	case columnFrom0:
		return strconv.Itoa(x)
	case rowFrom0:
		return strconv.Itoa(y)
	case index:
		return strconv.Itoa(at)
	}
	return ""
}

// Arguments returns what follows the engine's command. For a process that plays a whole game, the turn is its GameTurn.
func (s *Script) Arguments(t *protocol.Turn, places Places) (args []string) {
	for _, arg := range s.args {
		args = append(args, string(s.fill(nil, arg, t, places)))
	}
	return args
}

// GameTurn returns the turn that gives placeholders their values before a game's first move.
func GameTurn(colour board.Colour, limit protocol.Limit) *protocol.Turn {
	return &protocol.Turn{Position: board.Position{Turn: colour}, Left: limit.Clock, MoveTime: limit.MoveTime, Limit: limit}
}

// AppendAsk appends the lines that ask for a move, after any that tell the opponent's.
func (s *Script) AppendAsk(out []byte, t *protocol.Turn) []byte {
	if s.Tell != "" {
		out = s.appendTold(out, t)
	}
	return s.appendLines(out, s.ask, t)
}

func (s *Script) appendTold(out []byte, t *protocol.Turn) []byte {
	list := s.sinceLastTurn(appendHistory(nil, t))
	for i := 0; i < len(list); i += 2 {
		if list[i] == pass {
			continue
		}
		template := slices.Clone(s.tell)
		for at, p := range template {
			if p.name == square {
				template[at] = part{text: s.squares[list[i]]}
			}
		}
		out = s.appendLines(out, template, t)
	}
	return out
}

// sinceLastTurn returns the end of a history that the bot has not seen. Every second move of it is the opponent's.
func (s *Script) sinceLastTurn(history []board.Square) []board.Square {
	// A bot that is not asked when it must pass has missed the moves before its passes.
	from := len(history) - 1
	for !s.AskToPass && from >= 2 && history[from-1] == pass {
		from -= 2
	}
	return history[max(0, from):]
}

// AppendAskAgain is AppendAsk for a process that has asked to keep running.
func (s *Script) AppendAskAgain(out []byte, t *protocol.Turn) []byte {
	return s.appendLines(out, s.askAgain, t)
}

// appendLines fills in a template, and ends its last line. An empty template has no lines.
func (s *Script) appendLines(out []byte, template []part, t *protocol.Turn) []byte {
	before := len(out)
	out = s.fill(out, template, t, Places{})
	if len(template) > 0 && (len(out) == before || out[len(out)-1] != '\n') {
		out = append(out, '\n')
	}
	return out
}

func (s *Script) fill(out []byte, template []part, t *protocol.Turn, places Places) []byte {
	for _, p := range template {
		switch p.name {
		case "":
			out = append(out, p.text...)
		case boardCells:
			out = s.appendBoard(out, t.Position)
		case side:
			out = append(out, [...]string{s.Sides.Black, s.Sides.White}[t.Position.Turn]...)
		case opponent:
			out = append(out, [...]string{s.Sides.White, s.Sides.Black}[t.Position.Turn]...)
		case legal, last, moves, history, ownMoves, opponentMoves, turnNumber:
			out = s.appendMoves(out, p.name, t)
		case moveTimeS:
			out = strconv.AppendFloat(out, float64(milliseconds(t.MoveTime))/1000, 'f', -1, 64)
		case askFile:
			out = append(out, places.AskFile...)
		case answerFile:
			out = append(out, places.AnswerFile...)
		case port:
			out = strconv.AppendInt(out, int64(places.Port), 10)
		default:
			out = strconv.AppendInt(out, number(p.name, t), 10)
		}
	}
	return out
}

func milliseconds(d time.Duration) int64 { return max(1, d.Milliseconds()) }

func number(name string, t *protocol.Turn) int64 {
	switch name {
	case blackDiscs:
		return int64(bits.OnesCount64(discsOf(t.Position, board.Black)))
	case whiteDiscs:
		return int64(bits.OnesCount64(discsOf(t.Position, board.White)))
	case legalCount:
		return int64(bits.OnesCount64(t.Position.Moves()))
	case depth:
		return int64(t.Limit.Depth)
	case clock:
		// The least of the two is all that the bot can be sure to have.
		if t.Limit.Clock > 0 {
			return milliseconds(min(t.Left, cmp.Or(t.Limit.MoveTime, t.Left)))
		}
	}
	return milliseconds(t.MoveTime)
}

func discsOf(p board.Position, colour board.Colour) uint64 {
	if p.Turn == colour {
		return p.Mover
	}
	return p.Other
}

func (s *Script) appendBoard(out []byte, p board.Position) []byte {
	black, white := discsOf(p, board.Black), discsOf(p, board.White)
	for at := range board.Square(64) {
		if at%8 > 0 {
			out = append(out, s.Between.Cells...)
		} else if at > 0 {
			out = append(out, s.Between.Rows...)
		}
		switch {
		case black&at.Bit() != 0:
			out = append(out, s.Discs.Black...)
		case white&at.Bit() != 0:
			out = append(out, s.Discs.White...)
		default:
			out = append(out, s.Discs.Empty...)
		}
	}
	return out
}

func (s *Script) appendMoves(out []byte, name string, t *protocol.Turn) []byte {
	var buffer [2*64 + 2]board.Square
	list, step := buffer[:0], 1
	switch name {
	case moves:
		list = t.Moves
	case legal:
		for open := t.Position.Moves(); open != 0; open &= open - 1 {
			list = append(list, board.Square(bits.TrailingZeros64(open)))
		}
	default:
		list = appendHistory(list, t)
	}
	switch name {
	case turnNumber:
		return strconv.AppendInt(out, int64(len(list)+1)/2, 10)
	case last:
		list, step = s.sinceLastTurn(list), 2
	case ownMoves:
		list, step = list[1:], 2
	case opponentMoves:
		step = 2
	}
	for i := 0; i < len(list); i += step {
		if i > 0 {
			out = append(out, s.Between.Moves...)
		}
		out = append(out, s.squares[list[i]]...)
	}
	return out
}

// appendHistory appends the game as the side to move has seen it: its opponent's moves and its own by turns,
// with passes, and beginning and ending with its opponent's. A pass stands for the move before the game's first.
func appendHistory(list []board.Square, t *protocol.Turn) []board.Square {
	p := t.Start
	if p.Turn == t.Position.Turn {
		list = append(list, pass)
	}
	for _, move := range t.Moves {
		if p.Moves() == 0 {
			p, list = p.Pass(), append(list, pass)
		}
		p, _ = p.Play(move)
		list = append(list, move)
	}
	if p.Turn != t.Position.Turn {
		list = append(list, pass)
	}
	return list
}
