package contests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// An entry is asked about less often while others are ahead of it, as a whole class may be waiting.
const checkPoll, queuePoll = 200 * time.Millisecond, time.Second

type enterCommand struct {
	output output.Flags
	caFile string
}

func newEnter() *cobra.Command {
	e := new(enterCommand)
	cmd := &cobra.Command{
		Use:   "enter LINK PATH",
		Short: "Hand in a bot to a contest, and wait for its check",
		Long: `Hand in a file, a folder or a zip at your private link, and wait for its check.

It exits with 1 if the bot fails, and says why. Your last good entry then stays in
play. Hidden files and Python environments in a folder are not sent.`,
		Example: "  outflank enter https://othello.example.org/contests/course/entrants/SECRET bot.py",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 2 { // the usual message would quote an argument, which may be the link
				return errors.New("enter takes one PATH; put several files in a folder, and give that")
			}
			return flags.Args("LINK", "PATH")(cmd, args)
		},
		RunE: e.run,
	}
	e.output.AddJSON(cmd)
	cmd.Flags().StringVar(&e.caFile, "tls-ca", "", "trust the authorities in `FILE` for an https link")
	return cmd
}

func (e *enterCommand) run(cmd *cobra.Command, args []string) error {
	if strings.Contains(args[1], "://") {
		slices.Reverse(args)
	}
	link, err := parseLink(args[0], e.caFile)
	if err != nil {
		return err
	}
	upload, err := pack(args[1])
	if err != nil {
		return link.withoutSecret(err)
	}
	ctx, display := cmd.Context(), play.NewDisplay(cmd.ErrOrStderr(), report.Progress{})
	defer display.Clear()
	link.onRetry = func() {
		const reason = "waiting: the contest's server is busy, or is not answering"
		display.ShowLine(reason, reason, time.Now())
	}
	view, err := link.view(ctx, firstContact)
	if err != nil {
		return err
	} else if view.Refusal != "" {
		return input.Errorf("nothing was handed in: %s", view.Refusal)
	}
	entry, err := link.handIn(ctx, upload)
	if err != nil {
		return err
	}
	display.Clear()
	fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(fmt.Sprintf("Handed in %s as version %d of %s.", entry.Label, entry.Version, view.Name)))
	view, entry, err = awaitCheck(ctx, link, entry.Version, display)
	if ctx.Err() != nil {
		return exit.Interruption("Stopped waiting. The entry is handed in, and your link's page shows its check.")
	} else if err != nil {
		return fmt.Errorf("%w\nThe entry is handed in, and your link's page shows its check", err)
	}
	display.Clear()
	return e.printOutcome(cmd, view, entry)
}

// awaitCheck shows the progress of a version's check, until that has ended.
func awaitCheck(ctx context.Context, link *entrantLink, version int, display *play.Display) (*report.EntrantView, *report.Entry, error) {
	for {
		view, err := link.view(ctx, restartWait)
		if err != nil {
			return nil, nil, err
		}
		at := slices.IndexFunc(view.Entries, func(e report.Entry) bool { return e.Version == version })
		if at < 0 {
			return nil, nil, fmt.Errorf("the contest no longer has version %d; ask its host", version)
		}
		entry := &view.Entries[at]
		if entry.State == report.EntryPassed || entry.State == report.EntryFailed {
			return view, entry, nil
		}
		display.ShowLine(report.Printable(progressText(entry)), entry.Check.Doing, time.Now())
		wait := checkPoll
		if entry.Check.Ahead > 2 {
			wait = queuePoll
		}
		if err := retry.Sleep(ctx, wait); err != nil {
			return nil, nil, err
		}
	}
}

func progressText(entry *report.Entry) string {
	check, text := &entry.Check, string(entry.State)
	if check.Ahead > 0 {
		text += " behind " + report.Plural(int64(check.Ahead), "other")
	} else if entry.State == report.EntryChecking && check.Steps > 0 {
		text += fmt.Sprintf(", step %d of %d", min(len(check.Passed)+1, check.Steps), check.Steps)
	}
	if check.Doing != "" && (check.Ahead > 0 || entry.State != report.EntryWaiting) {
		text += ": " + check.Doing
	} else if check.Doing != "" {
		text = check.Doing
	}
	return text
}

// printOutcome prints a checked entry. A failure is its error.
func (e *enterCommand) printOutcome(cmd *cobra.Command, view *report.EntrantView, entry *report.Entry) error {
	inPlay := "You have no working entry yet."
	if at := slices.IndexFunc(view.Entries, func(e report.Entry) bool { return e.InPlay }); at >= 0 {
		inPlay = fmt.Sprintf("Version %d stays in play.", view.Entries[at].Version)
	}
	err := e.output.Print(cmd, entry, func() string {
		switch {
		case entry.State == report.EntryFailed:
			return ""
		case entry.InPlay:
			return fmt.Sprintf("Version %d passed its check, and is now in play. Your link's page shows its games.\n", entry.Version)
		}
		return fmt.Sprintf("Version %d passed its check. %s\n", entry.Version, inPlay)
	})
	if entry.State != report.EntryFailed {
		return err
	}
	text := fmt.Sprintf("version %d failed its check", entry.Version)
	failure := entry.Check.Failure
	if failure != nil {
		text += fmt.Sprintf(" (%s): %s", failure.Step, failure.Text())
	}
	if log := entry.Check.Log; len(log) > 0 && (failure == nil || len(failure.Output) == 0) {
		text += "\n\nThe last lines that it printed:\n  " + strings.Join(log[max(0, len(log)-logLinesShown):], "\n  ")
	}
	return errors.New(text + "\n\n" + inPlay)
}

const logLinesShown = 10
