// Familybot is a bot for each family that has a preset: familybot FAMILY ARGS... It shares no code with the presets,
// and exits with status 3 on anything that the family's own referee would not send. It plays its first legal move.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

var stdin = bufio.NewReader(os.Stdin)

func main() {
	switch family, args := os.Args[1], os.Args[2:]; family {
	case "caltech":
		caltech(args, choose)
	case "caltech-random":
		caltech(args, chooseAtRandom)
	case "columbia":
		columbia(args, `([12])`)
	case "toronto":
		columbia(args, `([12]),[1-9]\d*,[01],[01],[01]`)
	case "umea":
		umea(args)
	case "nthu":
		nthu(args)
	case "aothello":
		aothello(args)
	case "botzone", "botzone-simple", "botzone-staying", "botzone-simple-staying":
		botzone(args, strings.Contains(family, "simple"), strings.Contains(family, "staying"))
	case "plain":
		plain(args)
	default:
		require(false, "a family")
	}
}

func require(holds bool, what string) {
	if !holds {
		fmt.Fprintln(os.Stderr, "expected", what)
		os.Exit(3)
	}
}

// match returns the groups of an expression that must match all of text.
func match(expression, text string) []string {
	groups := regexp.MustCompile(`^` + expression + `$`).FindStringSubmatch(text)
	require(groups != nil, fmt.Sprintf("%s, not %q", expression, text))
	return groups[1:]
}

