package browser

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// nginxConfig stands for the system's nginx.conf. It has one process, so that a kill leaves no other.
const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
error_log stderr warn;
events {}
http {
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  access_log access.log;
  include outflank.conf;
}
`

// A proxy is nginx with deploy/nginx/outflank.conf, in front of a tour's coordinator.
type proxy struct {
	*tour
	nginx *harness.Process
	// address is for clients other than the browser, which alone knows the config's host name.
	address   string
	authority *x509.CertPool
}

// startProxy changes only the addresses and the folders in the config.
func startProxy(t *tour, program, port string) *proxy {
	d := t.cluster.Dir
	config, err := os.ReadFile(filepath.Join(testenv.Root(t), "deploy/nginx/outflank.conf"))
	check.NoError(t, err)
	p := &proxy{tour: t, address: "127.0.0.1:" + port, authority: d.WriteCertificate()}
	text := string(config)
	for from, to := range map[string]string{
		"listen 443": "listen " + p.address, "listen [::]:443": "#", "server 127.0.0.1:8420": "server " + strings.TrimPrefix(t.api.URL, "http://"),
		"/etc/outflank": d.Root, "/var/log/nginx": d.Root,
	} {
		check.Contains(t, text, from)
		text = strings.ReplaceAll(text, from, to)
	}
	d.Write("outflank.conf", text)
	d.Write("nginx.conf", nginxConfig)
	p.nginx = d.Command(program, "-p", d.Root, "-c", "nginx.conf", "-e", "stderr").Start()
	check.Eventually(t, "nginx listens", func() bool { return d.Exists("nginx.pid") })
	return p
}

// send makes a request from a loopback address, which claims to be passing it on for another.
func (p *proxy) send(from, claimed, method, path, body string) (status int) {
	p.Helper()
	client := http.Client{Transport: &http.Transport{
		DialContext: (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}).DialContext, DisableKeepAlives: true,
		TLSClientConfig: &tls.Config{RootCAs: p.authority, MinVersion: tls.VersionTLS12},
	}}
	request, err := http.NewRequestWithContext(p.Context(), method, "https://"+p.address+path, strings.NewReader(body))
	check.NoError(p, err)
	request.Header.Set("X-Forwarded-For", claimed)
	response, err := client.Do(request)
	check.NoError(p, err)
	defer response.Body.Close()
	return response.StatusCode
}

func (p *proxy) get(path string) int {
	return p.send("127.0.0.1", "", http.MethodGet, path, "")
}

func (p *proxy) checkUploads() {
	c := p.cluster
	c.Write("large/bot.py", workingBot)
	c.Write("large/weights", strings.Repeat("w", handin.MaxUploadMiB<<20-len(workingBot)))
	p.open(p.url + p.links["Ann"])
	p.choose("input[name=files]", c.Path("large/bot.py"), c.Path("large/weights"))
	p.await(".verdict", "Version 1", "It passed")
	p.click("button", "Play your bot")
	p.await(".mine .legal")
	p.links["a room"] = evaluate[string](p.browser, `location.pathname`)
	p.click("a", "Back to the contest")
	p.await(".verdict", "Version 1")

	link := "https://" + p.address + p.links["Bob"]
	c.Run(0, "enter", link, "bot.py", "--tls-ca", "cert.pem")
	check.Contains(p, c.Admin("contest", "links", "course"), p.url+p.links["Bob"])
}

func (p *proxy) checkLimitsAreForEachVisitor() {
	openRoom := func(from string, try int) int {
		return p.send(from, fmt.Sprint("192.0.2.", try), http.MethodPost, "/api/v1/rooms", harness.AsGuest("Ed"))
	}
	try, status := 0, http.StatusOK
	for ; status == http.StatusOK && try < 190; try++ {
		status = openRoom("127.0.0.2", try)
	}
	check.Equal(p, "one who opens room after room", status, http.StatusTooManyRequests)
	check.Equal(p, "another visitor", openRoom("127.0.0.3", try), http.StatusOK)
}

// checkPrivateDashboard restarts the coordinator with a read token.
func (p *proxy) checkPrivateDashboard() {
	p.click("nav a", "Admin")
	p.click("button", "Sign out")
	p.await("input[name=token]")
	p.closePage()
	c := p.cluster
	c.Coordinator.Kill()
	check.Equal(p, "a link while the coordinator is down", p.get(p.links["Ann"]), http.StatusBadGateway)
	c.Env = append(c.Env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	c.RestartCoordinator()
	check.Equal(p, "reading without a token", p.get("/api/v1/overview"), http.StatusUnauthorized)
	check.Equal(p, "metrics", p.get("/metrics"), http.StatusForbidden)
	check.Equal(p, "the probe", p.get("/healthz"), http.StatusOK)

	p.open(p.url + "/tournaments/league")
	p.fill("input[name=token]", c.Read("read.token"))
	p.await(".standings", "positional")
	jar, err := chromedp.Call(p.ctx, network.GetCookies, network.GetCookiesParams{URLs: []string{p.url + "/api/v1/"}})
	check.NoError(p, err)
	check.Equal(p, "there is one cookie, for HTTPS only", len(jar.Cookies) == 1 && jar.Cookies[0].Secure, true)
	// A download is a plain link, so it has only the cookie.
	check.Contains(p, evaluate[string](p.browser, `fetch(document.querySelector('.menu a[href*=".pgn"], .menu a[href*="=pgn"]').href).then((r) => r.text())`), `[Black "positional"]`)
}

func (p *proxy) checkLogsHaveNoSecrets() {
	logs := p.cluster.Read("outflank.log") + p.cluster.Read("access.log") + p.nginx.Stderr.String()
	check.Contains(p, logs, "GET /ladder HTTP/2.0", "POST /api/v1/contests/course/entrants/[hidden]", "/socket HTTP/1.1\" 101")
	for name, link := range p.links {
		check.Equal(p, "the logs have the link of "+name, strings.Contains(logs, path.Base(link)), false)
	}
}

func TestEverythingWorksBehindNginx(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	program, port, d := testenv.Program(t, "nginx", "nginx-light"), harness.ReservePort(t), harness.NewDir(t)
	b := newBrowser(t, chromedp.IgnoreCertErrors, chromedp.Flag("host-resolver-rules", "MAP othello.example.org 127.0.0.1, MAP * ~NOTFOUND"))
	url := "https://othello.example.org:" + port
	d.Env = append(d.Env, "OUTFLANK_PUBLIC_URL="+url, "OUTFLANK_TRUST_PROXY=127.0.0.1")
	p := startProxy(newTour(b, d), program, port)
	p.url = url
	defer p.closePage()
	p.visitAdmin()
	p.checkUploads()
	p.visitClub()
	p.visitLive()
	p.checkLimitsAreForEachVisitor()
	p.checkPrivateDashboard()
	p.checkLogsHaveNoSecrets()
}
