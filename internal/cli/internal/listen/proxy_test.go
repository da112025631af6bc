package listen

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestOnlyATrustedProxySaysWhoTheVisitorIs(t *testing.T) {
	trusted, err := parseProxies([]string{"127.0.0.1", " 10.0.0.0/8"})
	check.NoError(t, err)
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.0.2.9:5", []string{"192.0.2.1"}, "192.0.2.9:5 false"},
		{"127.0.0.1:5", nil, "127.0.0.1:0 true"},
		{"127.0.0.1:5", []string{"192.0.2.1"}, "192.0.2.1:0 true"},
		{"[::ffff:127.0.0.1]:5", []string{"[2001:db8::1]:7"}, "[2001:db8::1]:0 true"},
		{"127.0.0.1:5", []string{"192.0.2.7, 192.0.2.1"}, "192.0.2.1:0 true"},
		{"127.0.0.1:5", []string{"192.0.2.7", "192.0.2.1, 10.1.2.3"}, "192.0.2.1:0 true"},
		{"127.0.0.1:5", []string{"192.0.2.7, unknown"}, "127.0.0.1:0 true"},
	} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		r.RemoteAddr, r.Header = c.peer, http.Header{"X-Forwarded-For": c.forwarded, "X-Forwarded-Proto": {"https"}}
		var got string
		trusted.wrap(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			got = fmt.Sprint(r.RemoteAddr, " ", r.TLS != nil)
		})).ServeHTTP(httptest.NewRecorder(), r)
		check.Equal(t, fmt.Sprint(c.peer, c.forwarded), got, c.want)
	}
	_, err = parseProxies([]string{"localhost"})
	check.Contains(t, fmt.Sprint(err), `--trust-proxy is "localhost"`)
}
