package connect

import (
	"context"
	"errors"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/datadir"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Store holds the flags that reach the stored tournaments, in a data directory
// or on a NATS server. Each Open method returns a connection and the function
// that closes everything it opened.
type Store struct {
	NATS
	Data     string
	replicas int
	// server is the one that Open or OpenAndListen has embedded, or nil.
	server *broker.Server
	// shared is true once the process that holds the data directory has been reached.
	shared bool
}

// AddTo declares --data and the NATS flags on cmd.
func (f *Store) AddTo(cmd *cobra.Command) {
	f.declare(cmd)
	f.AddData(cmd)
}

// AddData declares only --data, for a command that cannot use a running server.
func (f *Store) AddData(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Data, "data", "outflank-data", "the data directory `DIR`")
	_ = cmd.MarkFlagDirname("data") // fails only for an unknown flag
}

// AddReplicas declares --replicas, for a command that may create a store.
func (f *Store) AddReplicas(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.replicas, "replicas", 0, "have NATS keep `N` copies of a new store (default 3 on a NATS cluster)")
}

// Replicas checks --replicas against the server of conn, and applies its default.
func (f *Store) Replicas(conn *broker.Conn) (int, error) {
	clustered := conn.NATS.ConnectedClusterName() != ""
	switch {
	case f.replicas < 0 || f.replicas > 5 || f.replicas > 1 && !clustered:
		return 0, input.Errorf("--replicas is %d; use 1, or on a NATS cluster up to 5", f.replicas)
	case f.replicas == 0 && clustered:
		return 3, nil
	}
	return max(1, f.replicas), nil
}

// Embedded reports whether the store is a data directory, and not a server of --nats.
func (f *Store) Embedded() bool { return f.URL == "" }

// Stopped reports whether the store that is open is a data directory in which no other process plays.
func (f *Store) Stopped() bool { return f.Embedded() && !f.shared }

// Share lets commands in another terminal reach a data directory that Open or OpenAndListen has opened.
func (f *Store) Share() error {
	if f.server == nil {
		return nil
	}
	return f.server.Share(f.Data)
}

// Open connects to the store in order to write, and creates the data directory if it is missing.
// No other process can reach an embedded server until Share.
func (f *Store) Open(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, func(), error) {
	return f.OpenAndListen(cmd, nil, log)
}

// OpenAndListen is Open with an embedded server that accepts workers and clients on port.
func (f *Store) OpenAndListen(cmd *cobra.Command, port *broker.Port, log *slog.Logger) (*broker.Conn, func(), error) {
	conn, closeStore, err := f.open(cmd, log, func() (*broker.Server, error) {
		server, err := broker.Embed(f.Data, port, log)
		if err == nil && port != nil {
			log.Info("NATS is listening", "url", server.URL(), "tokens", f.Data)
		}
		f.server = server
		return server, err
	})
	if err != nil || !f.Embedded() {
		return conn, closeStore, err
	}
	if err := datadir.Upgrade(f.Data); err != nil {
		closeStore()
		return nil, nil, err
	}
	warnOfDamage(cmd, conn, log)
	return conn, closeStore, nil
}

// OpenExisting is OpenUnshared, except that it reaches a run or a coordinator that holds the data directory.
func (f *Store) OpenExisting(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, func(), error) {
	conn, closeStore, err := f.OpenUnshared(cmd, log)
	if _, inUse := errors.AsType[datadir.InUse](err); !inUse {
		return conn, closeStore, err
	}
	conn, unreachable := broker.DialShared(f.Data, log)
	if unreachable != nil {
		return nil, nil, err
	}
	f.shared = true
	warnOfDamage(cmd, conn, log)
	return conn, conn.Close, nil
}

// OpenUnshared connects to a store that exists. One of an earlier format keeps it, unless something is written.
func (f *Store) OpenUnshared(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, func(), error) {
	conn, closeStore, err := f.OpenQuietly(cmd, log)
	if err == nil && f.Embedded() {
		warnOfDamage(cmd, conn, log)
	}
	return conn, closeStore, err
}

