package listen

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// DefaultDashboardAddress is the default of --http for a command that serves the dashboard.
const DefaultDashboardAddress = "127.0.0.1:8420"

// An open page finds its server again after a restart only on the same port, so
// the dashboard tries fixed ports before it takes any free one.
var spareDashboardPorts = []int{8430, 8431, 8432, 8433, 8434, 8435, 8436, 8437, 8438, 8439}

// Dashboard is an HTTP server with the dashboard as well as metrics and probes.
type Dashboard struct {
	ReadOnly bool // leaves out the admin pages
	Rooms    bool // adds the pages of the rooms and the ladder
	// ServesLinks has the server take the port that the links of a contest in the data directory lead to.
	ServesLinks bool

	httpServer
	publicURL             string
	hosts, proxies        []string
	adminToken, readToken string
	stop                  context.CancelFunc
}

// AddTo declares --http, the TLS flags, the log flags and the dashboard's own on cmd.
func (f *Dashboard) AddTo(cmd *cobra.Command) {
	f.addTo(cmd, DefaultDashboardAddress, "the dashboard, /metrics")
	cmd.Flags().StringSliceVar(&f.hosts, "allow-host", nil, "let browsers reach the dashboard by the host `NAME`, beside localhost and IP addresses; may be repeated")
	cmd.Flags().StringSliceVar(&f.proxies, "trust-proxy", nil, "take visitors' addresses from the X-Forwarded-For of the proxy at `IP`, or in a range such as 10.0.0.0/8; may be repeated")
	cmd.Flags().StringVar(&f.readToken, "read-token-file", "", "show the dashboard only to authors, admins and those with the token in `FILE`, which is made if missing")
	cmd.Flags().StringVar(&f.adminToken, "admin-token-file", "", "take the dashboard's admin token from `FILE` (default admin.token in the data directory, or --token-file)")
}

func (f *Dashboard) options(store *connect.Store, conn *broker.Conn) (o coordinator.DashboardOptions, err error) {
	o.Rooms, o.ReadOnly = f.Rooms, f.ReadOnly
	for _, name := range f.hosts {
		host := (&url.URL{Host: strings.TrimSpace(name)}).Hostname()
		if host == "" || strings.ContainsAny(name, "/*") {
			return o, input.Errorf("--allow-host is %q; write one name, like outflank.example.org", name)
		}
		o.Hosts = append(o.Hosts, host)
	}
	if host, _, _ := net.SplitHostPort(f.address); host != "" {
		o.Hosts = append(o.Hosts, host)
	}
	public, err := f.parsePublicURL()
	if err != nil {
		return o, err
	} else if public != nil {
		o.Hosts = append(o.Hosts, public.Hostname())
	}
	if f.readToken != "" {
		o.ReadToken, err = token.Watch(f.readToken)
		if err != nil {
			return o, fmt.Errorf("--read-token-file: %w", err)
		}
	}
	storeToken := store.Access.TokenFile
	if store.Embedded() {
		storeToken, o.Tokens = token.File(store.Data, token.Admin), token.Dir(store.Data)
	} else if conn.KeepsTokens() && conn.Caller.Role != wire.Author {
		o.Tokens = conn.Tokens()
	}
	adminTokenFile := cmp.Or(f.adminToken, storeToken)
	o.AdminToken = func() string { return "" }
	if !f.ReadOnly && adminTokenFile != "" {
		o.AdminToken, err = token.Watch(adminTokenFile)
	}
	return o, err
}

// Serve starts the server and returns its URL, which is empty if --http is off.
func (f *Dashboard) Serve(cmd *cobra.Command, metrics prometheus.Gatherer, store *connect.Store, conn *broker.Conn) (string, error) {
	if f.Off() {
		return "", nil
	}
	options, err := f.options(store, conn)
	if err != nil {
		return "", err
	}
	trusted, err := parseProxies(f.proxies)
	if err != nil {
		return "", err
	}
	if f.ServesLinks && store.Embedded() {
		f.kept = readKeptLinks(store.Data)
	}
	var ctx context.Context
	ctx, f.stop = context.WithCancel(context.WithoutCancel(cmd.Context()))
	return f.serve(cmd, metrics, trusted.wrap(coordinator.Dashboard(ctx, conn, options)), spareDashboardPorts)
}

// Close stops the server and the dashboard's background work.
func (f *Dashboard) Close() {
	f.httpServer.Close()
	if f.stop != nil {
		f.stop()
	}
}
