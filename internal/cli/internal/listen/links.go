package listen

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// AddPublicURL declares --public-url on cmd.
func (f *Dashboard) AddPublicURL(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.publicURL, "public-url", "", "begin the links of a contest's entrants with `URL`, such as https://othello.example.org (default the --http address)")
}

// parsePublicURL returns nil without --public-url.
func (f *Dashboard) parsePublicURL() (*url.URL, error) {
	if f.publicURL == "" {
		return nil, nil
	}
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(f.publicURL), "/"))
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || strings.ContainsAny(f.publicURL, "?#*"):
		return nil, input.Errorf("--public-url is %q; write it like https://othello.example.org or http://192.168.1.20:8420", f.publicURL)
	case u.Path != "":
		return nil, input.Errorf("--public-url has the path %s, and the pages work only at the top of a host; give them a host name or a port of their own", u.Path)
	}
	return u, nil
}

// Check finds a bad --http or --public-url early, before anything is stored.
func (f *Dashboard) Check() error {
	if _, err := parseProxies(f.proxies); err != nil {
		return err
	}
	if _, err := f.parsePublicURL(); err != nil {
		return err
	}
	return f.httpServer.Check()
}

// PublicURL returns what entrants' links begin with, once Serve has been called. It is empty if nothing is served.
func (f *Dashboard) PublicURL() string {
	if u, _ := f.parsePublicURL(); u != nil { // Check or Serve has reported any error
		return u.String()
	} else if f.server == nil {
		return ""
	}
	host := f.host()
	if net.ParseIP(host).IsUnspecified() {
		host = networkAddress()
	}
	return f.scheme + net.JoinHostPort(host, f.port)
}

func (f *httpServer) host() string {
	address, _ := input.ListenAddress(f.address) // serve has accepted it
	host, _, _ := net.SplitHostPort(address)
	return host
}

// networkAddress guesses the address by which other machines reach this one.
func networkAddress() string {
	addresses, _ := net.InterfaceAddrs() // without any, loopback is all that there is
	for _, address := range addresses {
		if n, ok := address.(*net.IPNet); ok && n.IP.To4() != nil && n.IP.IsGlobalUnicast() {
			return n.IP.String()
		}
	}
	return "127.0.0.1"
}

// LinkAdvice says why the links may not work for entrants, or is empty.
func (f *Dashboard) LinkAdvice() (advice string) {
	if was := f.kept.URL; was != "" && was != f.PublicURL() {
		advice = fmt.Sprintf("warning: links began with %s last time. Entrants who have those need the same --http and --public-url as then.\n", was)
	}
	switch host := f.host(); {
	case f.publicURL != "":
	case isLoopback(host):
		advice += "Only this machine can open the links. For a network that you trust, add: --http 0.0.0.0:" + f.port + " --allow-plaintext\n"
	case net.ParseIP(host).IsUnspecified():
		advice += "If entrants know this machine by another name or address, give that with --public-url.\n"
	}
	return advice
}

// keptLinks is the file by which a contest's links outlast a restart, even if their port was not the host's choice.
type keptLinks struct {
	Port string `json:"port"`
	URL  string `json:"url"`
}

const keptLinksFile = "links.json"

// readKeptLinks returns the zero value if no contest has been run in dir, or the file is unreadable.
func readKeptLinks(dir string) (kept keptLinks) {
	text, _ := textfile.Open(filepath.Join(dir, keptLinksFile), 1)
	if json.Unmarshal([]byte(text.Content), &kept) != nil {
		return keptLinks{}
	}
	return kept
}

// KeepLinks notes in a data directory where the links lead, so that the next server for them takes the same port.
func (f *Dashboard) KeepLinks(dir string) error {
	return textfile.Replace(filepath.Join(dir, keptLinksFile), 0o644, func(w io.Writer) error {
		return json.NewEncoder(w).Encode(keptLinks{Port: f.port, URL: f.PublicURL()})
	})
}
