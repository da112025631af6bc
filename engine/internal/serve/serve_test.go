package serve

import (
	"context"
	"math/bits"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// talk serves a bot that plays its first legal move.
func talk(t *testing.T, input string) (output string, last search.Limit, err error) {
	var out strings.Builder
	err = Run(t.Context(), strings.NewReader(input), &out, "", Bot{
		Name: "bot",
		Move: func(_ context.Context, p board.Position, limit search.Limit) board.Square {
			last = limit
			if p.Moves() == 0 {
				t.Errorf("asked to move in %v", p)
			}
			return board.Square(bits.TrailingZeros64(p.Moves()))
		},
	})
	return out.String(), last, err
}

const (
	// Black must pass after the moves of gtpToPass and of ggfToPass.
	gtpToPass = "play b d3\nplay w c3\nplay b b3\nplay w b2\nplay b f5\nplay w a3\nplay b a1\nplay w c1\n"
	ggfStart  = "BO[8 ---------------------------O*------*O--------------------------- *]"
	ggfToPass = "set game (;GM[Othello]" + ggfStart + "B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1/1.5/0.2];)\n"
	uciToPass = "position startpos moves d3 C3 b3 b2 f5 a3 a1 c1"
	jsonStart = `{"id":7,"position":"---------------------------OX------XO--------------------------- X"`
	// Black has all 13 discs after these moves.
	gtpWipeOut = "play b d3\nplay w c3\nplay b b3\nplay w d2\nplay b e1\nplay w d6\nplay b d7\nplay w e3\nplay b f4\n"
	cgTurn     = "........\n........\n........\n...10...\n...01...\n........\n........\n........\n4\nd3\nc4\nf5\ne6\n"
)

func TestDialogues(t *testing.T) {
	eight := strings.Repeat("=\n\n", 8)
	for input, want := range map[string]string{
		"7 name\r\n# note\nprotocol_version\nquit\nname\n": "=7 bot\n\n= 2\n\n=\n\n",
		"boardsize 6\nfoo\nknown_command undo\n":           "? unacceptable size\n\n? unknown command\n\n= true\n\n",
		"play b a1\nplay w d3\nplay b pass\nplay b\n":      "? illegal move\n\n? wrong colour\n\n? illegal move\n\n? syntax error\n\n",
		"reg_genmove B\ngenmove black\nundo\nundo\n":       "= d3\n\n= d3\n\n=\n\n? cannot undo\n\n",
		gtpToPass + "genmove w\n":                          eight + "= e3\n\n",
		gtpToPass + "genmove b\ngenmove w\n":               eight + "= pass\n\n= e3\n\n",
		gtpToPass + "reg_genmove b\nundo\nplay w c1\n":     eight + "= pass\n\n=\n\n=\n\n",
		gtpToPass + "play b PASS\nplay w e3\n":             eight + "=\n\n=\n\n",

		"nboard 2\nset depth 3\nwhatever\nping 4\ngo\ngo\n":                     "set myname bot\npong 4\n=== D3\n=== D3\n",
		ggfToPass + "go\nmove PA\ngo\n":                                         "=== PA\n=== E3\n",
		"nboard 2\nmove A1\nmove f5/0.5/1\ngo\n":                                "status \"A1\" is not a legal move\n=== F4\n",
		"set game (;" + strings.Replace(ggfStart, " *]", " O]", 1) + ";)\ngo\n": "=== E3\n",

		"gogui-rules_game_id\ngogui-rules_board_size\ngogui-rules_legal_moves\nfinal_score\n": "= Othello\n\n= 8\n\n= D3 C4 F5 E6\n\n= 0\n\n",
		"play B D3\ngogui-rules_side_to_move\ngogui-rules_board\n":                            "=\n\n= white\n\n= ........\n........\n........\n...XO...\n...XX...\n...X....\n........\n........\n\n",
		gtpToPass + "gogui-rules_side_to_move\ngogui-rules_legal_moves\n":                     eight + "= black\n\n= pass\n\n",
		gtpWipeOut + "gogui-rules_legal_moves\nfinal_score\ngogui-rules_final_result\n":       eight + "=\n\n=\n\n= B+64\n\n= Black wins by 64. Black has 13 discs and White 0.\n\n",

		"uci\nsetoption name Hash value 1\nisready\nucinewgame\ngo\n":                                 "id name bot\nuciok\nreadyok\nbestmove d3\n",
		"uci\n" + uciToPass + "\ngo\n" + uciToPass + " pass\ngo\n":                                    "id name bot\nuciok\nbestmove pass\nbestmove e3\n",
		"ugi\n" + uciToPass + "\ngo\n" + uciToPass + " 0000\ngo\n":                                    "id name bot\nugiok\nbestmove 0000\nbestmove e3\n",
		"uci\nposition startpos moves pass\ngo infinite\n":                                            "id name bot\nuciok\ninfo string error: \"pass\" is not a legal move\nbestmove d3\n",
		"ugi\nposition fen 8/8/8/3ox3/3xo3/8/8/8 o\nquery p1turn\nquery gameover\nquery result\ngo\n": "id name bot\nugiok\nresponse false\nresponse false\nresponse none\nbestmove e3\n",
		"ugi\nposition startpos moves d3 c3 b3 d2 e1 d6 d7 e3 f4\nquery gameover\nquery result\n":     "id name bot\nugiok\nresponse true\nresponse p1win\n",

		jsonStart + `,"time_ms":null}`: `{"id":7,"move":"d3"}` + "\n",

		"0\n8\n" + cgTurn + cgTurn: "d3\nd3\n",
		"1\n8\n" + cgTurn:          "e3\n",
	} {
		if got, _, err := talk(t, input); got != want || err != nil {
			t.Errorf("%q:\n got %q, %v\nwant %q", input, got, err, want)
		}
	}
}

func TestLimitsReachTheBot(t *testing.T) {
	for input, want := range map[string]search.Limit{
		"genmove b\n": {},
		"uci\ngo depth 5 nodes 70 movetime 1000\n":                    {Depth: 5, Nodes: 70, MoveTime: 900 * time.Millisecond},
		"uci\ngo wtime 1 btime 64000 winc 0 binc 0\n":                 {MoveTime: 2 * time.Second},
		"ugi\nposition startpos moves f5\ngo p1time 1 p2time 31000\n": {MoveTime: time.Second},
		jsonStart + `,"time_ms":100,"depth":3,"nodes":9}`:             {Depth: 3, Nodes: 9, MoveTime: 90 * time.Millisecond},
		"time_settings 64 0 0\nclear_board\ngenmove b\n":              {MoveTime: 2 * time.Second},
		"time_settings 64 0 0\ntime_left b 32 0\ngenmove b\n":         {MoveTime: time.Second},
		"time_settings 0 10 1\ngenmove b\n":                           {MoveTime: 9 * time.Second},
		"time_settings 0 1 0\ngenmove b\n":                            {},
		"set depth 5\nset game (;TI[1:04/4];)\ngo\n":                  {Depth: 5, MoveTime: 5 * time.Second},
		"set game (;TI[1:04]B[f5//33];)\nmove F4//60\ngo\n":           {MoveTime: time.Second},
	} {
		if _, got, _ := talk(t, input); got != want {
			t.Errorf("%q gave %+v, want %+v", input, got, want)
		}
	}
}

// The bot uses all the time that it is offered, and makes both sides' moves.
func TestGTPKeepsItsOwnCountOfAClock(t *testing.T) {
	for name, turn := range map[string]string{
		"in the last second": "time_left b 0 0\ngenmove b\ntime_left w 0 0\ngenmove w\n",
		"if it is not told":  "genmove b\ngenmove w\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			var used [2]time.Duration
			err := Run(t.Context(), strings.NewReader("time_settings 1 0 0\n"+strings.Repeat(turn, 32)), new(strings.Builder), "", Bot{
				Move: func(_ context.Context, p board.Position, limit search.Limit) board.Square {
					used[p.Turn] += limit.MoveTime
					if limit.MoveTime < 10*time.Millisecond {
						t.Errorf("%s, a move with %d empty squares got %v", name, p.Empties(), limit.MoveTime)
					}
					time.Sleep(limit.MoveTime)
					return board.Square(bits.TrailingZeros64(p.Moves()))
				},
			})
			if least, most := min(used[0], used[1]), max(used[0], used[1]); err != nil || least < time.Second/2 || most >= time.Second {
				t.Errorf("%s, the sides used %v of a second each: %v", name, used, err)
			}
		})
	}
}

