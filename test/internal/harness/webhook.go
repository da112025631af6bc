package harness

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// WebhookSecret is in every Webhook's URL.
const WebhookSecret = "s3cr3t-of-the-hook"

// Notification repeats the promised JSON names of what --notify posts, and has the path that it went to.
type Notification struct {
	Path    string `json:"-"`
	Name    string `json:"name"`
	Run     int    `json:"run"`
	State   string `json:"state"`
	Text    string `json:"text"`
	Verdict string `json:"verdict"`
	Next    string `json:"next"`
}

// Webhook stands in for a chat service.
type Webhook struct {
	testing.TB
	URL string
	// While Down, it turns every message away for now, and counts it in TurnedAway.
	Down       atomic.Bool
	TurnedAway atomic.Int64

	mu       sync.Mutex
	received []Notification
}

// NewWebhook serves on loopback until the end of the test.
func NewWebhook(t testing.TB) *Webhook {
	h := &Webhook{TB: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n := Notification{Path: r.URL.Path}
		if err := json.NewDecoder(r.Body).Decode(&n); err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" {
			w.WriteHeader(http.StatusBadRequest)
		} else if h.Down.Load() {
			h.TurnedAway.Add(1)
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.received = append(h.received, n)
		}
	}))
	t.Cleanup(server.Close)
	h.URL = server.URL + "/" + WebhookSecret
	return h
}

// Received gives the messages so far.
func (h *Webhook) Received() []Notification {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.received)
}

// Await waits for so many messages in all, expects no more, and gives the last.
func (h *Webhook) Await(count int) Notification {
	h.Helper()
	check.Eventually(h, "a notification comes", func() bool { return len(h.Received()) >= count })
	all := h.Received()
	if len(all) != count {
		h.Fatalf("want %d notifications, got %+v", count, all)
	}
	return all[count-1]
}
