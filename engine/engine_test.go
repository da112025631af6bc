package engine_test

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/record"
)

func player(t *testing.T, name string, limit engine.Limit) engine.Player {
	t.Helper()
	b, ok := engine.Lookup(name)
	if !ok {
		t.Fatalf("no built-in %q", name)
	}
	return b.New(limit)
}

// play starts with six random moves, and returns the game and Black's margin.
func play(t *testing.T, rules board.Rules, seed uint64, black, white engine.Player) (string, int) {
	t.Helper()
	players := []engine.Player{black, white, player(t, "random", engine.Limit{})}
	for i, p := range players {
		p.NewGame(3*seed + uint64(i))
	}
	var moves []board.Square
	p := rules.Start()
	for !p.Over() {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		mover := players[p.Turn]
		if len(moves) < 6 && seed > 0 {
			mover = players[2]
		}
		move := mover.Move(t.Context(), p)
		next, ok := p.Play(move)
		if !ok {
			t.Fatalf("%v is illegal in %v", move, p)
		}
		p, moves = next, append(moves, move)
	}
	return record.FormatTranscript(moves), rules.Margin(p, board.Black)
}

// Stored games are reused for as long as a built-in keeps its version. If a
// digest changes here, raise that version.
func TestGoldenGames(t *testing.T) {
	golden := map[string]string{
		"random 1":     "24f6e244062c62d3",
		"greedy 1":     "22ab49b5ec60b8d4",
		"positional 1": "6ab9454cccc86168",
		"mcts 1":       "8335c0cabab22c36",
		"search 4":     "aa3d8dc0f5905da0",
	}
	for _, b := range engine.Builtins() {
		digest := sha256.New()
		for i, limit := range []engine.Limit{{}, {Depth: 2, Nodes: 200}, {Nodes: 300}, {Nodes: 1}} {
			for _, rules := range []board.Rules{board.Othello, board.Reversi} {
				game, _ := play(t, rules, uint64(i), b.New(limit), b.New(limit))
				digest.Write([]byte(game))
			}
		}
		name := fmt.Sprint(b.Name, " ", b.Version)
		if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != golden[name] {
			t.Errorf("%s plays %s, want %s", name, got, golden[name])
		}
	}
}

// The deeper levels are too slow for whole games, so the digest takes their move
// and score in one position.
func TestGoldenLevels(t *testing.T) {
	const golden = "8a473aeed8f7f8f4"
	digest := sha256.New()
	for n := 1; n <= 10; n++ {
		if n <= 7 {
			game, _ := play(t, board.Othello, uint64(n), level(t, n), level(t, n))
			digest.Write([]byte(game))
			continue
		}
		_, p, _ := record.ParseTranscript(board.Othello.Start(), "f5d6c3d3c4")
		deep := level(t, n).(*bots.Search)
		fmt.Fprintln(digest, deep.Move(t.Context(), p))
		fmt.Fprintln(digest, fmt.Sprint(deep.Verdict()))
	}
	if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != golden {
		t.Errorf("the levels play %s, want %s; they are a ruler, and must keep their moves", got, golden)
	}
}

// These change with search, and then their ratings must be measured again.
func TestGoldenLevelsAboveTen(t *testing.T) {
	search, _ := engine.Lookup("search")
	_, p, _ := record.ParseTranscript(board.Othello.Start(), "f5d6c3d3c4")
	var got []any
	for n := 11; n <= engine.Levels; n++ {
		b, _ := engine.Level(n)
		deep := level(t, n).(*bots.Search)
		got = append(got, b.Version, deep.Move(t.Context(), p), fmt.Sprint(deep.Verdict()))
	}
	if want := map[int]string{4: "[4 f4 0.34375 18 4 f4 0.46875 25]"}[search.Version]; fmt.Sprint(got) != want {
		t.Errorf("they play %v, want %s", got, want)
	}
}

func level(t *testing.T, n int) engine.Player {
	t.Helper()
	b, ok := engine.Level(n)
	if !ok {
		t.Fatalf("no level %d", n)
	}
	return b.New(engine.Limit{Nodes: 1}) // a level must ignore this limit
}

