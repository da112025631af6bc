package paircodec

import (
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

var example = referee.Pair{Key: 0x0102030405060708, Rep: 300, OpeningPlies: 1, Games: [2]referee.Game{
	{Squares: [64]board.Square{37, 43}, Plies: 2, Margin: -4, Result: referee.WhiteWon, Think: [2]time.Duration{1, 2}},
	{Squares: [64]board.Square{37}, Plies: 1, Margin: 64, Result: referee.BlackWon, Termination: referee.Time, Watchdog: 5, Cause: "late"},
}}

// annotated has every optional part.
var annotated = func() referee.Pair {
	p := example
	p.Games[0].Notes[1] = referee.Note{Micros: 300, Evaluation: referee.Evaluation{Eval: -2, Evaluated: true, Depth: 8}}
	p.Games[1].Evidence, p.Games[1].TimeScale = referee.Evidence{Dialogue: "> a", Stderr: "b"}, 1500
	return p
}()

func decode(data []byte) (pairs []referee.Pair, err error) {
	err = Each(data, func(p *referee.Pair, _ []byte) error {
		pairs = append(pairs, *p)
		return nil
	})
	return pairs, err
}

func TestStoredLayout(t *testing.T) {
	const want = "0807060504030201" + "ac02" + "01" + "00fc02252b0102" + "02400125000005046c617465"
	if got := fmt.Sprintf("%x", Append(nil, &example)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStoredLayoutOfTheOptionalParts(t *testing.T) {
	const want = "0807060504030201" + "ac02" + "01" + "30fc02252b0102" + "ac02" + "11feff" + "c2400125000005046c617465" + "033e20610162" + "dc0b"
	data := Append(nil, &annotated)
	if got := fmt.Sprintf("%x", data); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if pairs, err := decode(data); err != nil || pairs[0] != annotated {
		t.Errorf("got %+v, %v", pairs, err)
	}
}

func TestAResultThatTheMarginDoesNotGiveIsStored(t *testing.T) {
	const want = "0807060504030201" + "ac02" + "01" + "08fc02252b0102" + "0300" + "02400125000005046c617465"
	p := example
	p.Games[0].Result = referee.BlackWon
	data := Append(nil, &p)
	if got := fmt.Sprintf("%x", data); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if pairs, err := decode(data); err != nil || pairs[0] != p {
		t.Errorf("got %+v, %v", pairs, err)
	}
}

// extended returns the example as a later release might write it, with an extension on its first game.
func extended(result byte, fields string) []byte {
	before, _ := hex.DecodeString("0807060504030201" + "ac02" + "01" + "08fc02252b0102")
	after, _ := hex.DecodeString("02400125000005046c617465")
	return append(AppendField(append(before, result), []byte(fields)), after...)
}

// laterFields has tag 99 with five bytes, and tag 300 with none.
const laterFields = "\x63\x05hello" + "\xac\x02\x00"

func TestTaggedFieldsAreSkippedAndKept(t *testing.T) {
	data := append(extended(1, laterFields), Append(nil, &example)...)
	var kept []byte
	err := Each(data, func(p *referee.Pair, encoded []byte) error {
		if *p != example {
			t.Errorf("got %+v", p)
		}
		kept = append(kept, encoded...)
		return nil
	})
	if err != nil || !slices.Equal(kept, data) {
		t.Errorf("got %x, %v", kept, err)
	}
}

func TestNotesAreATaggedField(t *testing.T) {
	p := example
	p.Games[0].Comments = p.Games[0].Comments.With(1, "hi")
	data := Append(nil, &p)
	if want := extended(1, "\x01\x04\x01\x02hi"); !slices.Equal(data, want) {
		t.Errorf("got %x, want %x", data, want)
	}
	if pairs, err := decode(data); err != nil || pairs[0] != p {
		t.Errorf("got %+v, %v", pairs, err)
	}
	if got := AppendUntagged(nil, &p); !slices.Equal(got, Append(nil, &example)) {
		t.Errorf("without tags, got %x", got)
	}
}

func TestLogsAreATaggedFieldOfBoundedSize(t *testing.T) {
	p := example
	p.Games[0].SetLog(board.White, "hi")
	data := Append(nil, &p)
	if want := extended(1, "\x04\x04\x00\x02hi"); !slices.Equal(data, want) {
		t.Errorf("got %x, want %x", data, want)
	}
	long := string(make([]byte, referee.MaxEvidence+1))
	p.Games[0].SetLog(board.Black, long)
	if pairs, err := decode(Append(nil, &p)); err != nil || pairs[0] != p {
		t.Errorf("got %+v, %v", pairs, err)
	}
	p.Games[0].Logs[board.Black] = long
	if _, err := decode(Append(nil, &p)); !errors.Is(err, ErrMalformed) {
		t.Errorf("a log past the bound gave %v", err)
	}
}

func TestAModelsUsageIsATaggedField(t *testing.T) {
	p := example
	p.Games[0].Usage[1] = referee.Usage{InputTokens: 300, OutputTokens: 5, IllegalTries: 1}
	data := Append(nil, &p)
	if want := extended(1, "\x02\x07\x00\x00\x00\xac\x02\x05\x01"); !slices.Equal(data, want) {
		t.Errorf("got %x, want %x", data, want)
	}
	if pairs, err := decode(data); err != nil || pairs[0] != p {
		t.Errorf("got %+v, %v", pairs, err)
	}
}

func TestAPairWithoutTaggedFieldsAllocatesNothing(t *testing.T) {
	data := make([]byte, 0, 1024)
	if n := testing.AllocsPerRun(10, func() { Append(data, &annotated) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestABadExtensionIsMalformed(t *testing.T) {
	for name, data := range map[string][]byte{
		"no result":               extended(0, ""),
		"an unknown result":       extended(4, ""),
		"a tag alone":             extended(1, "\x01"),
		"a field that runs over":  extended(1, "\x01\x06hello"),
		"a note on the opening":   extended(1, "\x01\x03\x00\x01a"),
		"a note past the end":     extended(1, "\x01\x03\x02\x01a"),
		"two notes on one move":   extended(1, "\x01\x06\x01\x01a\x01\x01b"),
		"a note that runs over":   extended(1, "\x01\x03\x01\x02a"),
		"a note that is not text": extended(1, "\x01\x03\x01\x01\xff"),
		"a note that is too long": extended(1, string(AppendField([]byte{1}, append([]byte{1, 201}, make([]byte, 201)...)))),
		"usage that is cut short": extended(1, "\x02\x03\x01\x01\x01"),
		"too many tokens":         extended(1, "\x02\x0b\xff\xff\xff\xff\xff\x7f\x00\x00\x00\x00\x00"),
		"too many bytes":          extended(1, string(AppendField([]byte{99}, make([]byte, maxFields)))),
	} {
		if _, err := decode(data); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestEveryTruncationIsMalformed(t *testing.T) {
	last := annotated
	last.Games[1].Result = referee.Drawn
	for _, data := range [][]byte{Append(nil, &annotated), Append(nil, &last), extended(1, laterFields)} {
		for n := 1; n < len(data); n++ {
			if _, err := decode(data[:n]); !errors.Is(err, ErrMalformed) {
				t.Errorf("%x gave %v", data[:n], err)
			}
		}
	}
}

func FuzzEach(f *testing.F) {
	f.Add(Append(Append(nil, &example), &annotated))
	f.Add(Append(nil, &screened))
	f.Add(extended(2, laterFields))
	f.Add(extended(1, "\x01\x04\x01\x02hi"))
	f.Fuzz(func(t *testing.T, data []byte) {
		pairs, _ := decode(data)
		for _, p := range pairs {
			_ = p.Verify(referee.Terms{Start: board.Othello.Start(), Screened: p.Games[0].Screening != nil}, nil)
			if again, err := decode(Append(nil, &p)); err != nil || !reflect.DeepEqual(again[0], p) {
				t.Fatalf("%+v came back as %+v, %v", p, again, err)
			}
		}
	})
}
