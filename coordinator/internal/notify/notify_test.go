package notify

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAVerdictSaysWhoWhatAndWhatNext(t *testing.T) {
	r := &report.Report{
		Progress: report.Progress{
			Name: "lmr", Run: 2, State: report.Finished, Author: "ada", Note: "reduce\nlate moves", Next: "lmr-long", Games: 1200,
			SPRT: &report.SPRT{Test: sprt.Test{Bounds: [2]float64{0, 5}}, Verdict: sprt.H1},
		},
		Format:   spec.Match,
		Pairings: []report.Pairing{{Engine: "new", Opponent: "old", Estimate: rating.Estimate{Elo: new(12.34), Low: new(3.0), High: new(21.0)}}},
	}
	run := &tournament.Run{Spec: spec.Tournament{Engines: []spec.Engine{{Name: "new", Commit: &spec.Commit{Hash: "0123456789", Subject: "Add LMR"}}, {Name: "old"}}}}
	m := newMessage("id", r, run)
	check.Equal(t, "text", m.Text, "@ada your run `lmr@\u200b2` passed after 1,200 games. H1 is accepted: `new` is stronger than `old`. "+
		"`new` against `old`: +12.3 Elo (95% interval +3.0 to +21.0).\nNote: `reduce late moves`\n`new` is `0123456 Add LMR`\nNext, `lmr-long` has started.")
	data, err := json.Marshal(m)
	check.NoError(t, err)
	check.Contains(t, string(data), `"name":"lmr","run":2,"state":"finished"`, `"verdict":"h1","elo":12.34`, `"hash":"0123456789"`, `"next":"lmr-long"`)

	r.State, r.Reason, r.Author, r.Games = report.Failed, strings.Repeat("long ", 9999), "", 0
	m = newMessage("id", r, nil)
	check.Contains(t, m.Text, "` failed.\nReason: `long long")
	check.Equal(t, "it is short and has no verdict", len(m.Text) < 1000 && m.Verdict == "", true)
}

func FuzzUsersTextNeitherPingsNorLinks(f *testing.F) {
	for _, seed := range []string{
		"<!channel> @here @@all", "<https://x.example|y> [y](https://x.example) www.x.example a.bc.de", "` @all `", "#general &#64;all &lt;!here&gt;",
		"a\n\n@all", ".ab#c", "\xff@", "&a;#b",
	} {
		f.Add(seed)
	}
	live := regexp.MustCompile("[<>`\n]|@[^\u200b]|#\\pL|&#|://|\\]\\(|\\.\\pL\\pL")
	f.Fuzz(func(t *testing.T, text string) {
		quoted := quote(text)
		if found := live.FindString(quoted[1 : len(quoted)-1]); found != "" {
			t.Errorf("%q has %q", quoted, found)
		}
	})
}

func TestOnlyTheAuthorIsMentioned(t *testing.T) {
	for author, want := range map[string]string{
		"ada.l": "@ada.l", "U012AB3CD": "<@U012AB3CD>", "WOLFGANGM": "@WOLFGANGM", "Channel": "`Channel`", "all.x": "`all.x`", "here_": "`here_`", "a @all": "`a @\u200ball`",
	} {
		check.Equal(t, author, mention(author), want)
	}
}

func TestAMessageThatFailsHoldsUpNoOther(t *testing.T) {
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.Path)
		switch r.URL.Path {
		case "/key/limited":
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(http.StatusTooManyRequests)
		case "/key/down":
			w.WriteHeader(http.StatusBadGateway)
		case "/key/gone":
			http.Error(w, r.URL.Path, http.StatusNotFound)
		case "/key/moved":
			http.Redirect(w, r, "/key/elsewhere", http.StatusFound)
		}
	}))
	defer server.Close()
	var log strings.Builder
	n := New(Config{URL: server.URL + "/key/{author}", Log: slog.New(slog.NewTextHandler(&log, nil)), Metrics: prometheus.NewRegistry()})
	now, r := time.Now(), n.outbox.record("id", "t")
	for i, author := range []string{"limited", "limited", "down", "gone", "moved", "a b", ""} {
		r.Unsent = append(r.Unsent, &unsent{Message: Message{Author: author}, Made: now.Add(time.Duration(i))})
	}
	after := func(wait time.Duration) string {
		asked, now = nil, now.Add(wait)
		for n.send(t.Context(), now, time.Time{}) {
			n.settle(<-n.answers, now)
		}
		return strings.ReplaceAll(strings.Join(asked, ","), "/key/", "")
	}
	check.Equal(t, "at first", after(0), "limited,down,gone,moved,a b,admin")
	check.Equal(t, "within Retry-After", after(119*time.Second), "down")
	check.Equal(t, "after it", after(time.Second), "limited,down")
	server.Close()
	after(giveUpAfter)
	check.Equal(t, "messages after a day", len(r.Unsent), 0)
	check.Contains(t, log.String(), "404 Not Found", "redirects are not followed", "refused")
	if host := strings.TrimPrefix(server.URL, "http://"); strings.Contains(log.String(), "key") || strings.Contains(log.String(), host) {
		t.Errorf("the log has the URL:\n%s", log.String())
	}
}
