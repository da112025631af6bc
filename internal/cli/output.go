package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// output is where a command's results go.
type output struct {
	json             bool
	games, standings string
	page             string
	anchor, expect   string
}

func (o *output) addJSON(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON instead of text")
}

func (o *output) addStandings(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.standings, "standings", "", "write the standings to `FILE.csv`")
	cmd.Flags().StringVar(&o.anchor, "anchor", "", "rate the engine `NAME` 0, instead of the mean")
}

func (o *output) addPage(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.page, "report", "", "write standings, plots and some games to replay into one `FILE.html`")
}

func (o *output) addExpect(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.expect, "expect", "", "exit with 1 unless the match's sprt gives the `VERDICT` h1 or h0")
}

// checkAgainst finds what a config could never satisfy.
func (o *output) checkAgainst(t *spec.Tournament) error {
	if o.expect != "" && t.SPRT == nil {
		return input.Errorf("--expect needs a verdict; add format: match and sprt: {bounds: [0, 5]} to the config")
	}
	if o.anchor != "" && !slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.Name == o.anchor }) {
		return input.Errorf(`--anchor: the config has no engine %q; "outflank validate" lists them`, o.anchor)
	}
	return nil
}

func (o *output) writeStandings(standings []report.Standing) error {
	if o.standings == "" {
		return nil
	}
	return textfile.Replace(o.standings, 0o666, func(w io.Writer) error { return report.WriteStandings(w, standings) })
}

// check finds a bad path before any game is played.
func (o *output) check() error {
	o.expect, o.anchor = strings.ToLower(o.expect), norm.NFC.String(strings.TrimSpace(o.anchor))
	if o.expect != "" && o.expect != sprt.H0 && o.expect != sprt.H1 {
		return input.Errorf("--expect is %q; use h1 or h0", o.expect)
	}
	return cmp.Or(o.checkGames(), checkOutput("--standings", o.standings, ".csv"), checkOutput("--report", o.page, ".html", ".htm"))
}

func checkOutput(flag, path string, extensions ...string) error {
	if path == "" {
		return nil
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return input.Errorf("%s %s: the extension chooses the format; use a name ending in %s", flag, path, extensions[0])
	}
	if err := textfile.CanReplace(path); err != nil {
		return input.Errorf("%s: %v", flag, err)
	}
	return nil
}

func (o *output) writePage(cmd *cobra.Command, conn *broker.Conn, run string) error {
	if o.page == "" {
		return nil
	}
	return textfile.Replace(o.page, 0o666, func(w io.Writer) error { return coordinator.WriteReport(cmd.Context(), conn, w, run, o.anchor) })
}

func (o *output) print(cmd *cobra.Command, value any, text func() string) error {
	if !o.json {
		_, err := io.WriteString(cmd.OutOrStdout(), text())
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// report fetches a run's report, writes the files that were asked for, and prints it.
func (o *output) report(cmd *cobra.Command, conn *broker.Conn, run string) error {
	r, err := broker.Call[*report.Report](cmd.Context(), conn, wire.ReportSubject, wire.ReportRequest{Run: run, Pairings: o.json, Anchor: o.anchor})
	if err != nil {
		return err
	}
	// The files come first, as a closed stdout ends the process.
	if err = o.writeStandings(r.Standings); err == nil {
		err = errors.Join(o.exportGames(cmd, conn, run), o.writePage(cmd, conn, run))
	}
	return errors.Join(err, o.print(cmd, r, r.Text))
}

// conclude is report for a run that has ended, and fails unless it finished.
func (o *output) conclude(cmd *cobra.Command, conn *broker.Conn, end report.Progress) error {
	err := o.report(cmd, conn, spec.RunName(end.Name, end.Run))
	if end.State != report.Finished {
		return fmt.Errorf("%s %s: %s\nIts games are kept, and the same command goes on from them", end.Title(), end.State, end.Reason)
	}
	if err == nil && o.expect != "" && end.SPRT.Verdict != o.expect {
		return fmt.Errorf("the verdict is %s, and %s was expected", end.SPRT.Verdict, o.expect)
	}
	return err
}
