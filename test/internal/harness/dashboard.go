package harness

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// Dashboard is a client of a process's HTTP API.
type Dashboard struct {
	testing.TB
	URL    string
	Server *Process
}

// Dashboard waits until the process has logged its HTTP address, and gives a client for it.
func (p *Process) Dashboard() Dashboard {
	return Dashboard{p.TB, p.AwaitStderr(`http://127\.0\.0\.1:\d+`), p}
}

// PlayAndServe plays t.yaml to its end with --stay, and gives the dashboard that stays up.
func (d *Dir) PlayAndServe(args ...string) Dashboard {
	p := d.Start(append([]string{"run", "t.yaml", "--stay"}, args...)...)
	p.AwaitStderr("The dashboard stays")
	return p.Dashboard()
}

// Send makes a request. The headers are names and values in turn.
func (s Dashboard) Send(method, path, body string, headers ...string) *http.Response {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), method, s.URL+path, strings.NewReader(body))
	check.NoError(s, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], strings.TrimSpace(headers[i+1]))
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	check.NoError(s, err)
	return response
}

// Expect makes a request whose reply must have the given status, and gives the reply's body and headers.
func (s Dashboard) Expect(status int, method, path, body string, headers ...string) (string, http.Header) {
	s.Helper()
	response := s.Send(method, path, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check.NoError(s, err)
	if response.StatusCode != status {
		s.Fatalf("%s %s %q gave %d, want %d: %.500s", method, path, headers, response.StatusCode, status, text)
	}
	return string(text), response.Header
}

// Get gives the body of a path below /api/v1.
func (s Dashboard) Get(path string) string {
	s.Helper()
	body, _ := s.Expect(http.StatusOK, http.MethodGet, "/api/v1"+path, "")
	return body
}

// Fetch decodes the JSON of a path below /api/v1.
func Fetch[T any](s Dashboard, path string) (value T) {
	s.Helper()
	check.NoError(s, json.Unmarshal([]byte(s.Get(path)), &value))
	return value
}

// Page is one page of a list in the API.
type Page[T any] struct {
	Total int `json:"total"`
	Items []T `json:"items"`
}

// Event is the new content of a watched path.
type Event struct {
	Path   string          `json:"path"`
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body"`
}

// EventsPath is the address of the event stream that watches some paths.
func EventsPath(paths ...string) string {
	return "/api/v1/events?" + url.Values{"watch": paths}.Encode()
}

// Watch opens an event stream. next waits for an event, and stop closes the stream.
func (s Dashboard) Watch(paths ...string) (next func() Event, stop func()) {
	response := s.Send(http.MethodGet, EventsPath(paths...), "") //nolint:bodyclose // stop closes it
	check.Equal(s, "the stream's type", response.Header.Get("Content-Type"), "text/event-stream")
	lines := bufio.NewReader(response.Body)
	return func() (e Event) {
		s.Helper()
		for e.Path == "" {
			line, err := lines.ReadString('\n')
			check.NoError(s, err)
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				check.NoError(s, json.Unmarshal([]byte(data), &e))
			}
		}
		return e
	}, func() { _ = response.Body.Close() }
}

// Operation is what the OpenAPI document says of one route.
type Operation struct {
	OperationID string
	Parameters  []struct {
		Name, In string
		Schema   struct {
			Enum    []string
			Maximum int
		}
	}
	Responses map[string]struct {
		Content map[string]struct {
			Schema struct {
				Ref string `json:"$ref"`
			}
		}
	}
}

// Operations gives the routes of the OpenAPI document, with keys like "GET /overview".
func (s Dashboard) Operations() map[string]Operation {
	all := map[string]Operation{}
	for path, methods := range Fetch[struct {
		Paths map[string]map[string]Operation
	}](s, "/openapi.json").Paths {
		for method, op := range methods {
			all[strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api/v1")] = op
		}
	}
	return all
}
