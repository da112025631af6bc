package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
)

// dashboardFlags is httpFlag for the commands that also serve the pages.
type dashboardFlags struct {
	httpFlag
	hosts                 []string
	adminToken, readToken string
	// readOnly leaves the admin pages off, and rooms turns those on.
	readOnly, rooms bool
	stop            context.CancelFunc
}

func (f *dashboardFlags) add(cmd *cobra.Command) {
	f.httpFlag.add(cmd, defaultCoordinatorHTTP, "the dashboard, /metrics")
	cmd.Flags().StringSliceVar(&f.hosts, "allow-host", nil, "let browsers reach the dashboard by the host `NAME`, beside localhost and IP addresses; may be repeated")
	cmd.Flags().StringVar(&f.readToken, "read-token-file", "", "show the dashboard only to those with the token in `FILE`, which is made if missing")
	cmd.Flags().StringVar(&f.adminToken, "admin-token-file", "", "take the dashboard's admin token from `FILE` (default admin.token in the data directory, or --token-file)")
}

func (f *dashboardFlags) options(store *storeFlags) (o coordinator.DashboardOptions, err error) {
	o.Rooms = f.rooms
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
	if f.readToken != "" {
		if o.ReadToken, err = token.Watch(f.readToken); err != nil {
			return o, fmt.Errorf("--read-token-file: %w", err)
		}
	}
	own := store.access.TokenFile
	if store.url == "" {
		own = token.File(store.data, token.Admin)
	}
	if o.AdminToken = func() string { return "" }; !f.readOnly && cmp.Or(f.adminToken, own) != "" {
		o.AdminToken, err = token.Watch(cmp.Or(f.adminToken, own))
	}
	return o, err
}

// serve is httpFlag's, with the pages.
func (f *dashboardFlags) serve(cmd *cobra.Command, metrics prometheus.Gatherer, store *storeFlags, conn *broker.Conn) (string, error) {
	if f.off() {
		return "", nil
	}
	options, err := f.options(store)
	if err != nil {
		return "", err
	}
	var ctx context.Context
	ctx, f.stop = context.WithCancel(context.WithoutCancel(cmd.Context()))
	return f.httpFlag.serve(cmd, metrics, coordinator.Dashboard(ctx, conn, options))
}

func (f *dashboardFlags) close() {
	if f.httpFlag.close(); f.stop != nil {
		f.stop()
	}
}

func newDashboard() *cobra.Command {
	var store storeFlags
	var http dashboardFlags
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "Browse a data directory, or a coordinator from afar",
		Long: `Serve the dashboard for a data directory that no other process is using. It
plays nothing and changes nothing there.

With --nats it shows a running coordinator, admin pages included.`,
		Example: "  outflank dashboard --data outflank-data\n  outflank dashboard" + adminExample,
		Args:    takes(""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if http.off() {
				return input.Errorf("--http is off, so there would be nothing to see; give an address like %s", defaultCoordinatorHTTP)
			}
			log, metrics := newLog(cmd, slog.LevelWarn), monitor.NewRegistry()
			conn, closeStore, err := store.openExisting(cmd, log)
			if err != nil {
				return err
			}
			defer closeStore()
			if http.readOnly = store.url == ""; http.readOnly {
				c, err := coordinator.Start(cmd.Context(), conn, coordinator.Options{ReadOnly: true, Watched: true, Log: log, Metrics: metrics})
				if err != nil {
					return err
				}
				defer c.Close()
			}
			defer http.close()
			address, err := http.serve(cmd, metrics, &store, conn)
			if err != nil {
				return err
			}
			http.setReady(func() error { return nil })
			fmt.Fprintf(cmd.ErrOrStderr(), "The dashboard is at %s\nPress Ctrl-C to stop.\n", address)
			ctx, cancel := conn.UntilRefused(cmd.Context())
			defer cancel()
			if <-ctx.Done(); cmd.Context().Err() == nil {
				return context.Cause(ctx)
			}
			return nil
		},
	}
	store.add(cmd)
	http.add(cmd)
	return cmd
}
