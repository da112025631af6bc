package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/analysis"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Failure is the body of every reply that is not a success.
type Failure struct {
	status   int
	Message  string    `json:"error"`
	Reason   string    `json:"reason,omitempty" jsonschema:"a word for programs, where there is one"`
	Problems []Problem `json:"problems,omitempty" jsonschema:"the mistakes in a config"`
}

func (f *Failure) Error() string { return f.Message }

func refuse(status int, format string, args ...any) error {
	return &Failure{status: status, Message: fmt.Sprintf(format, args...)}
}

func failureOf(err error) *Failure {
	f := &Failure{status: http.StatusInternalServerError, Message: err.Error()}
	var refusal *api.Refusal
	var large *http.MaxBytesError
	switch {
	case errors.As(err, &f):
	case errors.As(err, &refusal):
		f.status, f.Reason = refusal.Status, refusal.Reason
	case errors.As(err, new(api.Missing)):
		f.status = http.StatusNotFound
	case input.IsError(err):
		f.status = http.StatusBadRequest
	case errors.As(err, &large):
		f.status, f.Message = http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %s KiB", report.Count(large.Limit>>10))
	case errors.Is(err, broker.ErrNoCoordinator), errors.Is(err, analysis.ErrBusy):
		f.status = http.StatusServiceUnavailable
	}
	return f
}

func fail(w http.ResponseWriter, err error) {
	f := failureOf(err)
	if f.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "2")
	}
	_ = reply(w, f.status, f) // texts always encode
}

// reply fails only if nothing has been written.
func reply(w http.ResponseWriter, status int, body any) error {
	data, encoded := body.(json.RawMessage)
	if !encoded {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a viewer may leave
	return nil
}

func noRoute(w http.ResponseWriter, r *http.Request) {
	fail(w, api.NotFound("there is no %.100q here; %s/openapi.json lists the routes", r.URL.Path, prefix))
}

func wrongMethod(allowed []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		fail(w, refuse(http.StatusMethodNotAllowed, "this route takes %s, not %.20s", strings.Join(allowed, " or "), r.Method))
	}
}

// ask puts a query to the coordinator.
func (s *Server) ask(ctx context.Context, q api.Query) (json.RawMessage, error) {
	return s.call(ctx, s.queries, wire.QuerySubject, q)
}

func (s *Server) call(ctx context.Context, among slots, subject string, request any) (json.RawMessage, error) {
	if err := among.wait(ctx); err != nil {
		return nil, err
	}
	defer among.release()
	// The coordinator would work on for a viewer who has left, so the slot stays taken too.
	a, err := broker.CallOnce[api.Answer](context.WithoutCancel(ctx), s.conn, subject, request)
	switch {
	case err != nil:
		return nil, err
	case a.Missing != "":
		return nil, a.Missing
	case a.Refused != nil:
		return nil, a.Refused
	}
	return a.Body, nil
}

func askFor[T any](ctx context.Context, s *Server, q api.Query) (value T, err error) {
	body, err := s.ask(ctx, q)
	if err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}

// recording is a reply that is kept, not sent.
type recording struct {
	bytes.Buffer
	status int
}

func (*recording) Header() http.Header { return http.Header{} }

func (r *recording) WriteHeader(status int) { r.status = status }

// read answers a watchable path, which has no prefix, as a GET would.
func (s *Server) read(ctx context.Context, path string) (status int, body json.RawMessage) {
	var w recording
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, prefix+path, nil)
	if err == nil {
		s.readable.ServeHTTP(&w, r)
	}
	if err != nil || w.status/100 == 3 {
		w.Reset()
		fail(&w, input.Errorf("%.100q is not a path; write it like /tournaments/NAME", path))
	}
	return w.status, bytes.TrimSpace(w.Bytes())
}
