package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// viewer counts its events, and takes none while it is stalled.
type viewer struct {
	*httptest.ResponseRecorder
	stalled <-chan struct{}
	last    atomic.Value
}

func (v *viewer) Write(data []byte) (int, error) {
	if v.stalled != nil {
		<-v.stalled
	}
	v.last.Store(string(data))
	return len(data), nil
}

func watchCounter(t *testing.T, viewers ...*viewer) *atomic.Int64 {
	s, reads := New(t.Context(), nil, Exports{}, Options{}), new(atomic.Int64)
	s.hub.read = func(context.Context, string) (int, json.RawMessage) {
		return http.StatusOK, fmt.Append(nil, reads.Add(1))
	}
	for _, v := range viewers {
		v.ResponseRecorder = httptest.NewRecorder()
		go s.ServeHTTP(v, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/api/v1/events?watch=/overview", nil))
	}
	return reads
}

func TestAStalledViewerHoldsUpNoOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wake := make(chan struct{})
		stalled, others := &viewer{stalled: wake}, []*viewer{{}, {}, {}}
		reads := watchCounter(t, append(others, stalled)...)
		time.Sleep(5*readEvery + readEvery/2)
		close(wake)
		synctest.Wait()
		if reads.Load() != 6 {
			t.Errorf("four viewers caused %d readings in six turns", reads.Load())
		}
		for i, v := range append(others, stalled) {
			if got := v.last.Load().(string); !strings.Contains(got, `"body":6}`) {
				t.Errorf("viewer %d last got %q", i, got)
			}
		}
	})
}

func TestViewersPastTheLimitAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var viewers []*viewer
		for range maxStreams + 3 {
			viewers = append(viewers, new(viewer))
		}
		watchCounter(t, viewers...)
		synctest.Wait()
		refused := 0
		for _, v := range viewers {
			if strings.Contains(v.last.Load().(string), "too many are watching") {
				refused++
			}
		}
		if refused != 3 {
			t.Errorf("%d were refused", refused)
		}
	})
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{"limit=5&offset=9", "opening=F5+d6,c3", "opening=" + strings.Repeat("-", 27) + "OX------XO" + strings.Repeat("-", 27) + "+X+f5", "opening=f", "a;%"} {
		f.Add(seed)
	}
	games := route{params: paged(50, 1000, filters...)}
	f.Fuzz(func(t *testing.T, text string) {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.URL.RawQuery = text
		q, err := games.query(request)
		if moves := q.Opening[strings.LastIndexByte(q.Opening, ' ')+1:]; err == nil && (q.Limit < 1 || q.Limit > 1000 || q.Offset < 0 || len(moves)%2 != 0) {
			t.Errorf("%q gives %+v", text, q)
		}
	})
}
