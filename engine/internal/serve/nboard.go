package serve

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// nboard handles the NBoard protocol. It ignores unknown commands, as the protocol
// requires.
type nboard struct {
	*session
	depth int
	timed bool
	// left is the time left for each colour.
	left      [2]time.Duration
	increment time.Duration
}

func (n *nboard) handleLine(line string) (err error) {
	command, rest, _ := strings.Cut(line, " ")
	switch command {
	case "set":
		err = n.set(strings.TrimSpace(rest))
	case "move":
		err = n.move(strings.TrimSpace(rest))
	case "ping":
		n.write("pong ", rest, "\n")
	case "go":
		move, eval, depth := n.best()
		if depth > 0 {
			n.write("search ", move, " ", eval, " 0 ", strconv.Itoa(depth), "\n=== ", move, "/", eval, "\n")
		} else {
			n.write("=== ", move, "\n")
		}
	case "hint":
		move, eval, depth := n.best()
		n.write("search ", move, " ", eval, " 0 ", strconv.Itoa(cmp.Or(depth, n.depth)), "\nstatus\n")
	case "learn":
		n.write("learned\n")
	case "quit":
		return io.EOF
	}
	if err != nil {
		n.write("status ", err.Error(), "\n")
	}
	return nil
}

func (n *nboard) set(rest string) error {
	what, value, _ := strings.Cut(rest, " ")
	switch what {
	case "depth":
		depth, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || depth < 1 {
			return fmt.Errorf("%.20q is not a depth", value)
		}
		n.depth = depth
		n.write("set myname ", n.bot.Name, "\n")
	case "game":
		return n.setGame(value)
	}
	return nil
}

var ggfTag = regexp.MustCompile(`([A-Z]+)\[([^\]]*)\]`)

// setGame reads the start, time control and moves of a GGF game. It does not use
// record.ReadGGF, which would refuse a game for mistakes in tags that do not
// matter here.
func (n *nboard) setGame(ggf string) error {
	n.newGame(board.Othello.Start())
	n.timed = false
	for _, tag := range ggfTag.FindAllStringSubmatch(ggf, -1) {
		key, value := tag[1], tag[2]
		switch key {
		case "BO":
			text := strings.Join(strings.Fields(value), "")
			if len(text) != 66 || text[0] != '8' {
				return errors.New("the board is not 8 by 8")
			}
			n.position = parseBoard(text[1:65], '*', 'O', board.Black)
			if text[65] == 'O' {
				n.position = n.position.Pass()
			}
		case "TI":
			parts := strings.Split(value+"/", "/")
			main, _ := parseSeconds(parts[0])
			n.increment, _ = parseSeconds(parts[1])
			n.timed, n.left = main > 0, [2]time.Duration{main, main}
		case "B", "W":
			if err := n.move(value); err != nil {
				return err
			}
		}
	}
	return nil
}

// move plays a move written as MOVE/EVAL/SECONDS. EVAL and SECONDS may be left
// out.
func (n *nboard) move(text string) error {
	word, rest, _ := strings.Cut(text, "/")
	move, ok := board.ParseSquare(word)
	if !ok && n.position.Moves() == 0 && strings.HasPrefix(strings.ToLower(word), "pa") {
		n.position = n.position.Pass()
		return nil
	}
	if ok {
		n.position, ok = n.position.Follow(move)
	}
	if !ok {
		return fmt.Errorf("%.20q is not a legal move", word)
	}
	if n.timed {
		_, spent, _ := strings.Cut(rest, "/")
		took, _ := parseSeconds(spent)
		n.left[n.position.Turn.Opponent()] += n.increment - took
	}
	return nil
}

// best asks the bot for a move. The depth is 0 if the bot reports no evaluation.
func (n *nboard) best() (move, eval string, depth int) {
	p, limit := n.position, search.Limit{Depth: n.depth}
	if p.Moves() == 0 {
		return "PA", "0", 0
	}
	if n.timed {
		limit.MoveTime = n.bot.MoveTime(p, n.left[p.Turn], n.increment)
	}
	move = strings.ToUpper(n.chooseMove(p, limit).String())
	if n.bot.LastScore == nil {
		return move, "0", 0
	}
	discs, depth := n.bot.LastScore()
	return move, strconv.FormatFloat(discs, 'f', 2, 64), depth
}
