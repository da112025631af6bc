package contests

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
)

func newStatus() *cobra.Command {
	h, out := new(host), new(output.Flags)
	cmd := h.command(&cobra.Command{
		Use:     "status NAME",
		Short:   "Show the standings, who has no working entry and why, and look-alikes",
		Example: "  outflank contest status course",
		Args:    flags.Args("NAME"),
	}, func([]string) error {
		view, err := h.view()
		if err != nil {
			return err
		}
		return out.Print(h.cmd, view, view.Text)
	})
	out.AddJSON(cmd)
	return cmd
}

func newClose() *cobra.Command {
	h, wait := new(host), false
	cmd := h.command(&cobra.Command{
		Use:   "close NAME",
		Short: "Freeze the entries, and start the final",
		Long: `Freeze the entries. The final starts once those that came in time are checked, and
any entrant's own later deadline has passed.`,
		Example: "  outflank contest close course --wait",
		Args:    flags.Args("NAME"),
	}, func([]string) error {
		view, err := h.ask(wire.ContestRequest{Action: wire.ContestClose})
		if err != nil {
			return err
		}
		return h.afterClose(view, wait)
	})
	cmd.Flags().BoolVar(&wait, "wait", false, "show progress until the final is over, then print its standings")
	return cmd
}

func (h *host) afterClose(view *report.HostView, wait bool) error {
	ctx := h.cmd.Context()
	if h.store.Stopped() && view.Contest.State != report.ContestOver {
		note := fmt.Sprintf(`%s is closed, but nothing is playing in %s; "outflank run" with its config plays the final`, h.contest, h.store.Data)
		if wait {
			return fmt.Errorf("%s", note)
		}
		fmt.Fprintln(h.cmd.ErrOrStderr(), report.Printable(note))
	}
	if !wait {
		_, err := fmt.Fprintln(h.cmd.OutOrStdout(), report.Printable(h.contest+": "+view.Contest.Brief()))
		return err
	}
	view, err := play.FollowContest(ctx, h.cmd, h.conn, h.contest)
	if ctx.Err() != nil {
		return exit.Interruption("Stopped waiting; the final goes on. Run the same command to follow it again.")
	} else if err != nil {
		return err
	}
	_, err = io.WriteString(h.cmd.OutOrStdout(), view.Text())
	return err
}

func newResults() *cobra.Command {
	h, out := new(host), new(output.Flags)
	cmd := h.command(&cobra.Command{
		Use:     "results NAME",
		Short:   "Print each entrant's rank and marks, as CSV for a grade book",
		Example: "  outflank contest results course > results.csv",
		Args:    flags.Args("NAME"),
	}, func([]string) error {
		results, err := coordinator.AskContest[*report.ContestResults](h.cmd.Context(), h.conn, wire.ContestRequest{Action: wire.ContestResults, Contest: h.contest})
		if err != nil {
			return err
		}
		if results.State != report.ContestOver {
			fmt.Fprintln(h.cmd.ErrOrStderr(), `These results are provisional, since the final is not over; "outflank contest close --wait" waits for it.`)
		}
		if out.JSON {
			return out.Print(h.cmd, results, nil)
		}
		return report.WriteContestResults(h.cmd.OutOrStdout(), results)
	})
	out.AddJSON(cmd)
	return cmd
}

func newDownload() *cobra.Command {
	h := new(host)
	return h.command(&cobra.Command{
		Use:     "download NAME [FILE.zip]",
		Short:   "Save the entries in play, in a folder for each entrant",
		Long:    "Save the entries in play as a zip, with a folder for each entrant. FILE.zip is entries.zip by default.",
		Example: "  outflank contest download course entries.zip",
		Args: func(cmd *cobra.Command, args []string) error {
			return cmp.Or(flags.Args("NAME")(cmd, args[:min(1, len(args))]), flags.OptionalArg(cmd, args[min(1, len(args)):]))
		},
	}, func(args []string) error { return h.download(cmp.Or(append(args, "entries.zip")...)) })
}

func (h *host) download(path string) error {
	if err := output.CheckPath("FILE", path, ".zip"); err != nil {
		return err
	}
	view, err := h.view()
	if err != nil {
		return err
	}
	folders := handin.FinalEntries(view)
	if len(folders) == 0 {
		return fmt.Errorf("no entrant of %s has a working entry, so nothing was written", h.contest)
	}
	ctx, cancel := h.conn.UntilRefused(h.cmd.Context())
	defer cancel()
	if err := textfile.Replace(path, 0o600, func(w io.Writer) error { return handin.WriteZip(ctx, w, h.conn, folders) }); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	fmt.Fprintf(h.cmd.ErrOrStderr(), "Saved the entries of %s to %s\n", report.Plural(int64(len(folders)), "entrant"), path)
	if state := view.Contest.State; state == report.ContestOpen || state == report.ContestClosing {
		fmt.Fprintln(h.cmd.ErrOrStderr(), "They may still change, since the final has not begun.")
	}
	return nil
}
