// Package connect holds the flags that say where the tournaments are, on a NATS
// server or in a data directory, and opens the connection.
package connect

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
)

// DefaultAddress is where a coordinator's embedded NATS server listens.
const DefaultAddress = "127.0.0.1:4222"

// AdminExample ends an example in a command's help with the flags that reach a local coordinator.
const AdminExample = " --nats nats://" + DefaultAddress + " --token-file outflank-data/admin.token"

// NATS holds the flags that reach a running NATS server.
type NATS struct {
	URL    string
	Access broker.Access
}

// AddTo declares the flags on cmd, and makes --nats required.
func (f *NATS) AddTo(cmd *cobra.Command) {
	f.declare(cmd)
	_ = cmd.MarkFlagRequired("nats") // fails only for an unknown flag
}

func (f *NATS) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.URL, "nats", "", "the `URL` of the NATS server, such as nats://"+DefaultAddress+"; several with commas")
	cmd.Flags().StringVar(&f.Access.TokenFile, "token-file", "", "read the server's token from `FILE`")
	cmd.Flags().StringVar(&f.Access.CredsFile, "creds", "", "read NATS credentials, an nkey seed or user:password from `FILE`")
	cmd.Flags().StringVar(&f.Access.CAFile, "tls-ca", "", "reach the server by TLS, trusting the authorities in `FILE`")
	cmd.Flags().StringVar(&f.Access.CertFile, "client-cert", "", "show the server the certificate in `FILE`")
	cmd.Flags().StringVar(&f.Access.KeyFile, "client-key", "", "the `FILE` with that certificate's key")
}

// Dial connects to the server of --nats.
func (f *NATS) Dial(cmd *cobra.Command, log *slog.Logger) (*broker.Conn, error) {
	return broker.Dial(cmd.Context(), f.URL, f.Access, log)
}
