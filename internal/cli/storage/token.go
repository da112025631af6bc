package storage

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/input"
)

func newToken() *cobra.Command {
	var store connect.Store
	cmd := &cobra.Command{
		Use:   "token {admin | worker}",
		Short: "Replace a token",
		Long: `Write a new token into a data directory. Within a second, its coordinator drops
every connection that has the old one. Clients read their file again to reconnect.`,
		Example:   "  outflank token worker --data /srv/outflank",
		ValidArgs: []string{token.Admin, token.Worker},
		Args:      cobra.MatchAll(flags.Args("admin or worker"), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !broker.HasStore(store.Data) {
				return input.Errorf("%s is not a data directory, so no token was replaced; name the coordinator's with --data", store.Data)
			}
			if err := token.Renew(store.Data, args[0]); err != nil {
				return input.Errorf("%v", err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Copy it to whoever is to keep that role.\n", token.File(store.Data, args[0]))
			return nil
		},
	}
	store.AddData(cmd)
	return cmd
}
