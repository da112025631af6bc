package web

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/internal/input"
)

// fetchWatched runs a GET of a watchable route inside the process, for the event streams.
func (s *server) fetchWatched(ctx context.Context, path string) (status int, body json.RawMessage) {
	var w responseBuffer
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, api.Prefix+path, nil)
	if err == nil {
		s.watchable.ServeHTTP(&w, r)
	}
	if err != nil || w.status/100 == 3 { // the mux redirects a path such as //a or /a/..
		w.Reset()
		reply.Error(&w, input.Errorf("%.100q is not a path; write it like /tournaments/NAME", path))
	}
	return w.status, bytes.TrimSpace(w.Bytes())
}

// responseBuffer is an http.ResponseWriter that keeps the status and the body in memory.
type responseBuffer struct {
	bytes.Buffer
	status int
}

func (*responseBuffer) Header() http.Header { return http.Header{} }

func (b *responseBuffer) WriteHeader(status int) { b.status = status }
