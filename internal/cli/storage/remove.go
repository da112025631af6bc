package storage

import (
	"bufio"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// removeCommand is what delete and prune share: show what would go, ask, then remove.
type removeCommand struct {
	store connect.Store
	yes   bool
}

func (r *removeCommand) withFlags(cmd *cobra.Command) *cobra.Command {
	r.store.AddTo(cmd)
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask first")
	return cmd
}

func newDelete() *cobra.Command {
	r := new(removeCommand)
	return r.withFlags(&cobra.Command{
		Use:     "delete NAME",
		Short:   "Remove a tournament, with all its runs and games",
		Example: "  outflank delete spring-league" + connect.AdminExample,
		Args:    flags.Args("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return input.Errorf("NAME is empty")
			}
			return r.run(cmd, wire.RemovalPreviewRequest{Tournament: args[0]})
		},
	})
}

func newPrune() *cobra.Command {
	r, age := new(removeCommand), ""
	cmd := r.withFlags(&cobra.Command{
		Use:     "prune",
		Short:   "Remove tournaments that ended long ago, and files that none needs",
		Example: "  outflank prune --older-than 90d" + connect.AdminExample,
		Args:    flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			olderThan, err := time.ParseDuration(age)
			if number, is := strings.CutSuffix(age, "d"); is {
				var days float64
				days, err = strconv.ParseFloat(number, 64)
				olderThan = time.Duration(math.Min(days, 36500) * float64(24*time.Hour))
			}
			if err != nil || olderThan < 0 {
				return input.Errorf("--older-than is %q; write it like 30d or 12h", age)
			}
			return r.run(cmd, wire.RemovalPreviewRequest{OlderThan: olderThan})
		},
	})
	cmd.Flags().StringVar(&age, "older-than", "30d", "remove the tournaments that ended at least `TIME` ago")
	return cmd
}

func (r *removeCommand) run(cmd *cobra.Command, request wire.RemovalPreviewRequest) error {
	conn, closeStore, err := r.store.OpenForAllTournaments(cmd)
	if err != nil {
		return err
	}
	defer closeStore()
	plan, err := broker.Call[report.Removal](cmd.Context(), conn, wire.RemovalPreviewSubject, request)
	if err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), plan.Text())
	if len(plan.Tournaments)+plan.Files == 0 {
		return nil
	}
	if !r.yes && !confirm(cmd) {
		return input.Errorf("nothing was removed; answer y, or pass --yes")
	}
	kept, err := broker.Call[[]string](cmd.Context(), conn, wire.RemoveSubject, plan)
	if err != nil {
		return err
	} else if len(kept) > 0 {
		return fmt.Errorf("kept %q for having changed since; removed the other %s", kept, report.Plural(int64(len(plan.Tournaments)-len(kept)), "tournament"))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "Removed.")
	return err
}

// confirm asks the user whether to go on.
func confirm(cmd *cobra.Command) bool {
	fmt.Fprint(cmd.ErrOrStderr(), "This cannot be undone. Go on? [y/N] ")
	answer, _ := bufio.NewReader(console.Stdin(cmd)).ReadString('\n') // a failed read counts as "no"
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
