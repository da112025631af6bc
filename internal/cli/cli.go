// Package cli is the outflank command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/version"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// interruption tells the user how to go on after a signal.
type interruption string

func (i interruption) Error() string { return string(i) }

// told is the exit status of a failure that has been explained already.
type told int

func (t told) Error() string { return fmt.Sprint("exit status ", int(t)) }

// Main runs the command line and gives the exit status.
func Main() int {
	ctx := untilSignal()
	root, ran := newRoot(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := flagsFromEnvironment(cmd.Flags()); err != nil {
			return err
		}
		err := cmp.Or(cmd.ValidateRequiredFlags(), checkLogFlags(cmd))
		ran = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if status, ok := errors.AsType[told](err); ok {
		return int(status)
	} else if err != nil && !ran {
		err = input.Errorf("%s\nSee \"%s --help\".", strings.TrimSpace(err.Error()), cmd.CommandPath())
	}
	if format, _ := logFlags(cmd); format != "json" || err == nil {
		return explain(ctx, os.Stderr, err)
	}
	var message strings.Builder
	status := explain(ctx, &message, err)
	newLog(cmd, slog.LevelError).Error(strings.TrimSpace(message.String()), "status", status)
	return status
}

func explain(ctx context.Context, w io.Writer, err error) int {
	if err == nil {
		return exitDone
	}
	message, status := "outflank: "+err.Error(), exitFailed
	if advice, ok := errors.AsType[interruption](err); ok {
		message, status = string(advice), exitInterrupted
	} else if ctx.Err() != nil {
		message, status = "Interrupted.", exitInterrupted
	} else if _, ok := errors.AsType[config.Problems](err); ok {
		message, status = err.Error(), exitBadInput
	} else if input.IsError(err) {
		status = exitBadInput
	}
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(w, report.PrintableLine(line))
	}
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
	root.AddCommand(
		newInit(), newValidate(), newRun(), newDashboard(),
		newCoordinator(), newWorker(), newSubmit(), newStatus(), newVoid(), newExport(),
		newConvert(), newRate(), newSPRT(), newEngine(), newVersion())
	root.AddCommand(append(newControls(), newDelete(), newPrune(), newBackup(), newRestore(), newToken())...)
	root.InitDefaultCompletionCmd()
	// Left alone, cobra answers an unknown subcommand with help and success.
	for _, cmd := range root.Commands() {
		if cmd.HasSubCommands() {
			cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	return root
}

// flagsFromEnvironment fills in the flags that the command line left alone.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	// These choose between two places; the command line's choice wins.
	overridden := map[string]bool{"nats": flags.Changed("data") || flags.Changed("listen")}
	overridden["data"], overridden["listen"] = flags.Changed("nats"), flags.Changed("nats")
	flags.VisitAll(func(f *pflag.Flag) {
		variable := "OUTFLANK_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !f.Changed && !overridden[f.Name] {
			if bad := flags.Set(f.Name, value); bad != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, bad))
			}
		}
	})
	return err
}

// takes checks a command's arguments; a name in brackets is optional.
func takes(name string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch allowed := min(1, len(name)); {
		case len(args) > allowed:
			return fmt.Errorf("unexpected argument %q", args[allowed])
		case len(args) < allowed && name[0] != '[':
			return fmt.Errorf("%s is missing", name)
		}
		return nil
	}
}
