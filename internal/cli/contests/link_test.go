package contests

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const (
	secret       = "S3CRETS3CRET"
	entrantsPath = "/contests/cs%20101/entrants/" + secret
)

func TestALinkIsReadAsItIsPasted(t *testing.T) {
	const plain = "https://example.org" + entrantsPath
	for _, text := range []string{plain, " <" + plain + ">\r", plain + "/", plain + ".", plain + "/games/1a?stage=final#top"} {
		link, err := parseLink(text, "")
		check.NoError(t, err)
		check.Equal(t, text, link.api, "https://example.org/api/v1"+entrantsPath)
	}
	for _, text := range []string{"", secret, "example.org" + entrantsPath, "https://example.org/contests/course", "https://%zz" + entrantsPath} {
		if _, err := parseLink(text, ""); !input.IsError(err) || strings.Contains(err.Error(), secret) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func linkTo(t *testing.T, handler http.HandlerFunc) *entrantLink {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	link, err := parseLink(server.URL+entrantsPath, "")
	check.NoError(t, err)
	return link
}

func TestRefusalsSayWhatToDoWithoutTheSecret(t *testing.T) {
	for status, want := range map[int]string{
		200: "did not answer as a contest's server", 301: "open it in a browser", 404: "does not know this link",
		409: "no /api/v1/contests/cs 101/entrants/SECRET", 500: "entrants/SECRET", 503: "no answer",
	} {
		link := linkTo(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			if status != http.StatusOK {
				fmt.Fprintf(w, `{"error": "no %s"}`, r.URL.Path)
			}
		})
		_, err := link.view(t.Context(), time.Nanosecond)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) || input.IsError(err) != (status > 200 && status < 500) {
			t.Errorf("%d gave %v", status, err)
		}
	}
}

func TestAnUploadWhoseAnswerIsLostIsSentAgainUnderItsKey(t *testing.T) {
	keys := make(chan string, 2)
	link := linkTo(t, func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Header.Get("Idempotency-Key")
		if len(keys) == 1 {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, `{"version": 3}`)
	})
	entry, err := link.handIn(t.Context(), &upload{body: []byte("x")})
	check.NoError(t, err)
	if first, second := <-keys, <-keys; entry.Version != 3 || first == "" || first != second {
		t.Errorf("got version %d under the keys %q and %q", entry.Version, first, second)
	}
}

func TestAPrivateAuthorityIsTrustedOnlyWhenNamed(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }))
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	check.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	for caFile, want := range map[string]string{"": "pass --tls-ca", authority: "<nil>"} {
		link, err := parseLink(server.URL+entrantsPath, caFile)
		check.NoError(t, err)
		_, err = link.view(t.Context(), time.Nanosecond)
		check.Contains(t, fmt.Sprint(err), want)
	}
}