func readLine(from *bufio.Reader, expression string) []string {
	line, err := from.ReadString('\n')
	if err != nil {
		os.Exit(0)
	}
	return match(expression+"\n", line)
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// position reads the cells of a board by rows, and ignores any other characters.
func position(cells, black, white, empty string, blackToMove bool) (p board.Position) {
	var at board.Square
	for _, c := range strings.Split(cells, "") {
		switch c {
		case black:
			p.Mover |= at.Bit()
		case white:
			p.Other |= at.Bit()
		case empty:
		default:
			continue
		}
		at++
	}
	require(at == 64, "64 cells")
	if !blackToMove {
		p = p.Pass()
	}
	return p
}

// choose returns the column and the row of the first legal move, or -1 and -1.
func choose(p board.Position) (x, y int) {
	if p.Moves() == 0 {
		return -1, -1
	}
	at := bits.TrailingZeros64(p.Moves())
	return at % 8, at / 8
}

func chooseAtRandom(p board.Position) (x, y int) {
	for p.Moves() != 0 {
		if at := rand.IntN(64); p.Moves()>>at&1 != 0 {
			return at % 8, at / 8
		}
	}
	return -1, -1
}

func mustChoose(p board.Position) (x, y int) {
	require(p.Moves() != 0, "to be asked only with a move")
	return choose(p)
}

// play makes a move or a pass, which must be legal.
func play(p board.Position, x, y int) board.Position {
	if x == -1 && y == -1 {
		require(p.Moves() == 0, "a pass only without a move")
		return p.Pass()
	}
	next, legal := p.Play(board.Square(8*y + x))
	require(legal, "a legal move")
	return next
}

const pair = `(-1|[0-7]) (-1|[0-7])`

func caltech(args []string, choose func(board.Position) (x, y int)) {
	side := match(`(Black|White)`, strings.Join(args, " "))[0]
	fmt.Println("Init done")
	p := board.Othello.Start()
	for first := true; ; first = false {
		turn := readLine(stdin, pair+` [1-9]\d*`)
		if first && side == "Black" {
			require(turn[0] == "-1" && turn[1] == "-1", "no move yet")
		} else {
			p = play(p, number(turn[0]), number(turn[1]))
		}
		x, y := choose(p)
		p = play(p, x, y)
		fmt.Println(x, y)
	}
}

func columbia(args []string, handshake string) {
	require(len(args) == 0, "no arguments")
	fmt.Println("Mock AI")
	black := readLine(stdin, handshake)[0] == "1"
	const row = `\([012](?:, [012]){7}\)`
	for {
		score := readLine(stdin, `(SCORE|FINAL) (\d+) (\d+)`)
		if score[0] == "FINAL" {
			if path := os.Getenv("FINALS"); path != "" {
				f, _ := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
				fmt.Fprintln(f, score[1], score[2])
			}
			continue
		}
		cells := readLine(stdin, `(\(`+row+`(?:, `+row+`){7}\))`)[0]
		require(number(score[1]) == strings.Count(cells, "1") && number(score[2]) == strings.Count(cells, "2"), "the board's score")
		fmt.Println(mustChoose(position(cells, "1", "2", "0", black)))
	}
}

func umea(args []string) {
	turn := match(`([WB])([EOX]{64}) [0-9.]+`, strings.Join(args, " "))
	if strings.Count(turn[1], "E") == 60 {
		require(turn[0] == "W" && turn[1][27:37] == "OXEEEEEEXO", "White to start, on d4 and e5")
	}
	if x, y := choose(position(turn[1], "X", "O", "E", turn[0] == "B")); x < 0 {
		fmt.Print("pass")
	} else {
		fmt.Printf("(%d,%d)", y+1, x+1) // the referee needs no line end
	}
}

func nthu(args []string) {
	require(len(args) == 2, "two files")
	text, _ := os.ReadFile(args[0])
	state := match(`([12])\n((?:[012](?: [012]){7}\n){8})(\d+)\n((?:[0-7] [0-7]\n)+)`, string(text))
	p := position(state[1], "1", "2", "0", state[0] == "1")
	var listed uint64
	for line := range strings.Lines(state[3]) {
		listed |= 1 << (8*number(line[:1]) + number(line[2:3]))
	}
	require(listed == p.Moves() && number(state[2]) == bits.OnesCount64(listed), "the legal moves")
	action, err := os.OpenFile(args[1], os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	require(err == nil, "no action file yet")
	x, y := mustChoose(p)
	fmt.Println("3 3") // the referee reads no stdout
	fmt.Fprintf(action, "3 3\n%d %d\n7", y, x)
}

func aothello(args []string) {
	require(len(args) == 2 && args[1] == "127.0.0.1", "a port and the loopback address")
	conn, err := net.Dial("tcp", net.JoinHostPort(args[1], args[0]))
	require(err == nil, "a server")
	const row = `\[[012](?:,[012]){7}\]`
	for buffer := make([]byte, 1024); ; {
		n, err := conn.Read(buffer) // the starter kits take one read for one message
		if err != nil {
			return
		}
		turn := match(`\{"board":(\[`+row+`(?:,`+row+`){7}\]),"maxTurnTime":[1-9]\d*,"player":([12])\}\n`, string(buffer[:n]))
		x, y := mustChoose(position(turn[0], "1", "2", "0", turn[1] == "1"))
		fmt.Println(strings.Repeat("thinking ", 1000)) // soon more than a pipe holds
		fmt.Fprintf(conn, "[%d, %d]\n", y, x)
	}
}

type point struct{ X, Y int }

func botzone(args []string, simple, staying bool) {
	require(len(args) == 0, "no arguments")
	readPoint := func() (at point) {
		if simple {
			xy := readLine(stdin, pair)
			return point{number(xy[0]), number(xy[1])}
		}
		require(json.Unmarshal([]byte(readLine(stdin, `(\{"x":.*)`)[0]), &at) == nil, "a request")
		return at
	}
	var game struct{ Requests, Responses []point }
	if simple {
		for turn := number(readLine(stdin, `([1-9]\d*)`)[0]); turn > 1; turn-- {
			game.Requests, game.Responses = append(game.Requests, readPoint()), append(game.Responses, readPoint())
		}
		game.Requests = append(game.Requests, readPoint())
	} else {
		require(json.Unmarshal([]byte(readLine(stdin, `(.*)`)[0]), &game) == nil && len(game.Requests) == len(game.Responses)+1, "the history")
	}
	if !staying {
		rest, _ := io.ReadAll(stdin)
		require(len(rest) == 0, "the end of the input")
	}
	p := board.Othello.Start()
	for i, request := range game.Requests {
		if i > 0 || request.X >= 0 {
			p = play(p, request.X, request.Y)
		}
		if i < len(game.Responses) {
			p = play(p, game.Responses[i].X, game.Responses[i].Y)
		}
	}
	for {
		x, y := choose(p)
		if p = play(p, x, y); simple {
			fmt.Println(x, y)
		} else {
			fmt.Printf(`{"debug": "", "response": {"x": %d, "y": %d}}`+"\n", x, y)
		}
		if !staying {
			return
		}
		fmt.Println(">>>BOTZONE_REQUEST_KEEP_RUNNING<<<")
		request := readPoint()
		p = play(p, request.X, request.Y)
	}
}

// plain speaks the manual's first dialect.
func plain(args []string) {
	require(len(args) == 0, "no arguments")
	for {
		turn := readLine(stdin, `([XO-]{64}) ([XO])`)
		x, y := mustChoose(position(turn[0], "X", "O", "-", turn[1] == "X"))
		fmt.Printf("Shall I play a1?\ni PLAY %c%d\n", 'A'+x, y+1)
	}
}
