package web

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend/backendtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/download"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// start returns a server whose coordinator answers each request with the request itself.
func start(t *testing.T, options Options) *server {
	conn := brokertest.Connect(t)
	backendtest.Answer(t, conn, wire.QuerySubject, func(q api.Query) any { return q })
	backendtest.Answer(t, conn, wire.ClubSubject, func(request api.ClubRequest) any { return request })
	options.AdminToken = func() string { return "admin" }
	return New(t.Context(), conn, download.Exporters{}, options).(*server)
}

func send(s *server, request, token, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, "http://localhost"+api.Prefix+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	r.Header.Set(memberHeader, "m")
	s.ServeHTTP(w, r)
	return w
}

func TestRequestsReachTheirRoutes(t *testing.T) {
	s := start(t, Options{Rooms: true, ReadToken: func() string { return "read" }})
	for _, c := range []struct {
		request, token, body string
		status               int
		want                 string
	}{
		{"GET /tournaments/t@2/games?engine=a", "read", "", 200, `{"topic":"games","run":"t@2","engine":"a","limit":50}`},
		{"GET /ladder/games?player=Ann", "read", "", 200, `{"topic":"ladder-games","player":"Ann","limit":20,"member":"m","address":"192.0.2.1"}`},
		{"POST /ladder/claims/7/settle", "admin", `{"result":"void"}`, 200, `{"topic":"settle","id":"7","member":"m","address":"192.0.2.1","body":{"result":"void"}}`},
		{"POST /members", "read", "not JSON", 200, `"address":"192.0.2.1"}`},
		{"POST /members", "read", strings.Repeat(" ", maxClubBodyBytes+1), 413, "4 KiB"},
		{"POST /check", "admin", strings.Repeat(" ", route.MaxBodyBytes+1), 413, "1,024 KiB"},
		{"POST /ladder/claims/7/settle", "read", "", 401, "the admin token"},
		{"GET /overview", "", "", 401, "--read-token-file"},
		{"GET /session", "", "", 200, `{"read":false,"admin":false,"admin_enabled":true,"rooms":true}`},
		{"DELETE /tournaments", "admin", "", 405, "takes GET or POST, not DELETE"},
		{"GET /nothing", "admin", "", 404, "openapi.json lists the routes"},
	} {
		w := send(s, c.request, c.token, c.body)
		if w.Code != c.status || !strings.Contains(w.Body.String(), c.want) || w.Header().Get("Content-Security-Policy") == "" {
			t.Errorf("%s gives %d %s", c.request, w.Code, w.Body)
		}
	}
}

func TestWithoutRoomsTheClubHasNoRoutes(t *testing.T) {
	s := start(t, Options{})
	for _, request := range []string{"GET /rooms", "GET /rooms/r/socket", "GET /ladder/export"} {
		if w := send(s, request, "admin", ""); w.Code != http.StatusNotFound {
			t.Errorf("%s gives %d", request, w.Code)
		}
	}
}

func TestOnlyReadableJSONCanBeWatched(t *testing.T) {
	s := start(t, Options{})
	for path, want := range map[string]int{
		"/overview": 200, "/workers?limit=0": 400, "/a/../overview": 400, "/%zz": 400, "/session": 404, "/events": 404, "/tournaments/t/export": 404, "/check": 404,
	} {
		if status, body := s.fetchWatched(t.Context(), path); status != want || !json.Valid(body) {
			t.Errorf("%s gives %d %s, want %d", path, status, body, want)
		}
	}
}

// Clients are generated from these names, and renaming a Go type would change them.
func TestTheOpenAPISchemasKeepTheirNames(t *testing.T) {
	var document struct {
		Components struct{ Schemas map[string]any }
	}
	if err := json.Unmarshal(send(start(t, Options{Rooms: true}), "GET /openapi.json", "", "").Body.Bytes(), &document); err != nil {
		t.Fatal(err)
	}
	want := strings.Fields(`Account AddedToken Analysis Career Checked ClaimPage ClubGamePage ContestResults ContestView ContestViewPage CrossRowPage Daily Done
		Engine EntrantChange EntrantSummary EntrantView Entry Explanation Failure Game GameLinePage GamePage
		History HostView Listing ListingPage LoggedRunPage MainBranch Me MemberName NameChange NewClaim NewEntryRoom NewRoom NewToken OpeningPage Overview PairingPage
		Pass PasswordChange Priority Progress Report Reported RoundPage
		Ruling RungPage Session Submitted Summary Tokens TournamentPage VersusPage Wall WorkerPage`)
	if got := slices.Sorted(maps.Keys(document.Components.Schemas)); !slices.Equal(got, want) {
		t.Errorf("the schemas are\n%v, want\n%v", got, want)
	}
}