// OpenQuietly is OpenUnshared without the warning about damage, for a command that reports damage itself.
func (f *Store) OpenQuietly(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, func(), error) {
	conn, closeStore, err := f.open(cmd, log, func() (*broker.Server, error) {
		if err := f.checkExists(); err != nil {
			return nil, err
		}
		return broker.Embed(f.Data, nil, log)
	})
	if err != nil || !f.Embedded() {
		return conn, closeStore, err
	}
	return conn, func() {
		if coordinator.HasCurrentFormat(context.WithoutCancel(cmd.Context()), conn) {
			_ = datadir.Upgrade(f.Data) // earlier releases also refuse the log itself
		}
		closeStore()
	}, nil
}

// OpenUntouched is OpenQuietly for reading only, and changes no byte of a data directory.
func (f *Store) OpenUntouched(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, func(), error) {
	return f.open(cmd, log, func() (*broker.Server, error) {
		if err := f.checkExists(); err != nil {
			return nil, err
		}
		return broker.EmbedCopy(f.Data, log)
	})
}

func (f *Store) checkExists() error {
	if !broker.HasStore(f.Data) {
		return input.Errorf("%s is not a data directory; name one with --data, or a running coordinator with --nats", f.Data)
	}
	return nil
}

// open dials the server of --nats, or else connects to the one that embed starts.
func (f *Store) open(cmd *cobra.Command, log *slog.Logger, embed func() (*broker.Server, error)) (*broker.Conn, func(), error) {
	if !f.Embedded() {
		for _, other := range []string{"data", "listen"} {
			if cmd.Flags().Changed(other) {
				return nil, nil, input.Errorf("--%s is for an embedded NATS server and --nats for one that is running; give only one", other)
			}
		}
		conn, err := f.Dial(cmd, log)
		if err != nil {
			return nil, nil, err
		}
		return conn, conn.Close, nil
	}
	server, err := embed()
	if err != nil {
		return nil, nil, err
	}
	conn, err := server.Connect()
	if err != nil {
		server.Close()
		return nil, nil, err
	}
	return conn, func() { conn.Close(); server.Close() }, nil
}

// warnOfDamage tells of damaged files even if the command will use only tournaments that are sound.
func warnOfDamage(cmd *cobra.Command, conn *broker.Conn, log *slog.Logger) {
	if damage := coordinator.FileDamage(cmd.Context(), conn); damage != nil {
		log.Warn(damage.Error())
	}
}

// OpenForAllTournaments is OpenExisting for a command that sends requests to a
// coordinator. On a stopped data directory it starts a coordinator, which plays nothing
// because no worker can reach it.
func (f *Store) OpenForAllTournaments(cmd *cobra.Command) (*broker.Conn, func(), error) {
	return f.openWithCoordinator(cmd, coordinator.Options{})
}

// OpenForOneTournament is OpenForAllTournaments with a coordinator that loads
// only the tournaments that requests name.
func (f *Store) OpenForOneTournament(cmd *cobra.Command) (*broker.Conn, func(), error) {
	return f.openWithCoordinator(cmd, coordinator.Options{Alone: true})
}

func (f *Store) openWithCoordinator(cmd *cobra.Command, options coordinator.Options) (*broker.Conn, func(), error) {
	log := console.Logger(cmd, slog.LevelWarn)
	conn, closeStore, err := f.OpenExisting(cmd, log)
	if err != nil || !f.Stopped() {
		return conn, closeStore, err
	}
	options.Offline = true
	options.Idle, options.Log, options.Metrics = report.Stopped, log, prometheus.NewRegistry()
	c, err := coordinator.Start(cmd.Context(), conn, options)
	if err != nil {
		closeStore()
		return nil, nil, err
	}
	return conn, func() { c.Close(); closeStore() }, nil
}
