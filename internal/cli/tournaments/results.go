package tournaments

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// resultFlags says what to print, write and expect of a run's results.
type resultFlags struct {
	output.Flags
	games   string // --out
	page    string // --report
	expect  string
	summary output.Summary
	// allowForfeits lets a verdict satisfy --expect even if forfeits could have decided it.
	allowForfeits bool
}

// addGames declares --out. Its help starts with verb and lists the formats.
func (o *resultFlags) addGames(cmd *cobra.Command, verb string) {
	cmd.Flags().StringVar(&o.games, "out", "", verb+" the games to `FILE`: "+gamefile.Extensions)
}

// addPage declares --report and --summary.
func (o *resultFlags) addPage(cmd *cobra.Command) {
	o.summary.AddTo(cmd)
	cmd.Flags().StringVar(&o.page, "report", "", "write standings, plots and some games to replay into one `FILE.html`; \"explain --report\" adds why an engine loses")
}

func (o *resultFlags) addExpect(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.expect, "expect", "", "exit with 1 unless the match's sprt gives the `VERDICT` h1 or h0")
	cmd.Flags().BoolVar(&o.allowForfeits, "allow-forfeits", false, "let --expect accept a verdict that forfeits could have decided")
}

// checkAgainst refuses an --expect, --anchor or --out that the tournament could never satisfy.
func (o *resultFlags) checkAgainst(t *spec.Tournament) error {
	if o.expect != "" && t.Screen != nil {
		return input.Errorf("--expect needs a match's verdict, and a screen gives only a forecast; add then: {sprt: {bounds: [0, 5]}} to the config")
	} else if o.expect != "" && t.SPRT == nil {
		return input.Errorf("--expect needs a verdict; add format: match and sprt: {bounds: [0, 5]} to the config")
	}
	if o.Anchor != "" && !slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.Name == o.Anchor }) {
		return input.Errorf(`--anchor: the config has no engine %q; "outflank validate" lists them`, o.Anchor)
	}
	if o.games != "" {
		return gamefile.Target{Path: o.games}.CheckRules(t.Rules)
	}
	return nil
}

// checkAll finds a bad flag or an unwritable path before any game is played.
func (o *resultFlags) checkAll() error {
	o.expect = strings.ToLower(o.expect)
	if o.expect != "" && o.expect != sprt.H0 && o.expect != sprt.H1 {
		return input.Errorf("--expect is %q; use h1 or h0", o.expect)
	}
	if o.games != "" && filepath.Clean(o.games) == filepath.Clean(o.Standings) {
		return input.Errorf("--out and --standings both name %s, and one would overwrite the other; name two files", o.games)
	}
	return cmp.Or(o.checkGames(), o.Check(), o.summary.Check(), output.CheckPath("--report", o.page, ".html", ".htm"))
}

func (o *resultFlags) checkGames() error {
	if o.games == "" {
		return nil
	}
	if err := (gamefile.Target{Path: o.games}).Check(); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// exportGames writes the file of --out, if that flag was given.
func (o *resultFlags) exportGames(cmd *cobra.Command, conn *broker.Conn, run string) error {
	if o.games == "" {
		return nil
	}
	_, err := output.WriteGames(cmd, gamefile.Target{Path: o.games}, output.StoredGames(cmd.Context(), conn, run, ""))
	return err
}

func (o *resultFlags) writePage(cmd *cobra.Command, conn *broker.Conn, run string) error {
	if o.page == "" {
		return nil
	}
	return textfile.Replace(o.page, 0o666, func(w io.Writer) error { return coordinator.WriteReport(cmd.Context(), conn, w, run, o.Anchor) })
}

// printReport fetches a run's report, writes the files that the flags name, and prints the report.
func (o *resultFlags) printReport(cmd *cobra.Command, conn *broker.Conn, run string) error {
	return o.printReportAs(cmd, conn, run, (*report.Report).Text)
}

// printReportAs is printReport with a choice of the text for people.
func (o *resultFlags) printReportAs(cmd *cobra.Command, conn *broker.Conn, run string, text func(*report.Report) string) error {
	r, err := broker.Call[*report.Packed](cmd.Context(), conn, wire.ReportSubject, wire.ReportRequest{Run: run, Pairings: o.JSON, Zip: o.JSON, Anchor: o.Anchor})
	if err != nil {
		return err
	}
	// The files come first, as a closed stdout ends the process.
	err = errors.Join(o.summary.Write(r.ForSummary()), o.WriteStandings(r.Standings, r.TunedParams()...))
	if err == nil {
		err = errors.Join(o.exportGames(cmd, conn, run), o.writePage(cmd, conn, run))
	}
	if o.JSON {
		return errors.Join(err, r.WriteJSON(cmd.OutOrStdout()))
	}
	return errors.Join(err, o.Print(cmd, r, func() string { return text(&r.Report) }))
}

// printFinalReport is printReport for a run that has ended. It fails unless the
// run finished and gave the verdict of --expect.
func (o *resultFlags) printFinalReport(cmd *cobra.Command, conn *broker.Conn, end report.Progress) error {
	err := o.printReportAs(cmd, conn, spec.RunName(end.Name, end.Run), func(r *report.Report) string {
		if end.State != report.Finished {
			r.Reason = report.FirstLine(r.Reason) // the error has the rest, such as a compiler's words
		}
		return r.Text()
	})
	if end.State != report.Finished {
		return fmt.Errorf("%s %s: %s\nIts games are kept, and the same command goes on from them", end.Title(), end.State, report.PrintableLines(end.Reason))
	}
	if err != nil {
		return err
	}
	return o.checkVerdict(end.SPRT)
}

// checkVerdict fails unless a finished test satisfies --expect.
func (o *resultFlags) checkVerdict(test *report.SPRT) error {
	switch {
	case o.expect == "":
	case test == nil: // under --add the stored config is played, and not the one that was checked
		return errors.New("--expect needs a verdict, and the tournament has no sprt")
	case test.Verdict != o.expect:
		return fmt.Errorf("the verdict is %s, and %s was expected", test.Verdict, o.expect)
	case test.ForfeitsCouldDecide && !o.allowForfeits:
		return fmt.Errorf("the verdict is %s, but forfeits could have decided it; "+
			`mend their cause and use "outflank void --forfeits", or accept them with --allow-forfeits`, test.Verdict)
	}
	return nil
}
