package record_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// Black has no move after these eight moves.
const earlyPass = "d3c3b3b2f5a3a1c1"

func TestSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"F5D6c3":               "f5d6c3",
		" 1. f5 d6\t2.c3, d3 ": "f5d6c3d3",
		earlyPass + "e3":       earlyPass + "e3",
		earlyPass + "pae3":     earlyPass + "e3",
		earlyPass + "PSe3":     earlyPass + "e3",
		earlyPass + "--e3":     earlyPass + "e3",
		earlyPass + " pass e3": earlyPass + "e3",
		earlyPass + "pass":     earlyPass,
	} {
		moves, _, err := record.ParseTranscript(board.Othello.Start(), text)
		if got := record.FormatTranscript(moves); err != nil || got != want {
			t.Errorf("%q read as %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct {
		text   string
		offset int
		cause  string
	}{
		{"f5pad6", 2, "white cannot pass"},
		{earlyPass + "papa", 18, "white cannot pass"},
		{earlyPass + "h8", 16, "move 9, h8, is illegal for white"},
		{"f5 f5", 3, "move 2, f5, is illegal"},
		{"f5d", 2, `"d" is not a move`},
		{"f5d66", 4, `"6" is not a move`},
		{"e6f4e3f6g5d6e7f5c5a1", 18, "after the end of the game"},
	} {
		_, _, err := record.ParseTranscript(board.Othello.Start(), c.text)
		var e *record.TranscriptError
		if !errors.As(err, &e) || e.Offset != c.offset || !strings.Contains(e.Cause, c.cause) {
			t.Errorf("%q: got %#v, want %q at %d", c.text, err, c.cause, c.offset)
		}
	}
}

func TestTournamentGamesReplay(t *testing.T) {
	games := strings.Fields(testenv.Data(t, "transcripts/wthor-2021-transcripts.txt"))
	if len(games) < 100 {
		t.Fatalf("only %d games", len(games))
	}
	for _, game := range games {
		moves, _, err := record.ParseTranscript(board.Othello.Start(), game)
		if err != nil || record.FormatTranscript(moves) != game {
			t.Fatalf("%s: %v", game, err)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add("1. F5 d6")
	f.Add(earlyPass + "--e3")
	f.Fuzz(func(t *testing.T, text string) {
		moves, end, err := record.ParseTranscript(board.Othello.Start(), text)
		if err != nil {
			return
		}
		_, again, err := record.ParseTranscript(board.Othello.Start(), record.FormatTranscript(moves))
		if err != nil || again != end {
			t.Fatalf("%q does not survive being written: %v", text, err)
		}
	})
}
