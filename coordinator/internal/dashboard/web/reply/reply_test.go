package reply

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/input"
)

func TestEachErrorHasItsStatus(t *testing.T) {
	for _, c := range []struct {
		err    error
		status int
		body   string
	}{
		{errors.New("broken"), 500, `{"error":"broken"}`},
		{input.Errorf("a typo"), 400, `{"error":"a typo"}`},
		{fmt.Errorf("run: %w", api.NotFound("none")), 404, `{"error":"run: none"}`},
		{&api.Refusal{Status: 409, Reason: "full", Message: "no room"}, 409, `{"error":"no room","reason":"full"}`},
		{&http.MaxBytesError{Limit: 4096}, 413, `{"error":"the body is larger than the limit of 4 KiB"}`},
		{Errorf(401, "no %s", "token"), 401, `{"error":"no token"}`},
		{broker.ErrNoCoordinator, 503, fmt.Sprintf(`{"error":%q}`, broker.ErrNoCoordinator)},
	} {
		w := httptest.NewRecorder()
		Error(w, c.err)
		if w.Code != c.status || w.Body.String() != c.body+"\n" || (w.Header().Get("Retry-After") != "") != (c.status == 503) {
			t.Errorf("%v gives %d %s with headers %v", c.err, w.Code, w.Body, w.Header())
		}
	}
}

func TestJSONWritesNothingIfItFails(t *testing.T) {
	w := httptest.NewRecorder()
	if err := JSON(w, math.NaN()); err == nil || w.Body.Len() > 0 || len(w.Header()) > 0 {
		t.Errorf("NaN gives %v, %q and headers %v", err, w.Body, w.Header())
	}
	if err := JSON(w, json.RawMessage(`{ "a": 1 }`)); err != nil || w.Body.String() != "{ \"a\": 1 }\n" {
		t.Errorf("encoded JSON gives %v and %q", err, w.Body)
	}
}
