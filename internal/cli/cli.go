// Package cli is the outflank command. Its sub-packages hold the commands,
// grouped by what a user does, and deal only with flags and output. What the
// groups share is under cli/internal.
package cli

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/bisect"
	"github.com/outflank-reversi/outflank/internal/cli/contests"
	"github.com/outflank-reversi/outflank/internal/cli/engines"
	"github.com/outflank-reversi/outflank/internal/cli/games"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/services"
	"github.com/outflank-reversi/outflank/internal/cli/starters"
	"github.com/outflank-reversi/outflank/internal/cli/storage"
	"github.com/outflank-reversi/outflank/internal/cli/tournaments"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/version"
)

// Main runs the command line and returns the exit status.
func Main() int {
	ctx := exit.SignalContext()
	root, usageValid := newRoot(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := flags.FromEnvironment(cmd.Flags()); err != nil {
			return err
		}
		err := cmp.Or(cmd.ValidateRequiredFlags(), console.CheckLogFlags(cmd))
		usageValid = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if status, ok := errors.AsType[exit.Explained](err); ok {
		return int(status)
	} else if err != nil && !usageValid {
		err = input.Errorf("%s\nSee \"%s --help\".", strings.TrimSpace(err.Error()), cmd.CommandPath())
	}
	if err == nil || !console.LogsJSON(cmd) {
		return exit.Explain(ctx, os.Stderr, err)
	}
	var message strings.Builder
	status := exit.Explain(ctx, &message, err)
	console.Logger(cmd, slog.LevelError).Error(strings.TrimSpace(message.String()), "status", status)
	return status
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "outflank",
		Short: "Run Reversi and Othello tournaments, on one machine or many",
		Long: `Outflank plays engines against each other and rates them.

Every flag has a variable: --token-file is OUTFLANK_TOKEN_FILE. Results go to
stdout, progress and logs to stderr. The exit status is 0 when done, 1 after a
failure, 2 for bad usage or input, and 130 when interrupted.`,
		Example: `  outflank init                    write a starter config
  outflank run tournament.yaml     play it here`,
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("outflank {{.Version}}\n")
	root.AddCommand(starters.Command(), engines.Command(), bisect.Command(), newVersion())
	root.AddCommand(slices.Concat(tournaments.Commands(), contests.Commands(), services.Commands(), games.Commands(), storage.Commands())...)
	root.InitDefaultCompletionCmd()
	// By default, cobra answers an unknown subcommand with help and success.
	for _, cmd := range root.Commands() {
		if cmd.HasSubCommands() && cmd.RunE == nil {
			cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	return root
}
