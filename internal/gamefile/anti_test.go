package gamefile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func randomAntiGames(count int) (games []Game) {
	for _, g := range randomGames(count) {
		if g.Rules == board.Othello {
			g.Rules, g.Margin = board.AntiOthello, -g.Margin
			g.Result = float64(referee.Halves(g.Margin)) / 2
			games = append(games, g)
		}
	}
	return games
}

func TestAntiGamesSurviveTheFormatsThatNameRules(t *testing.T) {
	games := randomAntiGames(150)
	for _, format := range []string{"jsonl", "csv", "tsv", "ggf", "pgn"} {
		checkRoundTrip(t, format, games)
		path := filepath.Join(t.TempDir(), "games."+format)
		if warnings := save(t, path, games); strings.Contains(warnings, "rules") {
			t.Errorf("%s: %s", format, warnings)
		}
		again, warnings, err := collect(path, Options{ResultsOnly: true})
		check.NoError(t, err)
		check.Equal(t, format, results(again), results(games))
		if strings.Contains(warnings, "final position") || again[0].Rules != board.AntiOthello {
			t.Errorf("%s read %s, and warned %q", format, again[0].Rules, warnings)
		}
	}
}

func TestFormatsThatCannotNameAntiOthelloSaySo(t *testing.T) {
	games, dir := randomAntiGames(5), t.TempDir()
	check.Contains(t, save(t, filepath.Join(dir, "g.txt"), games), "cannot hold the rules of anti-othello")
	_, _, err := Target{Path: filepath.Join(dir, "g.wtb")}.Write(each(games))
	check.Contains(t, fmt.Sprint(err), "WTHOR cannot hold games of anti-othello")
	left, _ := os.ReadDir(dir)
	check.Equal(t, "the user's to correct, and files left", []any{input.IsError(err), len(left)}, []any{true, 1})
}

// Black has all 13 discs after wipeout, and so loses by 64.
func TestAntiResultsFromOtherPrograms(t *testing.T) {
	const ggfMoves = "B[e6]W[f4]B[e3]W[f6]B[g5]W[d6]B[e7]W[f5]B[c5]"
	for _, c := range [][3]string{
		{"csv", "black,white,result,rules\na,b,20-44,othello\na,b,20-44,Anti-Othello\na,b,20-44,\na,b,B+4,anti-othello\n", "a/b 0 -24; a/b 1 +24; a/b 0 -24; a/b 1 +4"},
		{"csv", "black,white,black_score,white_score,rules\na,b,20,40,anti-othello\n", "a/b 1 +24"},
		{"csv", "black,white,moves,rules\na,b," + wipeout + ",anti-othello\n", "a/b 0 -64"},
		{"csv", "white,black,result,moves,rules\nb,a,1-0," + wipeout + ",anti-othello\n", "a/b 0 -64"},
		{"jsonl", `{"black":"a","white":"b","result":"20-44","rules":"anti-othello"}`, "a/b 1 +24"},
		{"jsonl", `{"black":"a","white":"b","margin":-13,"moves":"` + wipeout + `","rules":"anti-othello"}`, "a/b 0 -64"},
		{"ggf", "(;GM[Othello]PB[a]PW[b]TY[8a]RE[-64.000]" + ggfMoves + ";)(;GM[Othello]PB[a]PW[b]TY[s8a]" + ggfMoves + ";)", "a/b 0 -64; a/b 0 -64"},
		{"ggf", "(;GM[Othello]PB[a]PW[b]TY[8 normal]" + ggfMoves + ";)", "a/b 1 +64"},
		{"pgn", "[Black \"a\"]\n[White \"b\"]\n[Result \"13-0\"]\n[Variant \"Anti\"]\n\n" + wipeout + " 13-0\n", "a/b 0 -64"},
		{"sgf", "(;GM[2]PB[a]PW[b]RE[20-44]RU[reversed reversi])(;GM[2]RU[anti-othello]PB[a]PW[b]RE[W+2])", "a/b 1 +24; a/b 0 -2"},
	} {
		games, warnings, err := collect("-", from(c[0], c[1]))
		if got := results(games); err != nil || got != c[2] || warnings != "" {
			t.Errorf("%s gave %q, %q, %v; want %q", c[1], got, warnings, err, c[2])
		}
	}
}
