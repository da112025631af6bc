package web

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	maxWatched = 8
	// A page takes a longer silence than two of these for a dead connection.
	beatEvery = 10 * time.Second
)

var errCrowded = refuse(http.StatusServiceUnavailable, "too many are watching; the limits are %d viewers and %d different paths", maxStreams, maxFeeds)

func (s *Server) stream(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	paths := slices.Compact(slices.Sorted(slices.Values(r.URL.Query()["watch"])))
	if len(paths) == 0 || len(paths) > maxWatched || slices.ContainsFunc(paths, func(p string) bool { return !strings.HasPrefix(p, "/") }) {
		return input.Errorf("watch from 1 to %d paths, like ?watch=/overview&watch=/tournaments/NAME", maxWatched)
	} else if !s.streams.try() {
		return errCrowded
	}
	defer s.streams.release()
	wake, feeds := make(chan struct{}, 1), make([]*feed, len(paths))
	for i, path := range paths {
		if feeds[i] = s.hub.join(path, wake); feeds[i] == nil {
			return errCrowded
		}
		defer s.hub.leave(path, wake)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	if r.Method != http.MethodHead {
		s.pour(patient{w}, r, feeds, wake)
	}
	return nil
}

// pour leaves a failed write for the flush to find.
func (s *Server) pour(out patient, r *http.Request, feeds []*feed, wake <-chan struct{}) {
	beat, sent := time.NewTicker(beatEvery), make([]*[]byte, len(feeds))
	defer beat.Stop()
	_, _ = io.WriteString(out, "retry: 1000\n\n")
	for {
		for i, f := range feeds {
			if event := f.event.Load(); event != sent[i] {
				sent[i] = event
				_, _ = out.Write(*event)
			}
		}
		if out.flush() != nil {
			return
		}
		select {
		case <-wake:
		case <-beat.C:
			if s.roleOf(r) < reader {
				return // the token has been replaced
			}
			_, _ = io.WriteString(out, "event: beat\ndata: {}\n\n")
		case <-r.Context().Done():
			return
		}
	}
}