func TestEachLevelBeatsTheLast(t *testing.T) {
	for n := 2; n <= 6; n++ {
		strong, weak, lead := level(t, n), level(t, n-1), 0
		for seed := uint64(1); seed <= 15; seed++ {
			_, asBlack := play(t, board.Othello, seed, strong, weak)
			_, asWhite := play(t, board.Othello, seed, weak, strong)
			lead += asBlack - asWhite
		}
		if lead < 3*30 {
			t.Errorf("level %d leads level %d by only %d discs in 30 games", n, n-1, lead)
		}
	}
}

func TestJudgeValuesEveryMove(t *testing.T) {
	game, _ := play(t, board.Reversi, 1, level(t, 2), level(t, 2))
	moves, _, err := record.ParseTranscript(board.Reversi.Start(), game)
	if err != nil {
		t.Fatal(err)
	}
	p := board.Reversi.Start()
	for _, move := range moves {
		var judged uint64
		all := engine.Judge(t.Context(), p, engine.Limit{Depth: 4, Nodes: 100_000})
		for i, j := range all {
			judged |= j.Move.Bit()
			if i > 0 && j.Discs > all[i-1].Discs || j.Exact != (p.Empties() <= 10) {
				t.Fatalf("%v: %+v", p, all)
			}
			if j.Exact {
				next, _ := p.Play(j.Move)
				if reply, _ := engine.Solve(t.Context(), next); j.Discs != float64(-reply) {
					t.Errorf("%v: %+v, want %d", p, j, -reply)
				}
			}
		}
		if judged != p.Moves() {
			t.Errorf("%v: %+v are not its moves", p, all)
		}
		p, _ = p.Follow(move)
	}
	if all := engine.Judge(t.Context(), p, engine.Limit{}); all != nil {
		t.Errorf("a finished game has %+v", all)
	}
}

func TestNewGameForgets(t *testing.T) {
	for _, b := range engine.Builtins() {
		black, white := b.New(engine.Limit{Nodes: 50}), b.New(engine.Limit{Nodes: 50})
		first, _ := play(t, board.Othello, 1, black, white)
		play(t, board.Othello, 2, black, white)
		if again, _ := play(t, board.Othello, 1, black, white); again != first {
			t.Errorf("%s played %s, then %s", b.Name, first, again)
		}
	}
}

func TestStrongerPlayersWin(t *testing.T) {
	for _, c := range [][2]string{{"positional", "greedy"}, {"positional", "random"}, {"mcts", "greedy"}, {"search", "positional"}} {
		limit := engine.Limit{Depth: 3}
		if c[0] == "mcts" {
			limit = engine.Limit{Nodes: 100}
		}
		strong, weak, wins := player(t, c[0], limit), player(t, c[1], limit), 0
		for seed := uint64(1); seed <= 20; seed++ {
			if _, margin := play(t, board.Othello, seed, strong, weak); margin > 0 {
				wins++
			}
			if _, margin := play(t, board.Othello, seed, weak, strong); margin < 0 {
				wins++
			}
		}
		if wins < 30 {
			t.Errorf("%s beat %s in only %d of 40 games", c[0], c[1], wins)
		}
	}
}

func TestMoveTimeAloneEndsAMove(t *testing.T) {
	limit := engine.Limit{MoveTime: time.Millisecond}
	if game, _ := play(t, board.Othello, 1, player(t, "search", limit), player(t, "mcts", limit)); len(game) < 18 {
		t.Errorf("the game was %q", game)
	}
}

func TestOnePlyChoices(t *testing.T) {
	after := func(moves string) board.Position {
		_, p, err := record.ParseTranscript(board.Othello.Start(), moves)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	for _, c := range []struct{ name, moves, want, why string }{
		{"greedy", "e6f4e3f6g5d6e7f5", "c5", "flips most"},
		{"positional", "e6f4e3f6g5d6e7f5", "c5", "wins at once"},
		{"positional", "d3c3b3b2f5a3", "a1", "takes the corner"},
		{"positional", "d3c3b3b2f5a3a1", "c1", "makes the opponent pass"},
	} {
		if got := player(t, c.name, engine.Limit{}).Move(t.Context(), after(c.moves)); got.String() != c.want {
			t.Errorf("%s after %s played %v, but %s %s", c.name, c.moves, got, c.want, c.why)
		}
	}
}
