package access

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func request(host string, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, "http://"+host+"/", nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func fixed(token string) func() string { return func() string { return token } }

func TestOnlyTheDashboardsOwnPagesPass(t *testing.T) {
	guard := Guard{Hosts: []string{"club.example"}}
	for _, c := range []struct {
		name    string
		request *http.Request
		allowed bool
	}{
		{"localhost", request("localhost:8420"), true},
		{"an IP address", request("[::1]:8420"), true},
		{"an allowed name", request("Club.Example.:8420"), true},
		{"another name", request("other.example"), false},
		{"the same origin", request("localhost:8420", "Origin", "http://localhost:8420"), true},
		{"another port", request("localhost:8420", "Origin", "http://localhost:3000"), false},
		{"a null origin", request("localhost:8420", "Origin", "null"), false},
		{"through a proxy", request("127.0.0.1:8420", "Origin", "https://club.example"), true},
		{"another port of an allowed name", request("127.0.0.1:8420", "Origin", "https://club.example:444"), false},
		{"a link from another site", request("localhost", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"), true},
		{"a script on another site", request("localhost", "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "script"), false},
	} {
		if err := guard.CheckSite(c.request); (err == nil) != c.allowed {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestTokensGiveRoles(t *testing.T) {
	public, private, emptied := Guard{AdminToken: fixed("a")}, Guard{AdminToken: fixed("a"), ReadToken: fixed("r")}, Guard{AdminToken: fixed(""), ReadToken: fixed("")}
	for i, c := range []struct {
		guard         Guard
		authorization string
		want          Role
	}{
		{public, "", Reader}, {public, "Bearer wrong", Reader}, {public, "bearer  a ", Admin}, {public, "Basic a", Reader},
		{private, "", Anyone}, {private, "Bearer wrong", Anyone}, {private, "Bearer r", Reader}, {private, "Bearer a", Admin},
		{emptied, "Bearer ", Anyone},
	} {
		r := request("localhost", "Authorization", c.authorization)
		if got := c.guard.RoleOf(r); got != c.want {
			t.Errorf("case %d: %q has role %d, want %d", i, c.authorization, got, c.want)
		}
		w := httptest.NewRecorder()
		c.guard.Require(Admin, http.NotFoundHandler()).ServeHTTP(w, r)
		if (w.Code == http.StatusUnauthorized) == (c.want == Admin) {
			t.Errorf("case %d: an admin's route answers %q with %d", i, c.authorization, w.Code)
		}
	}
}

func TestTheCookieOnlyReadsAndEndsWithItsToken(t *testing.T) {
	token := "r"
	guard := Guard{AdminToken: fixed("a"), ReadToken: func() string { return token }}
	w := httptest.NewRecorder()
	guard.SetReadCookie(w, request("localhost:1"))
	guard.SetReadCookie(w, request("localhost:1", "Authorization", "Bearer a"))
	cookies := w.Result().Cookies()
	if len(cookies) != 1 || !cookies[0].HttpOnly {
		t.Fatalf("a stranger and an admin got the cookies %v", cookies)
	}
	roleAt := func(host string) Role {
		return guard.RoleOf(request(host, "Cookie", cookies[0].Name+"="+cookies[0].Value))
	}
	if here, elsewhere := roleAt("localhost:1"), roleAt("localhost:2"); here != Reader || elsewhere != Anyone {
		t.Errorf("the cookie gives role %d on its own port, and %d on another", here, elsewhere)
	}
	token = "replaced"
	if got := roleAt("localhost:1"); got != Anyone {
		t.Errorf("the cookie of a replaced token gives role %d", got)
	}
}

func TestAnIPv6NetworkIsOneClient(t *testing.T) {
	for remote, want := range map[string]string{"192.0.2.1:80": "192.0.2.1", "[2001:db8::1:2]:80": "2001:db8::/64"} {
		if got := ClientAddress(&http.Request{RemoteAddr: remote}); got != want {
			t.Errorf("%s gives %s, want %s", remote, got, want)
		}
	}
}
