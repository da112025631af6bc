package cli

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/input"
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
type natsFlags struct {
	url    string
	access broker.Access
}

func (f *natsFlags) add(cmd *cobra.Command, required bool) {
	cmd.Flags().StringVar(&f.url, "nats", "", "the `URL` of the NATS server, such as nats://"+defaultListen+"; several with commas")
	cmd.Flags().StringVar(&f.access.TokenFile, "token-file", "", "read the server's token from `FILE`")
	cmd.Flags().StringVar(&f.access.CredsFile, "creds", "", "read NATS credentials, an nkey seed or user:password from `FILE`")
	cmd.Flags().StringVar(&f.access.CAFile, "tls-ca", "", "reach the server by TLS, trusting the authorities in `FILE`")
	cmd.Flags().StringVar(&f.access.CertFile, "client-cert", "", "show the server the certificate in `FILE`")
	cmd.Flags().StringVar(&f.access.KeyFile, "client-key", "", "the `FILE` with that certificate's key")
	if required {
		_ = cmd.MarkFlagRequired("nats") // fails only for an unknown flag
	}
}

func (f *natsFlags) dial(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, error) {
	return broker.Dial(cmd.Context(), f.url, f.access, log)
}

// storeFlags reaches the log, in a data directory or on a NATS server.
type storeFlags struct {
	natsFlags
	data     string
	replicas int
}

func addData(cmd *cobra.Command, data *string) {
	cmd.Flags().StringVar(data, "data", defaultData, "the data directory `DIR`")
	_ = cmd.MarkFlagDirname("data") // fails only for an unknown flag
}

func (f *storeFlags) add(cmd *cobra.Command) {
	f.natsFlags.add(cmd, false)
	addData(cmd, &f.data)
}

func (f *storeFlags) addReplicas(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.replicas, "replicas", 0, "have NATS keep `N` copies of a new store (default 3 on a NATS cluster)")
}

func (f *storeFlags) replicasOn(conn *broker.Conn) (int, error) {
	switch clustered := conn.NATS.ConnectedClusterName() != ""; {
	case f.replicas < 0 || f.replicas > 5 || f.replicas > 1 && !clustered:
		return 0, input.Errorf("--replicas is %d; use 1, or on a NATS cluster up to 5", f.replicas)
	case f.replicas == 0 && clustered:
		return 3, nil
	}
	return max(1, f.replicas), nil
}

// open gives a connection and the function that ends it.
func (f *storeFlags) open(cmd *cobra.Command, listen *broker.Port, log *slog.Logger) (*broker.Conn, func(), error) {
	if f.url != "" {
		for _, other := range []string{"data", "listen"} {
			if cmd.Flags().Changed(other) {
				return nil, nil, input.Errorf("--%s is for an embedded NATS server and --nats for one that is running; give only one", other)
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
	if listen != nil {
		log.Info("NATS is listening", "url", server.URL(), "tokens", f.data)
	}
	return conn, func() { conn.Close(); server.Close() }, nil
}

// openExisting is open for commands that only read.
func (f *storeFlags) openExisting(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, func(), error) {
	if f.url == "" && !broker.HasStore(f.data) {
		return nil, nil, input.Errorf("%s is not a data directory; name one with --data, or a running coordinator with --nats", f.data)
	}
	return f.open(cmd, nil, log)
}
