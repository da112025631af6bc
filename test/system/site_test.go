package system

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// site is a dashboard, as a program reaches it.
type site struct {
	testing.TB
	url    string
	server *process
}

func (p *process) site() site { return site{p.TB, p.await(`http://127\.0\.0\.1:\d+`), p} }

// stay plays t.yaml to its end, and keeps its dashboard up.
func (d *desk) stay(args ...string) site {
	p := d.start(append([]string{"run", "t.yaml", "--stay"}, args...)...)
	p.await("The dashboard stays")
	return p.site()
}

// send takes the headers as names and values in turn.
func (s site) send(method, path, body string, headers ...string) *http.Response {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	must(s, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], strings.TrimSpace(headers[i+1]))
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(s, err)
	return response
}

// expect gives the body and the headers of a reply that must have that status.
func (s site) expect(status int, method, path, body string, headers ...string) (string, http.Header) {
	s.Helper()
	response := s.send(method, path, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(s, err)
	if response.StatusCode != status {
		s.Fatalf("%s %s %q gave %d, want %d: %.500s", method, path, headers, response.StatusCode, status, text)
	}
	return string(text), response.Header
}

func (s site) text(path string) string {
	s.Helper()
	body, _ := s.expect(http.StatusOK, http.MethodGet, "/api/v1"+path, "")
	return body
}

func fetch[T any](s site, path string) (value T) {
	s.Helper()
	must(s, json.Unmarshal([]byte(s.text(path)), &value))
	return value
}

type page[T any] struct {
	Total int `json:"total"`
	Items []T `json:"items"`
}

type update struct {
	Path   string          `json:"path"`
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body"`
}

func eventsPath(paths ...string) string {
	return "/api/v1/events?" + url.Values{"watch": paths}.Encode()
}

// watch gives a function that waits for the next event, and one that hangs up.
func (s site) watch(paths ...string) (next func() update, stop func()) {
	response := s.send(http.MethodGet, eventsPath(paths...), "") //nolint:bodyclose // by stop
	equal(s, "the stream's type", response.Header.Get("Content-Type"), "text/event-stream")
	lines := bufio.NewReader(response.Body)
	return func() (e update) {
		s.Helper()
		for e.Path == "" {
			line, err := lines.ReadString('\n')
			must(s, err)
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				must(s, json.Unmarshal([]byte(data), &e))
			}
		}
		return e
	}, func() { _ = response.Body.Close() }
}