func TestNBoardReportsTheScore(t *testing.T) {
	var out strings.Builder
	err := Run(t.Context(), strings.NewReader("nboard 2\ngo\nhint 1\n"), &out, "", Bot{
		Move:      func(context.Context, board.Position, search.Limit) board.Square { return 37 },
		LastScore: func() (float64, int) { return -1.5, 6 },
	})
	if want := "search F5 -1.50 0 6\n=== F5/-1.50\nsearch F5 -1.50 0 6\nstatus\n"; out.String() != want || err != nil {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	for input, want := range map[string]string{
		"{oops\n":                    `"{oops" is not a turn`,
		`{"id":3,"position":"X"}`:    "turn 3: the position has 1 characters",
		"0\n6\n":                     `"6" does not start a game`,
		"0\n8\n....\n":               `"...." is not a row`,
		strings.Repeat("x", maxLine): "longer than 64 KiB",
	} {
		if _, _, err := talk(t, input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v", input, err)
		}
	}
}

// The bot in talk fails the test if it is asked to move when there is no legal
// move.
func FuzzRun(f *testing.F) {
	for _, seed := range []string{gtpToPass + "time_left w 3 1\ngenmove w\nshowboard\n", ggfToPass + "hint 1\n", "0\n8\n" + cgTurn,
		"uci\n" + uciToPass + " pass\ngo wtime 5\n", jsonStart + "}\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if output, limit, _ := talk(t, input); limit.MoveTime < 0 || output != "" && !strings.HasSuffix(output, "\n") {
			t.Errorf("got %q under %+v", output, limit)
		}
	})
}
