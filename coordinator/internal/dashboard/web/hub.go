package web

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	maxFeeds    = 2000
	readEvery   = time.Second
	longestRest = time.Minute
	// A feed rests so many times as long as its reading took, and longer when there are many.
	restRatio, manyFeeds = 40, 16
)

// hub reads each watched path once for all who watch it.
type hub struct {
	ctx  context.Context
	read func(ctx context.Context, path string) (int, json.RawMessage)

	mu    sync.Mutex
	feeds map[string]*feed
}

// feed holds only its latest event. Nothing is queued for a viewer, so one who
// stalls misses some and holds up no one.
type feed struct {
	event   atomic.Pointer[[]byte]
	viewers map[chan<- struct{}]bool // under the hub's lock
	stop    context.CancelFunc
}

// join has a viewer woken whenever the path's answer changes. It gives nil if there are too many feeds.
func (h *hub) join(path string, wake chan<- struct{}) *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := h.feeds[path]
	if f == nil {
		if len(h.feeds) == maxFeeds {
			return nil
		}
		ctx, stop := context.WithCancel(h.ctx)
		f = &feed{viewers: map[chan<- struct{}]bool{}, stop: stop}
		h.feeds[path] = f
		go h.follow(ctx, path, f)
	}
	f.viewers[wake] = true
	return f
}

func (h *hub) leave(path string, wake chan<- struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := h.feeds[path]
	if delete(f.viewers, wake); len(f.viewers) == 0 {
		f.stop()
		delete(h.feeds, path)
	}
}

func (h *hub) follow(ctx context.Context, path string, f *feed) {
	name, _ := json.Marshal(path) // a text always encodes
	// The first reading may have had to build an index, so the cheaper of two counts.
	for rest, before := time.Duration(0), time.Duration(0); retry.Sleep(ctx, rest) == nil; {
		began := time.Now()
		status, body := h.read(ctx, path)
		took := time.Since(began)
		event := fmt.Appendf(nil, "data: {\"path\":%s,\"status\":%d,\"body\":%s}\n\n", name, status, body)
		feeds := h.publish(f, event)
		rest, before = min(longestRest, max(readEvery, min(took, before)*time.Duration(restRatio*(1+feeds/manyFeeds)))), took
		if path == "/live" && status == http.StatusOK {
			rest = wire.WatchedHeartbeatEvery // a longer rest would have the workers stop sending
		}
	}
}

// publish also counts the feeds.
func (h *hub) publish(f *feed, event []byte) int {
	last := f.event.Load()
	h.mu.Lock()
	defer h.mu.Unlock()
	if last == nil || !bytes.Equal(*last, event) {
		f.event.Store(&event)
		for wake := range f.viewers {
			select {
			case wake <- struct{}{}:
			default:
			}
		}
	}
	return len(h.feeds)
}
