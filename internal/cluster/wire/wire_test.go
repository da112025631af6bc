package wire

import (
	"encoding/json"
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

// Workers and coordinators of one Protocol work together, so these texts must not change.
func TestWorkerMessagesKeepTheirJSON(t *testing.T) {
	for _, c := range []struct {
		message any
		want    string
		isPoll  bool
	}{
		{Heartbeat{Protocol: 2, ID: "W", Name: "errand", Slots: 1}, `{"protocol":2,"id":"W","name":"errand","version":"","slots":1,"busy":0}`, false},
		{BotMovePoll{Protocol: 2, ID: "W"}, `{"protocol":2,"id":"W","name":"","version":"","errand":{}}`, true},
		{BotMovePoll{Last: BotMoveResult{ID: "R", Cause: "busy"}}, `{"protocol":0,"id":"","name":"","version":"","errand":{"id":"R","cause":"busy"}}`, true},
		{HeartbeatReply{BotMovesWanted: true}, `{"assignments":null,"errands":true}`, false},
		{BotMovePollReply{BotMovesWanted: true}, `{"errands":true}`, false},
	} {
		got, err := json.Marshal(c.message)
		if _, isPoll := decodeWorkerMessage(t, got).Poll(); err != nil || string(got) != c.want || isPoll != c.isPoll {
			t.Errorf("%T: got %s, %v, taken for a poll: %v", c.message, got, err, isPoll)
		}
	}
}

func decodeWorkerMessage(t *testing.T, data []byte) (m *WorkerMessage) {
	t.Helper()
	if err := json.Unmarshal(data, &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryFieldOfAPollSurvivesTheTrip(t *testing.T) {
	sent := BotMovePoll{2, "W", "name", "v1", true, true, []string{"edax"}, true, 3, BotMoveResult{ID: "R"}} // without keys, so that a new field must be added
	data, _ := json.Marshal(sent)
	if got, _ := decodeWorkerMessage(t, data).Poll(); !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v", got)
	}
}
