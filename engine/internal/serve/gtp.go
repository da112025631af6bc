package serve

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

var (
	gtpCommands = strings.Fields(`protocol_version name version known_command list_commands quit boardsize clear_board
		komi play genmove reg_genmove undo showboard time_settings time_left set_game list_games final_score
		gogui-rules_game_id gogui-rules_board_size gogui-rules_board gogui-rules_legal_moves gogui-rules_side_to_move
		gogui-rules_final_result`)

	errSyntax  = errors.New("syntax error")
	errIllegal = errors.New("illegal move")
)

// gtp handles the Go Text Protocol. The controller may send forced passes or leave
// them out.
type gtp struct {
	*session
	history      []board.Position // the earlier positions, for undo
	initialClock gtpClock         // from time_settings
	clocks       [2]gtpClock
}

func (g *gtp) handleLine(line string) error {
	line, _, _ = strings.Cut(line, "#")
	var buffer [5]string
	words, id := buffer[:0], ""
	for word := range strings.FieldsSeq(line) {
		words = append(words, word)
	}
	if len(words) > 1 && strings.Trim(words[0], "0123456789") == "" {
		id, words = words[0], words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	var args [3]string
	copy(args[:], words[1:])
	answer, err := g.execute(words[0], args)
	switch {
	case err != nil:
		g.write("?", id, " ", err.Error(), "\n\n")
	case answer == "":
		g.write("=", id, "\n\n")
	default:
		g.write("=", id, " ", answer, "\n\n")
	}
	if words[0] == "quit" {
		return io.EOF
	}
	return nil
}

func (g *gtp) execute(command string, args [3]string) (answer string, err error) {
	switch command {
	case "play":
		return "", g.play(args[0], args[1])
	case "genmove":
		return g.playOwnMove(args[0])
	case "reg_genmove":
		return g.suggestMove(args[0])
	case "clear_board":
		g.history, g.clocks = g.history[:0], [2]gtpClock{g.initialClock, g.initialClock}
		g.newGame(board.Othello.Start())
	case "undo":
		if len(g.history) == 0 {
			return "", errors.New("cannot undo")
		}
		g.position, g.history = g.history[len(g.history)-1], g.history[:len(g.history)-1]
	case "time_settings":
		return "", g.timeSettings(args)
	case "time_left":
		colour, known := gtpColour(args[0])
		clock, ok := parseClock(args[1], args[2])
		if !known || !ok {
			return "", errSyntax
		}
		g.clocks[colour].update(clock)
	case "boardsize":
		if args[0] != "8" {
			return "", errors.New("unacceptable size")
		}
	case "set_game":
		if !strings.EqualFold(args[0], "othello") {
			return "", errors.New("unsupported game")
		}
	case "komi", "quit":
	default:
		return g.answerQuery(command, args[0])
	}
	return "", nil
}

func (g *gtp) answerQuery(command, arg string) (string, error) {
	switch command {
	case "protocol_version":
		return "2", nil
	case "name":
		return g.bot.Name, nil
	case "version":
		return "", nil
	case "list_games":
		return "Othello", nil
	case "list_commands":
		return strings.Join(gtpCommands, "\n"), nil
	case "known_command":
		return strconv.FormatBool(slices.Contains(gtpCommands, arg)), nil
	case "showboard":
		squares := g.position.String()[:64]
		rows := []string{g.position.Turn.String() + " to move"}
		for ; squares != ""; squares = squares[8:] {
			rows = append(rows, squares[:8])
		}
		return strings.Join(rows, "\n"), nil
	}
	return g.answerRulesQuery(command)
}

func gtpColour(word string) (board.Colour, bool) {
	switch strings.ToLower(word) {
	case "b", "black":
		return board.Black, true
	case "w", "white":
		return board.White, true
	}
	return 0, false
}

// positionFor returns the position with the named colour to move, after a forced
// pass if need be.
func (g *gtp) positionFor(word string) (board.Position, error) {
	switch colour, ok := gtpColour(word); {
	case !ok:
		return g.position, errSyntax
	case colour == g.position.Turn:
		return g.position, nil
	case g.position.Moves() == 0:
		return g.position.Pass(), nil
	}
	return g.position, errors.New("wrong colour")
}

func (g *gtp) advance(next board.Position) {
	g.history, g.position = append(g.history, g.position), next
}

func (g *gtp) play(colour, word string) error {
	p, err := g.positionFor(colour)
	if err != nil {
		return err
	}
	next, legal := p.Pass(), p.Moves() == 0
	if move, ok := board.ParseSquare(word); ok {
		next, legal = p.Play(move)
	} else if !strings.EqualFold(word, "pass") {
		return errSyntax
	}
	if !legal {
		return errIllegal
	}
	g.advance(next)
	return nil
}

// playOwnMove is genmove: it chooses a move, plays it and charges the clock.
func (g *gtp) playOwnMove(colour string) (string, error) {
	p, err := g.positionFor(colour)
	if err != nil {
		return "", err
	}
	if p.Moves() == 0 {
		g.advance(p.Pass())
		return "pass", nil
	}
	began := time.Now()
	move := g.timedMove(p)
	g.clocks[p.Turn].spend(time.Since(began))
	next, _ := p.Play(move)
	g.advance(next)
	return move.String(), nil
}

// suggestMove is reg_genmove: it chooses a move, and changes neither the board
// nor the clock.
func (g *gtp) suggestMove(colour string) (string, error) {
	p, err := g.positionFor(colour)
	if err != nil {
		return "", err
	}
	if p.Moves() == 0 {
		return "pass", nil
	}
	return g.timedMove(p).String(), nil
}

func (g *gtp) timedMove(p board.Position) board.Square {
	return g.chooseMove(p, search.Limit{MoveTime: g.clocks[p.Turn].moveTime(g.bot, p)})
}
