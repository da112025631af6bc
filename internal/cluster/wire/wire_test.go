package wire

import (
	"reflect"
	"testing"

	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

func TestResultSurvivesTheTrip(t *testing.T) {
	sent := Result{Job: 7, Tournament: "T", Worker: "lab.3 *", Pairs: paircodec.Append(nil, &referee.Pair{Key: 1, Rep: 300})}
	got, err := DecodeResult(sent.Encode())
	if err != nil || !reflect.DeepEqual(got, sent) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func FuzzResult(f *testing.F) {
	f.Add((&Result{Job: 1, Worker: "w", Pairs: []byte{1, 2}}).Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := DecodeResult(data)
		if err != nil {
			return
		}
		if again, err := DecodeResult(result.Encode()); err != nil || !reflect.DeepEqual(again, result) {
			t.Fatalf("%+v came back as %+v, %v", result, again, err)
		}
	})
}
