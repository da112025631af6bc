// Package events keeps pages up to date with server-sent events. It polls each
// watched API path once for all its viewers, and sends them every changed response.
package events

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	maxViewers        = 1000
	maxPathsPerViewer = 8
	// A page reconnects after it has missed two heartbeats.
	heartbeatEvery = 10 * time.Second
)

var errTooManyViewers = reply.Errorf(http.StatusServiceUnavailable, "too many are watching; the limits are %d viewers and %d different paths", maxViewers, maxFeeds)

// Fetch returns the response to a GET of an API path, which is written without api.Prefix.
type Fetch func(ctx context.Context, path string) (status int, body json.RawMessage)

// Hub serves the event streams, and holds a feed for each path that is being watched.
type Hub struct {
	ctx     context.Context
	fetch   Fetch
	guard   access.Guard
	viewers *semaphore.Weighted

	mu    sync.Mutex
	feeds map[string]*feed
}

// NewHub returns a hub that polls until ctx ends. It closes a stream once the guard no longer lets the viewer read.
func NewHub(ctx context.Context, fetch Fetch, guard access.Guard) *Hub {
	return &Hub{ctx: ctx, fetch: fetch, guard: guard, viewers: semaphore.NewWeighted(maxViewers), feeds: map[string]*feed{}}
}

// Route returns the route that opens an event stream.
func (h *Hub) Route() route.Route {
	return route.Route{
		Method: http.MethodGet, Path: "/events", ID: "events", Needs: access.Reader, Response: route.Media("text/event-stream"), Serve: h.serve,
		About:  `Server-sent events. Each one's data is {"path", "status", "body"}: the answer to a watched path, at once and then whenever it changes.`,
		Params: []route.Param{{Name: "watch", About: "A JSON route without /api/v1, with its query. It may be given up to 8 times.", MaxRepeats: maxPathsPerViewer}},
	}
}

func (h *Hub) serve(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	paths := slices.Compact(slices.Sorted(slices.Values(r.URL.Query()["watch"])))
	if len(paths) == 0 || len(paths) > maxPathsPerViewer || slices.ContainsFunc(paths, func(p string) bool { return !strings.HasPrefix(p, "/") }) {
		return input.Errorf("watch from 1 to %d paths, like ?watch=/overview&watch=/tournaments/NAME", maxPathsPerViewer)
	}
	if !h.viewers.TryAcquire(1) {
		return errTooManyViewers
	}
	defer h.viewers.Release(1)
	changed, feeds := make(chan struct{}, 1), make([]*feed, len(paths))
	for i, path := range paths {
		feeds[i] = h.subscribe(path, changed)
		if feeds[i] == nil {
			return errTooManyViewers
		}
		defer h.unsubscribe(path, changed)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	if r.Method != http.MethodHead {
		h.stream(reply.Stream{ResponseWriter: w}, r, feeds, changed)
	}
	return nil
}

// stream writes events until the viewer leaves. It ignores errors from writes, because the next Send reports them.
func (h *Hub) stream(out reply.Stream, r *http.Request, feeds []*feed, changed <-chan struct{}) {
	heartbeat, sent := time.NewTicker(heartbeatEvery), make([]*[]byte, len(feeds))
	defer heartbeat.Stop()
	_, _ = io.WriteString(out, "retry: 1000\n\n")
	for {
		for i, f := range feeds {
			if event := f.event.Load(); event != sent[i] {
				sent[i] = event
				_, _ = out.Write(*event)
			}
		}
		if out.Send() != nil {
			return
		}
		select {
		case <-changed:
		case <-heartbeat.C:
			if !h.guard.MayRead(r) {
				return // the read token has been replaced
			}
			_, _ = io.WriteString(out, "event: beat\ndata: {}\n\n")
		case <-r.Context().Done():
			return
		}
	}
}
