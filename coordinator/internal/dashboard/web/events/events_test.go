package events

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

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
)

// viewer keeps the last thing written to it. Writes block until a non-nil stalled channel is closed.
type viewer struct {
	*httptest.ResponseRecorder
	stalled <-chan struct{}
	last    atomic.Value
	writes  atomic.Int64
	ended   atomic.Bool
}

func (v *viewer) Write(data []byte) (int, error) {
	if v.stalled != nil {
		<-v.stalled
	}
	v.last.Store(string(data))
	v.writes.Add(1)
	return len(data), nil
}

func (v *viewer) watch(ctx context.Context, h *Hub) {
	v.ResponseRecorder = httptest.NewRecorder()
	r := httptest.NewRequestWithContext(ctx, http.MethodGet, "/events?watch=/overview", nil)
	r.Header.Set("Authorization", "Bearer reader")
	go func() {
		h.Route().ServeHTTP(v, r)
		v.ended.Store(true)
	}()
}

var public = access.Guard{AdminToken: func() string { return "" }}

// watchCounter has the viewers watch a path whose body is the number of polls so far.
func watchCounter(ctx context.Context, t *testing.T, viewers ...*viewer) *atomic.Int64 {
	polls := new(atomic.Int64)
	h := NewHub(t.Context(), func(context.Context, string) (int, json.RawMessage) {
		return http.StatusOK, fmt.Append(nil, polls.Add(1))
	}, public)
	for _, v := range viewers {
		v.watch(ctx, h)
	}
	return polls
}

func TestAStalledViewerHoldsUpNoOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wake := make(chan struct{})
		stalled, others := &viewer{stalled: wake}, []*viewer{{}, {}, {}}
		polls := watchCounter(t.Context(), t, append(others, stalled)...)
		time.Sleep(5*minPause + minPause/2)
		close(wake)
		synctest.Wait()
		if polls.Load() != 6 {
			t.Errorf("four viewers caused %d polls in six turns", polls.Load())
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
		for range maxViewers + 3 {
			viewers = append(viewers, new(viewer))
		}
		watchCounter(t.Context(), t, viewers...)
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

func TestPollingStopsWithTheLastViewer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, leave := context.WithCancel(t.Context())
		polls := watchCounter(ctx, t, new(viewer))
		synctest.Wait()
		leave()
		time.Sleep(maxPause)
		if polls.Load() != 1 {
			t.Errorf("there were %d polls", polls.Load())
		}
	})
}

func TestAQuietStreamHasHeartbeatsUntilItsTokenIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var token atomic.Value
		token.Store("reader")
		guard, v := public, new(viewer)
		guard.ReadToken = func() string { return token.Load().(string) }
		v.watch(t.Context(), NewHub(t.Context(), func(context.Context, string) (int, json.RawMessage) { return http.StatusOK, []byte("1") }, guard))
		time.Sleep(heartbeatEvery + minPause)
		if v.writes.Load() != 3 || v.last.Load() != "event: beat\ndata: {}\n\n" || v.ended.Load() {
			t.Errorf("want the retry line, one event and one heartbeat; got %d writes, the last %q", v.writes.Load(), v.last.Load())
		}
		token.Store("replaced")
		time.Sleep(heartbeatEvery)
		if !v.ended.Load() {
			t.Error("the stream outlasted its token")
		}
	})
}

func TestSlowPathsArePolledLessOften(t *testing.T) {
	for _, c := range []struct {
		took  time.Duration
		feeds int
		want  time.Duration
	}{{time.Millisecond, 1, time.Second}, {100 * time.Millisecond, 1, 4 * time.Second}, {100 * time.Millisecond, 32, 12 * time.Second}, {time.Hour, 1, time.Minute}} {
		if got := pauseAfter(c.took, c.feeds); got != c.want {
			t.Errorf("a poll of %v among %d feeds pauses for %v, want %v", c.took, c.feeds, got, c.want)
		}
	}
}
