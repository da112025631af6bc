package route

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

var startPosition = strings.Repeat("-", 27) + "OX------XO" + strings.Repeat("-", 27)

func parseGamesQuery(text string) (api.Query, error) {
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.URL.RawQuery = text
	return Route{Params: Paged(50, 1000, GameFilters()...)}.parse(request)
}

func TestParametersFillTheQuery(t *testing.T) {
	for text, want := range map[string]api.Query{
		"":                                   {Window: api.Window{Limit: 50}},
		"limit=5&offset=9&order=newest":      {Window: api.Window{Limit: 5, Offset: 9, Newest: true}},
		"engine=e%CC%81&result=win":          {Window: api.Window{Limit: 50}, Filter: api.Filter{Engine: "\u00e9", Result: api.Win}},
		"opening=F5+d6,c3":                   {Window: api.Window{Limit: 50}, Filter: api.Filter{Opening: "f5d6c3"}},
		"opening=" + startPosition + "+X+f5": {Window: api.Window{Limit: 50}, Filter: api.Filter{Opening: startPosition + " X f5"}},
	} {
		if got, err := parseGamesQuery(text); err != nil || got != want {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"limit=1001":   `limit is "1001": use a whole number from 1 to 1000`,
		"offset=-1":    `offset is "-1": use a whole number from 0`,
		"order=random": "use one of oldest, newest",
		"opening=f5i9": `"i9" is not a square`,
		"engin=a":      `unknown parameter "engin"`,
		"a=%":          "the URL's query cannot be read",

		"engine=" + strings.Repeat("a", MaxText+1): "longer than the limit of 400 bytes",
	} {
		if _, err := parseGamesQuery(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{"limit=5&offset=9", "opening=F5+d6,c3", "opening=" + startPosition + "+X+f5", "opening=f", "a;%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := parseGamesQuery(text)
		if moves := q.Opening[strings.LastIndexByte(q.Opening, ' ')+1:]; err == nil && (q.Limit < 1 || q.Limit > 1000 || q.Offset < 0 || len(moves)%2 != 0) {
			t.Errorf("%q gives %+v", text, q)
		}
	})
}
