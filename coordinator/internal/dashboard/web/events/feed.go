package events

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	maxFeeds = 2000
	// The bounds of the pause between two polls of a path.
	minPause, maxPause = time.Second, time.Minute
	// A pause is pauseRatio times as long as the poll took, and as much again for every feedsPerStep feeds.
	pauseRatio, feedsPerStep = 40, 16
)

// feed is one watched path. It holds only the latest event and queues nothing,
// so a stalled viewer misses events and delays nobody else.
type feed struct {
	event   atomic.Pointer[[]byte]
	viewers map[chan<- struct{}]bool // guarded by Hub.mu
	stop    context.CancelFunc
}

// subscribe signals changed whenever the response for path changes. It returns nil if there are too many feeds.
func (h *Hub) subscribe(path string, changed chan<- struct{}) *feed {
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
		go h.poll(ctx, path, f)
	}
	f.viewers[changed] = true
	return f
}

func (h *Hub) unsubscribe(path string, changed chan<- struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := h.feeds[path]
	delete(f.viewers, changed)
	if len(f.viewers) == 0 {
		f.stop()
		delete(h.feeds, path)
	}
}

func (h *Hub) poll(ctx context.Context, path string, f *feed) {
	quotedPath, _ := json.Marshal(path) // a string always encodes
	var pause, previousTook time.Duration
	for retry.Sleep(ctx, pause) == nil {
		began := time.Now()
		status, body := h.fetch(ctx, path)
		took := time.Since(began)
		feedCount := h.publish(f, fmt.Appendf(nil, "data: {\"path\":%s,\"status\":%d,\"body\":%s}\n\n", quotedPath, status, body))
		// The first poll may have had to build an index, so the quicker of the last two polls sets the pause.
		pause = pauseAfter(min(took, previousTook), feedCount)
		previousTook = took
		if path == "/live" && status == http.StatusOK {
			pause = wire.WatchedHeartbeatEvery // after a longer pause the workers would stop sending their moves
		}
	}
}

// pauseAfter keeps polling to a small share of the coordinator's time.
func pauseAfter(took time.Duration, feedCount int) time.Duration {
	return min(maxPause, max(minPause, took*time.Duration(pauseRatio*(1+feedCount/feedsPerStep))))
}

// publish stores an event and signals the feed's viewers, unless the event repeats the last one.
func (h *Hub) publish(f *feed, event []byte) (feedCount int) {
	last := f.event.Load()
	h.mu.Lock()
	defer h.mu.Unlock()
	if last == nil || !bytes.Equal(*last, event) {
		f.event.Store(&event)
		for changed := range f.viewers {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}
	return len(h.feeds)
}
