package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// ModelKey is the key that a Service's model wants.
const ModelKey = "sk-test-7f3a9c1e5b8d2046"

// Each answer of a Service's model costs these tokens.
const (
	InputTokens  = 200
	OutputTokens = 10
)

// Service is a loopback server that plays the first legal move: at /move for a turn, and at /v1 as a language model.
// It refuses requests that the real thing would.
type Service struct {
	URL string
	// Interfere, if set, sees each request first, and reports whether it has answered it.
	Interfere atomic.Pointer[func(http.ResponseWriter) bool]
	// Answers counts the answers that it gave itself, and Slips the model's illegal ones.
	Answers, Slips atomic.Int64

	t       testing.TB
	address string
	server  *httptest.Server
}

// NewService starts a Service.
func NewService(t testing.TB) *Service {
	s := &Service{t: t, address: "127.0.0.1:" + ReservePort(t)}
	s.URL = "http://" + s.address
	s.Start()
	t.Cleanup(s.Stop)
	return s
}

// Start makes a stopped service listen again.
func (s *Service) Start() {
	// A process that another test has just forked may still hold the last listener.
	var listener net.Listener
	check.Eventually(s.t, s.address+" is free", func() bool {
		listener, _ = net.Listen("tcp", s.address)
		return listener != nil
	})
	mux := http.NewServeMux()
	mux.HandleFunc("POST /move", s.move)
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	s.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if interfere := s.Interfere.Load(); interfere == nil || !(*interfere)(w) {
			mux.ServeHTTP(w, r)
		}
	})}}
	s.server.Start()
}

// Stop has connections refused.
func (s *Service) Stop() { s.server.Close() }

func decodeStrictly(r *http.Request, into any) bool {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return r.Header.Get("Content-Type") == "application/json" && decoder.Decode(into) == nil
}

func (s *Service) move(w http.ResponseWriter, r *http.Request) {
	var turn struct{ Legal []string }
	if r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&turn) != nil || len(turn.Legal) == 0 {
		http.Error(w, "that is not a turn", http.StatusBadRequest)
		return
	}
	s.Answers.Add(1)
	fmt.Fprintf(w, `{"move": %q}`, turn.Legal[0])
}

// APIError answers as a chat-completions API does when it fails.
func APIError(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, check.JSON(map[string]any{"error": map[string]any{"message": message, "type": "invalid_request_error", "param": nil, "code": code}}))
}

var legalMoves = regexp.MustCompile(`legal moves are: ([a-h][1-8])(, )?`)

// complete plays a model that first answers with a taken square whenever it has only one legal move.
func (s *Service) complete(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model       string
		Temperature *float64
		Messages    []struct{ Role, Content string }
	}
	if key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); key != ModelKey {
		APIError(w, http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+key)
		return
	}
	valid := decodeStrictly(r, &request) && request.Model == "tiny" && len(request.Messages)%2 == 1
	for i, m := range request.Messages {
		valid = valid && m.Role == [...]string{"user", "assistant"}[i%2] && m.Content != ""
	}
	if !valid || !legalMoves.MatchString(request.Messages[len(request.Messages)-1].Content) {
		APIError(w, http.StatusBadRequest, "invalid_value", "that is not a request for a move")
		return
	}
	legal := legalMoves.FindStringSubmatch(request.Messages[len(request.Messages)-1].Content)
	content := "The corner a1 would be nice.\n\n**Move:** " + legal[1]
	if legal[2] == "" && len(request.Messages) == 1 {
		content = "Move: d4"
		s.Slips.Add(1)
	}
	s.Answers.Add(1)
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "tiny",
		"choices": [{"index": 0, "finish_reason": "stop", "logprobs": null, "message": {"role": "assistant", "content": %q, "refusal": null}}],
		"usage": {"prompt_tokens": %d, "completion_tokens": %d, "total_tokens": %d}}`, content, InputTokens, OutputTokens, InputTokens+OutputTokens)
}
