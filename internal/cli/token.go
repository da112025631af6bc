package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

func newToken() *cobra.Command {
	var data string
	cmd := &cobra.Command{
		Use:   "token {admin | worker}",
		Short: "Replace a token",
		Long: `Write a new token into a data directory. Within a second, its coordinator drops
every connection that has the old one. Clients read their file again to reconnect.`,
		Example:   "  outflank token worker --data /srv/outflank",
		ValidArgs: []string{broker.Admin, broker.Worker},
		Args:      cobra.MatchAll(takes("admin or worker"), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !broker.HasStore(data) {
				return wire.BadInput("%s is not a data directory, so no token was replaced; name the coordinator's with --data", data)
			}
			if err := broker.NewToken(data, args[0]); err != nil {
				return wire.BadInput("%v", err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Copy it to whoever is to keep that role.\n", broker.TokenFile(data, args[0]))
			return nil
		},
	}
	addData(cmd, &data)
	return cmd
}
