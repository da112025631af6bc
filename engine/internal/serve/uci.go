package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
	"github.com/outflank-reversi/outflank/engine/record"
)

// uci handles UCI and UGI, and after the handshake takes the words of either in both. It ignores unknown commands, as they require. A
// search runs on its own goroutine, so that stop and isready are answered during it.
type uci struct {
	*session
	// name is the protocol's, and pass is how its engines spell one.
	name, pass string
	// writing guards the session's raw output, which the search writes to as well.
	writing sync.Mutex
	// searched closes when the last search has answered, and stop ends that search.
	searched chan struct{}
	stop     context.CancelFunc
	infinite bool
}

func (u *uci) say(format string, args ...any) {
	u.writing.Lock()
	defer u.writing.Unlock()
	fmt.Fprintf(u.raw, format+"\n", args...) // a controller that has gone also ends the input
}

func (u *uci) handleLine(line string) error {
	words := strings.Fields(line)
	switch words[0] {
	case "isready":
		u.say("readyok")
	case "stop":
		u.endSearch(true)
	case u.name:
		u.say("id name %s\n%sok", u.bot.Name, u.name)
	case "ucinewgame", "uginewgame":
		u.finish()
		u.newGame(board.Othello.Start())
	case "position":
		if p, err := parseUCIPosition(words[1:]); err != nil {
			u.say("info string error: %v", err)
		} else {
			u.position = p
		}
	case "go":
		u.finish()
		u.startSearch(words[1:])
	case "query":
		u.say("response %s", u.answerQuery(append(words, "")[1]))
	case "quit":
		u.endSearch(true)
		return io.EOF
	}
	return nil
}

// finish waits for a search that has a limit, and stops one that has none.
func (u *uci) finish() { u.endSearch(u.infinite) }

func (u *uci) endSearch(now bool) {
	if u.searched == nil {
		return
	}
	if now {
		u.stop()
	}
	<-u.searched
	u.stop()
}

func (u *uci) startSearch(words []string) {
	p, limit := u.position, u.parseLimit(words)
	ctx, stop := context.WithCancel(u.ctx)
	searched, infinite := make(chan struct{}), slices.Contains(words, "infinite")
	u.searched, u.stop, u.infinite = searched, stop, infinite
	if infinite {
		limit.MoveTime = longestTime
	}
	go func() {
		defer close(searched)
		move := u.pass
		if p.Moves() != 0 {
			move = u.chooseMoveUntil(ctx, p, limit).String()
			if discs, depth := u.lastScore(); depth > 0 {
				u.say("info depth %d score cp %d pv %s", depth, int(math.Round(100*discs)), move)
			}
		}
		if infinite {
			<-ctx.Done()
		}
		u.say("bestmove %s", move)
	}()
}

// parseLimit reads the words after "go".
func (u *uci) parseLimit(words []string) search.Limit {
	number := func(names ...string) (int64, bool) {
		at := slices.IndexFunc(words, func(word string) bool { return slices.Contains(names, word) })
		if at < 0 || at+1 == len(words) {
			return 0, false
		}
		n, err := strconv.ParseInt(words[at+1], 10, 64)
		return max(0, n), err == nil
	}
	depth, _ := number("depth")
	nodes, _ := number("nodes")
	moveTime, _ := number("movetime")
	limit := search.Limit{Depth: int(min(depth, 64)), Nodes: nodes, MoveTime: withReserve(milliseconds(moveTime))}
	side := [2][2]string{{"b", "p1"}, {"w", "p2"}}[u.position.Turn]
	if left, timed := number(side[0]+"time", side[1]+"time"); timed {
		increment, _ := number(side[0]+"inc", side[1]+"inc")
		share := u.bot.MoveTime(u.position, milliseconds(left), milliseconds(increment))
		if limit.MoveTime == 0 || share < limit.MoveTime {
			limit.MoveTime = max(time.Microsecond, share)
		}
	}
	return limit
}

func (u *uci) answerQuery(question string) string {
	p := u.position
	switch question {
	case "p1turn":
		return strconv.FormatBool(p.Turn == board.Black)
	case "gameover":
		return strconv.FormatBool(p.Over())
	case "result":
		if p.Over() {
			return [3]string{"p2win", "draw", "p1win"}[1+max(-1, min(1, p.Margin(board.Black)))]
		}
	}
	return "none"
}

var fenRuns = strings.NewReplacer("/", "", "1", "-", "2", "--", "3", "---", "4", "----", "5", "-----", "6", "------", "7", "-------", "8", "--------")

// parseUCIPosition reads the words after "position". A board is 64 squares from a1, or rows from 1 to 8 with counts
// of empty squares. A forced pass may be written or left out.
func parseUCIPosition(words []string) (p board.Position, err error) {
	start, moves := words, []string(nil)
	if at := slices.Index(words, "moves"); at >= 0 {
		start, moves = words[:at], words[at+1:]
	}
	switch {
	case len(start) == 1 && start[0] == "startpos":
		p = board.Othello.Start()
	case len(start) >= 3 && start[0] == "fen":
		if p, err = record.ParsePosition(fenRuns.Replace(start[1]) + start[2]); err != nil {
			return p, err
		}
	default:
		return p, errors.New("a position is startpos, or fen with a board and the side to move")
	}
	for _, word := range moves {
		move, legal := board.ParseSquare(word)
		if legal {
			p, legal = p.Follow(move)
		} else if p.Moves() == 0 && slices.Contains([]string{"pass", "0000", "--"}, strings.ToLower(word)) {
			p, legal = p.Pass(), true
		}
		if !legal {
			return p, fmt.Errorf("%.20q is not a legal move", word)
		}
	}
	return p, nil
}
