package contests

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/deadline"
	"github.com/outflank-reversi/outflank/internal/config/roster"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

func newInvite() *cobra.Command {
	h := new(host)
	return h.command(&cobra.Command{
		Use:   "invite NAME ROSTER.csv",
		Short: "Add a roster's entrants, and print their private links",
		Long: `Add the entrants of a roster, and print CSV with each one's name and private link.

The roster needs a column "name". Its other columns are printed too, and come
again in the results. Those who are invited already keep their links, so invite
the same roster again to add to it. ROSTER.csv may be - for stdin.`,
		Example: "  outflank contest invite course roster.csv > links.csv",
		Args:    flags.Args("NAME", "ROSTER.csv"),
	}, func(args []string) error {
		r, err := readRoster(h.cmd, args[0])
		if err != nil {
			return err
		}
		output.Warn(h.cmd, r.Warnings)
		before, err := h.view()
		if err != nil {
			return err
		}
		view, err := h.ask(wire.ContestRequest{Action: wire.ContestInvite, Entrants: r.Entrants})
		if err != nil {
			return err
		}
		if err := roster.WriteLinks(h.cmd.OutOrStdout(), r.Entrants, view); err != nil {
			return err
		}
		fmt.Fprintf(h.cmd.ErrOrStderr(), "%s has %s, %d of them new. Send each their own link: whoever has it can hand in for them.\n",
			h.contest, report.Plural(int64(len(view.Entrants)), "entrant"), max(0, len(view.Entrants)-len(before.Entrants)))
		return nil
	})
}

func readRoster(cmd *cobra.Command, path string) (*roster.Roster, error) {
	if path == "-" {
		return roster.Read("stdin", console.Stdin(cmd))
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, input.Errorf("cannot read the roster: %v", err)
	}
	defer f.Close()
	return roster.Read(path, f)
}

func newLinks() *cobra.Command {
	h := new(host)
	return h.command(&cobra.Command{
		Use:     "links NAME",
		Short:   "Print every entrant's private link",
		Example: "  outflank contest links course > links.csv",
		Args:    flags.Args("NAME"),
	}, func([]string) error {
		view, err := h.view()
		if err != nil {
			return err
		}
		return roster.WriteLinks(h.cmd.OutOrStdout(), nil, view)
	})
}

// find returns an entrant's name as the contest spells it, and the view that it is from.
func (h *host) find(name string) (string, *report.HostView, error) {
	view, err := h.view()
	if err != nil {
		return "", nil, err
	}
	entrant := roster.Find(view, name)
	if entrant == nil {
		return "", nil, input.Errorf(`%s has no entrant %q; "outflank contest links" lists them`, h.contest, name)
	}
	return entrant.Name, view, nil
}

func newReplaceLink() *cobra.Command {
	h := new(host)
	return h.command(&cobra.Command{
		Use:     "replace-link NAME ENTRANT",
		Short:   "Give an entrant a new link, and end the old one",
		Example: `  outflank contest replace-link course "Ann Lee"`,
		Args:    flags.Args("NAME", "ENTRANT"),
	}, func(args []string) error {
		name, _, err := h.find(args[0])
		if err != nil {
			return err
		}
		view, err := h.ask(wire.ContestRequest{Action: wire.ContestReplaceLink, Entrant: name})
		if err != nil {
			return err
		}
		fmt.Fprintf(h.cmd.ErrOrStderr(), "The old link of %s no longer works. Their entries stay.\n", name)
		return roster.WriteLinks(h.cmd.OutOrStdout(), []wire.Invitee{{Name: name}}, view)
	})
}

func newRemove() *cobra.Command {
	h := new(host)
	return h.command(&cobra.Command{
		Use:     "remove NAME ENTRANT",
		Short:   "Take an entrant and their bot out of a contest",
		Example: `  outflank contest remove course "Ann Lee"`,
		Args:    flags.Args("NAME", "ENTRANT"),
	}, func(args []string) error {
		name, _, err := h.find(args[0])
		if err != nil {
			return err
		}
		if _, err := h.ask(wire.ContestRequest{Action: wire.ContestRemove, Entrant: name}); err != nil {
			return err
		}
		_, err = fmt.Fprintf(h.cmd.OutOrStdout(), "Removed %s from %s.\n", name, h.contest)
		return err
	})
}

func newExtend() *cobra.Command {
	h := new(host)
	return h.command(&cobra.Command{
		Use:   "extend NAME ENTRANT TIME",
		Short: "Give one entrant a later deadline",
		Long: `Give one entrant a later deadline, which the final then waits for. TIME is in the
contest's time zone unless it names one. The TIME none takes the extension back.`,
		Example: `  outflank contest extend course "Ann Lee" "2030-05-03 17:00"`,
		Args:    flags.Args("NAME", "ENTRANT", "TIME"),
	}, func(args []string) error {
		name, view, err := h.find(args[0])
		if err != nil {
			return err
		}
		until, err := parseDeadline(args[1], view.Contest.TimeZone)
		if err != nil {
			return input.Errorf("TIME: %v", err)
		}
		if _, err := h.ask(wire.ContestRequest{Action: wire.ContestExtend, Entrant: name, Deadline: until}); err != nil {
			return err
		}
		text := name + " has the contest's deadline again.\n"
		if !until.IsZero() {
			text = name + " may hand in until " + view.Contest.TimeText(until) + ".\n"
		}
		_, err = io.WriteString(h.cmd.OutOrStdout(), text)
		return err
	})
}

// parseDeadline returns the zero time for "none".
func parseDeadline(text, zoneName string) (time.Time, error) {
	if strings.EqualFold(text, "none") {
		return time.Time{}, nil
	}
	zone, err := deadline.Zone(zoneName)
	if err != nil {
		return time.Time{}, err
	}
	return deadline.Parse(text, zone)
}
