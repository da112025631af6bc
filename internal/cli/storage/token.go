package storage

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

func newToken() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Add, list and revoke named tokens, or replace a shared one",
		Args:  cobra.NoArgs,
		// Help and success would let a script with an empty variable believe that it had replaced a token.
		RunE: func(*cobra.Command, []string) error {
			return input.Errorf(`add, list, revoke, admin or worker is missing; see "outflank token --help"`)
		},
	}
	cmd.AddCommand(newTokenAdd(), newTokenList(), newTokenRevoke(), newTokenRenew(token.Admin), newTokenRenew(token.Worker))
	return cmd
}

func newTokenRenew(role string) *cobra.Command {
	var store connect.Store
	cmd := &cobra.Command{
		Use:   role,
		Short: "Replace the shared " + role + ".token",
		Long: `Write a new token into a data directory. Within a second, its coordinator drops
every connection that has the old one. Clients read their file again to reconnect.`,
		Example: "  outflank token " + role + " --data /srv/outflank",
		Args:    flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !broker.HasStore(store.Data) {
				return input.Errorf("%s is not a data directory, so no token was replaced; name the coordinator's with --data", store.Data)
			}
			if err := token.Renew(store.Data, role); err != nil {
				return input.Errorf("%v", err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Copy it to whoever is to keep that role.\n", token.File(store.Data, role))
			return nil
		},
	}
	store.AddData(cmd)
	return cmd
}

// withTokens calls use with the named tokens of --nats or --data. It starts no server, so a coordinator may be running.
func withTokens(cmd *cobra.Command, store *connect.Store, use func(token.Registry) error) error {
	if store.Embedded() {
		if !broker.HasStore(store.Data) && !token.Dir(store.Data).Exists() {
			return input.Errorf("%s is not a data directory; name one with --data, or a running coordinator with --nats", store.Data)
		}
		return use(token.Dir(store.Data))
	}
	conn, closeStore, err := store.OpenQuietly(cmd, console.Logger(cmd, slog.LevelError))
	if err != nil {
		return err
	}
	defer closeStore()
	return use(conn.Tokens())
}

func newTokenAdd() *cobra.Command {
	var store connect.Store
	var role string
	cmd := &cobra.Command{
		Use:   "add NAME --role author|worker|admin",
		Short: "Make a token for a person or a machine",
		Long: `Make a token for a person or a machine, and print it. Only its hash is kept.

An author reads every tournament and manages their own. A worker plays games
under the token's name. An admin may do everything.`,
		Example: "  outflank token add ann --role author > ann.token\n  outflank token add lab-3 --role worker" + connect.AdminExample,
		Args:    flags.Args("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			holder := wire.Caller{Role: wire.Role(role), Name: args[0]}
			if err := token.Check(holder); err != nil {
				return err
			}
			add := func(tokens token.Registry) error {
				secret, err := tokens.Add(cmd.Context(), holder)
				if err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
				}
				if err == nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "Added %s as %s. The token is not shown again; keep it in a file for --token-file.\n", holder.Name, role)
				}
				return err
			}
			if !store.Embedded() || broker.HasStore(store.Data) || token.Dir(store.Data).Exists() {
				return withTokens(cmd, &store, add)
			}
			// Tokens may be handed out before the coordinator's first start.
			if err := os.MkdirAll(store.Data, 0o700); err != nil {
				return input.Errorf("cannot use the data directory: %v; choose another with --data", err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "%s is a new data directory; the token works for a coordinator that is started on it.\n", store.Data)
			return add(token.Dir(store.Data))
		},
	}
	store.AddTo(cmd)
	cmd.Flags().StringVar(&role, "role", "", "the token's `ROLE`: author, worker or admin")
	// These fail only for an unknown flag.
	_ = cmd.MarkFlagRequired("role")
	_ = cmd.RegisterFlagCompletionFunc("role", cobra.FixedCompletions([]string{"author", "worker", "admin"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func newTokenList() *cobra.Command {
	var store connect.Store
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the named tokens",
		Example: "  outflank token list" + connect.AdminExample,
		Args:    flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withTokens(cmd, &store, func(tokens token.Registry) error {
				list, err := tokens.List(cmd.Context())
				switch {
				case err != nil:
					return err
				case asJSON:
					return json.NewEncoder(cmd.OutOrStdout()).Encode(token.Public(list))
				case len(list) == 0:
					_, err = fmt.Fprintln(cmd.OutOrStdout(), `No named tokens. "outflank token add" makes one.`)
					return err
				}
				table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
				fmt.Fprintln(table, "Name\tRole\tAdded")
				for _, t := range list {
					fmt.Fprintf(table, "%s\t%s\t%s\n", t.Name, t.Role, t.Added.Local().Format(time.DateOnly))
				}
				return table.Flush()
			})
		},
	}
	store.AddTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func newTokenRevoke() *cobra.Command {
	var store connect.Store
	cmd := &cobra.Command{
		Use:   "revoke NAME",
		Short: "End a named token, and drop its connections",
		Long: `End a named token, and drop its connections. An author's tournaments go on, and
belong to any later token of the same name.`,
		Example: "  outflank token revoke ann" + connect.AdminExample,
		Args:    flags.Args("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withTokens(cmd, &store, func(tokens token.Registry) error {
				err := tokens.Revoke(cmd.Context(), args[0])
				if err == nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "Revoked %s.\n", args[0])
				}
				return err
			})
		},
	}
	store.AddTo(cmd)
	return cmd
}
