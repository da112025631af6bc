package listen

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestLinksBeginWithAnAddressThatEntrantsCanUse(t *testing.T) {
	for _, c := range []struct{ address, public, want, advice string }{
		{":0", "", "http://127.0.0.1:8420", "Only this machine"},
		{"[::1]:8420", "", "http://[::1]:8420", "Only this machine"},
		{"lab.example.org:8420", "", "http://lab.example.org:8420", ""},
		{"0.0.0.0:8420", "", "http://" + networkAddress() + ":8420", "--public-url"},
		{"0.0.0.0:8420", "HTTPS://othello.example.org/", "https://othello.example.org", ""},
	} {
		f := &Dashboard{publicURL: c.public, httpServer: httpServer{address: c.address, server: new(monitor.Server), scheme: "http://", port: "8420"}}
		check.Equal(t, c.address, f.PublicURL(), c.want)
		if advice := f.LinkAdvice(); !strings.Contains(advice, c.advice) || c.advice == "" && advice != "" {
			t.Errorf("%s: the advice is %q, want %q", c.address, advice, c.advice)
		}
	}
}
