package cli

import (
	"log/slog"
	"net"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/broker"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/internal/wire"
)

const (
	defaultData            = "outflank-data"
	defaultListen          = "127.0.0.1:4222"
	defaultCoordinatorHTTP = "127.0.0.1:8420"
	defaultWorkerHTTP      = "127.0.0.1:8421"
)

// configFlags is for the commands that take a config.
type configFlags struct {
	sets []string
	// adding is for engines that join a tournament.
	adding bool
}

func (f *configFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "override a key of the config with `KEY=VALUE`, such as limit.depth=6; may be repeated")
	cmd.Args = takes("CONFIG")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
}

// load gives up at a signal, which would not end a read from a terminal.
func (f *configFlags) load(cmd *cobra.Command, path string) (*config.Config, error) {
	done := make(chan error, 1)
	var loaded *config.Config
	go func() {
		var err error
		load := config.Load
		if f.adding {
			load = config.LoadAdditions
		}
		loaded, err = load(path, cmd.InOrStdin(), f.sets)
		done <- err
	}()
	select {
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	case err := <-done:
		if err != nil {
			return nil, err
		}
	}
	loaded.Warnings.Warn(cmd.ErrOrStderr())
	return loaded, nil
}

// natsFlags reaches a NATS server that is already running.
type natsFlags struct{ url, tokenFile string }

func (f *natsFlags) add(cmd *cobra.Command, required bool) {
	cmd.Flags().StringVar(&f.url, "nats", "", "the `URL` of the NATS server, such as nats://"+defaultListen)
	cmd.Flags().StringVar(&f.tokenFile, "token-file", "", "read the server's token from `FILE`")
	if required {
		_ = cmd.MarkFlagRequired("nats") // fails only for an unknown flag
	}
}

func (f *natsFlags) dial(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, error) {
	return broker.Dial(cmd.Context(), f.url, f.tokenFile, log)
}

// storeFlags reaches the log, in a data directory or on a NATS server.
type storeFlags struct {
	natsFlags
	data string
}

func addData(cmd *cobra.Command, data *string) {
	cmd.Flags().StringVar(data, "data", defaultData, "the data directory `DIR`")
	_ = cmd.MarkFlagDirname("data") // fails only for an unknown flag
}

func (f *storeFlags) add(cmd *cobra.Command) {
	f.natsFlags.add(cmd, false)
	addData(cmd, &f.data)
}

// open gives a connection and the function that ends it.
func (f *storeFlags) open(cmd *cobra.Command, listen string, log *slog.Logger) (*broker.Conn, func(), error) {
	if f.url != "" {
		for _, other := range []string{"data", "listen"} {
			if cmd.Flags().Changed(other) {
				return nil, nil, wire.BadInput("--%s is for an embedded NATS server and --nats for one that is running; give only one", other)
			}
		}
		conn, err := f.dial(cmd, log)
		if err != nil {
			return nil, nil, err
		}
		return conn, conn.Close, nil
	}
	server, err := broker.Embed(f.data, listen, log)
	if err != nil {
		return nil, nil, err
	}
	conn, err := server.Connect()
	if err != nil {
		server.Close()
		return nil, nil, err
	}
	if listen != "" {
		log.Info("NATS is listening", "url", server.URL(), "tokens", f.data)
	}
	return conn, func() { conn.Close(); server.Close() }, nil
}

// openExisting is open for commands that only read.
func (f *storeFlags) openExisting(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, func(), error) {
	if f.url == "" && !broker.HasStore(f.data) {
		return nil, nil, wire.BadInput("%s is not a data directory; name one with --data, or a running coordinator with --nats", f.data)
	}
	return f.open(cmd, "", log)
}

// httpFlag is where metrics and probes are served.
type httpFlag struct {
	address string
	server  *monitor.Server
}

func (f *httpFlag) add(cmd *cobra.Command, address string) {
	cmd.Flags().StringVar(&f.address, "http", address, "serve /metrics, /healthz and /readyz on `ADDR`, or off")
}

// serve gives the URL, which is empty if serving is off. When the default
// port is taken, any other will do.
func (f *httpFlag) serve(cmd *cobra.Command, metrics prometheus.Gatherer) (string, error) {
	if f.address == "off" {
		return "", nil
	}
	address, err := broker.ListenAddress(f.address)
	if err != nil {
		return "", err
	}
	var network net.ListenConfig
	listener, err := network.Listen(cmd.Context(), "tcp", address)
	if err != nil && !cmd.Flags().Changed("http") {
		listener, err = network.Listen(cmd.Context(), "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return "", wire.BadInput("%v; choose another address with --http, or off", err)
	}
	f.server = monitor.Serve(listener, metrics)
	return "http://" + listener.Addr().String(), nil
}

func (f *httpFlag) setReady(check func() error) {
	if f.server != nil {
		f.server.SetReady(check)
	}
}

func (f *httpFlag) close() {
	if f.server != nil {
		f.server.Close()
	}
}
